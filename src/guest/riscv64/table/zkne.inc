// Zkne: AES encryption, and the key schedule.

#define NEEDS all_of(zkne)
INSTRUCTION(aes64es, "0011001 rs2 rs1 000 rd 0110011", "d, s, t", aes(AesStep::EncryptLast))
INSTRUCTION(aes64esm, "0011011 rs2 rs1 000 rd 0110011", "d, s, t", aes(AesStep::Encrypt))
#undef NEEDS

#define NEEDS any_of(zkne | zknd)
// The round number goes up to 10.
INSTRUCTION(aes64ks1i, "0011000 1 uimm[3:0] rs1 001 rd 0010011", "d, s, i", aes_key_word())
INSTRUCTION(aes64ks2, "0111111 rs2 rs1 000 rd 0110011", "d, s, t", aes_key_sums())
#undef NEEDS
