// Zbkb: bit manipulation for cryptography. The rest of it is in Zbb.

#define NEEDS all_of(zbkb)
INSTRUCTION(pack, "0000100 rs2 rs1 100 rd 0110011", "d, s, t", set_rd(packed(32)))
INSTRUCTION(packh, "0000100 rs2 rs1 111 rd 0110011", "d, s, t", set_rd(packed(8)))
INSTRUCTION(packw, "0000100 rs2 rs1 100 rd 0111011", "d, s, t", set_rd(ir_.sign_extend(packed(16), 32)))
INSTRUCTION(brev8, "0110100 00111 rs1 101 rd 0010011", "d, s", brev8())
#undef NEEDS
