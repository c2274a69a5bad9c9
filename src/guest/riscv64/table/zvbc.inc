// Zvbc: vector carry-less products.

#define NEEDS all_of(zvbc)
INSTRUCTION(vclmul_vv, "001100 vm rs2 rs1 010 rd 1010111", "V, w, vM", vv(Plain, CarrylessLow))
INSTRUCTION(vclmul_vx, "001100 vm rs2 rs1 110 rd 1010111", "V, w, sM", vx(Plain, CarrylessLow))
INSTRUCTION(vclmulh_vv, "001101 vm rs2 rs1 010 rd 1010111", "V, w, vM", vv(Plain, CarrylessHigh))
INSTRUCTION(vclmulh_vx, "001101 vm rs2 rs1 110 rd 1010111", "V, w, sM", vx(Plain, CarrylessHigh))
#undef NEEDS
