// Zvkned: AES on vectors.

#define NEEDS all_of(zvkned)
INSTRUCTION(vaesdm_vv, "101000 1 rs2 00000 010 rd 1110111", "V, w", v(Quartets, AesDecrypt))
INSTRUCTION(vaesdf_vv, "101000 1 rs2 00001 010 rd 1110111", "V, w", v(Quartets, AesDecryptLast))
INSTRUCTION(vaesem_vv, "101000 1 rs2 00010 010 rd 1110111", "V, w", v(Quartets, AesEncrypt))
INSTRUCTION(vaesef_vv, "101000 1 rs2 00011 010 rd 1110111", "V, w", v(Quartets, AesEncryptLast))
INSTRUCTION(vaesdm_vs, "101001 1 rs2 00000 010 rd 1110111", "V, w", v(QuartetsWithOneKey, AesDecrypt))
INSTRUCTION(vaesdf_vs, "101001 1 rs2 00001 010 rd 1110111", "V, w", v(QuartetsWithOneKey, AesDecryptLast))
INSTRUCTION(vaesem_vs, "101001 1 rs2 00010 010 rd 1110111", "V, w", v(QuartetsWithOneKey, AesEncrypt))
INSTRUCTION(vaesef_vs, "101001 1 rs2 00011 010 rd 1110111", "V, w", v(QuartetsWithOneKey, AesEncryptLast))
INSTRUCTION(vaesz_vs, "101001 1 rs2 00111 010 rd 1110111", "V, w", v(QuartetsWithOneKey, Xor))
INSTRUCTION(vaeskf1_vi, "100010 1 rs2 uimm[4:0] 010 rd 1110111", "V, w, i", vi(Quartets, AesKey128))
INSTRUCTION(vaeskf2_vi, "101010 1 rs2 uimm[4:0] 010 rd 1110111", "V, w, i", vi(Quartets, AesKey256))
#undef NEEDS
