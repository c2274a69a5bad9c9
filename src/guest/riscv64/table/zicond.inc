// Zicond: conditional zero.

#define NEEDS all_of(zicond)
INSTRUCTION(czero_eqz, "0000111 rs2 rs1 101 rd 0110011", "d, s, t", set_rd(ir_.select(rs2(), rs1(), 0)))
INSTRUCTION(czero_nez, "0000111 rs2 rs1 111 rd 0110011", "d, s, t", set_rd(ir_.select(rs2(), 0, rs1())))
#undef NEEDS
