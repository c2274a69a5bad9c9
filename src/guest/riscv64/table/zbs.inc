// Zbs: single bits.

#define NEEDS all_of(zbs)
INSTRUCTION(bclr, "0100100 rs2 rs1 001 rd 0110011", "d, s, t", change_bit(Op::and_not, rs2()))
INSTRUCTION(bclri, "010010 uimm[5:0] rs1 001 rd 0010011", "d, s, i", change_bit(Op::and_not, imm()))
INSTRUCTION(binv, "0110100 rs2 rs1 001 rd 0110011", "d, s, t", change_bit(Op::bit_xor, rs2()))
INSTRUCTION(binvi, "011010 uimm[5:0] rs1 001 rd 0010011", "d, s, i", change_bit(Op::bit_xor, imm()))
INSTRUCTION(bset, "0010100 rs2 rs1 001 rd 0110011", "d, s, t", change_bit(Op::bit_or, rs2()))
INSTRUCTION(bseti, "001010 uimm[5:0] rs1 001 rd 0010011", "d, s, i", change_bit(Op::bit_or, imm()))
INSTRUCTION(bext, "0100100 rs2 rs1 101 rd 0110011", "d, s, t", extract_bit(rs2()))
INSTRUCTION(bexti, "010010 uimm[5:0] rs1 101 rd 0010011", "d, s, i", extract_bit(imm()))
#undef NEEDS
