// Zba: address generation.

#define NEEDS all_of(zba)
INSTRUCTION(sh1add, "0010000 rs2 rs1 010 rd 0110011", "d, s, t", shift_add(rs1(), 1))
INSTRUCTION(sh2add, "0010000 rs2 rs1 100 rd 0110011", "d, s, t", shift_add(rs1(), 2))
INSTRUCTION(sh3add, "0010000 rs2 rs1 110 rd 0110011", "d, s, t", shift_add(rs1(), 3))
INSTRUCTION(add_uw, "0000100 rs2 rs1 000 rd 0111011", "d, s, t", set_rd(ir_.add(unsigned_word(), rs2())))
INSTRUCTION(sh1add_uw, "0010000 rs2 rs1 010 rd 0111011", "d, s, t", shift_add(unsigned_word(), 1))
INSTRUCTION(sh2add_uw, "0010000 rs2 rs1 100 rd 0111011", "d, s, t", shift_add(unsigned_word(), 2))
INSTRUCTION(sh3add_uw, "0010000 rs2 rs1 110 rd 0111011", "d, s, t", shift_add(unsigned_word(), 3))
INSTRUCTION(slli_uw, "000010 uimm[5:0] rs1 001 rd 0011011", "d, s, i", set_rd(ir_.shl(unsigned_word(), imm())))
#undef NEEDS
