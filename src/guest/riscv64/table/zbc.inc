// Zbc: carry-less products.

#define NEEDS any_of(zbc | zbkc)
INSTRUCTION(clmul, "0000101 rs2 rs1 001 rd 0110011", "d, s, t", carryless_product(0))
INSTRUCTION(clmulh, "0000101 rs2 rs1 011 rd 0110011", "d, s, t", carryless_product(64))
#undef NEEDS

#define NEEDS all_of(zbc)
INSTRUCTION(clmulr, "0000101 rs2 rs1 010 rd 0110011", "d, s, t", carryless_product(63))
#undef NEEDS
