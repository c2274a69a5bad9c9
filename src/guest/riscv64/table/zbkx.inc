// Zbkx: permutations.

#define NEEDS all_of(zbkx)
INSTRUCTION(xperm4, "0010100 rs2 rs1 010 rd 0110011", "d, s, t", permute(4))
INSTRUCTION(xperm8, "0010100 rs2 rs1 100 rd 0110011", "d, s, t", permute(8))
#undef NEEDS
