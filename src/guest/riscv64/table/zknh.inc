// Zknh: the functions of SHA-2.

#define NEEDS all_of(zknh)
INSTRUCTION(sha256sum0, "0001000 00000 rs1 001 rd 0010011", "d, s", sha_sigma(I32, 2, 13, Op::ror, 22))
INSTRUCTION(sha256sum1, "0001000 00001 rs1 001 rd 0010011", "d, s", sha_sigma(I32, 6, 11, Op::ror, 25))
INSTRUCTION(sha256sig0, "0001000 00010 rs1 001 rd 0010011", "d, s", sha_sigma(I32, 7, 18, Op::shr, 3))
INSTRUCTION(sha256sig1, "0001000 00011 rs1 001 rd 0010011", "d, s", sha_sigma(I32, 17, 19, Op::shr, 10))
INSTRUCTION(sha512sum0, "0001000 00100 rs1 001 rd 0010011", "d, s", sha_sigma(I64, 28, 34, Op::ror, 39))
INSTRUCTION(sha512sum1, "0001000 00101 rs1 001 rd 0010011", "d, s", sha_sigma(I64, 14, 18, Op::ror, 41))
INSTRUCTION(sha512sig0, "0001000 00110 rs1 001 rd 0010011", "d, s", sha_sigma(I64, 1, 8, Op::shr, 7))
INSTRUCTION(sha512sig1, "0001000 00111 rs1 001 rd 0010011", "d, s", sha_sigma(I64, 19, 61, Op::shr, 6))
#undef NEEDS
