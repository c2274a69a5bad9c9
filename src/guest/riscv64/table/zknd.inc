// Zknd: AES decryption.

#define NEEDS all_of(zknd)
INSTRUCTION(aes64ds, "0011101 rs2 rs1 000 rd 0110011", "d, s, t", aes(AesStep::DecryptLast))
INSTRUCTION(aes64dsm, "0011111 rs2 rs1 000 rd 0110011", "d, s, t", aes(AesStep::Decrypt))
INSTRUCTION(aes64im, "0011000 00000 rs1 001 rd 0010011", "d, s", aes(AesStep::UnmixColumns))
#undef NEEDS
