// M: multiplication and division.

#define NEEDS Needs{}
INSTRUCTION(mul, "0000001 rs2 rs1 000 rd 0110011", "d, s, t", binary(Op::mul, rs2()))
INSTRUCTION(mulh, "0000001 rs2 rs1 001 rd 0110011", "d, s, t", binary(Op::mul_high_signed, rs2()))
INSTRUCTION(mulhsu, "0000001 rs2 rs1 010 rd 0110011", "d, s, t", mulhsu())
INSTRUCTION(mulhu, "0000001 rs2 rs1 011 rd 0110011", "d, s, t", binary(Op::mul_high_unsigned, rs2()))
INSTRUCTION(div, "0000001 rs2 rs1 100 rd 0110011", "d, s, t", binary(Op::div_signed, rs2()))
INSTRUCTION(divu, "0000001 rs2 rs1 101 rd 0110011", "d, s, t", binary(Op::div_unsigned, rs2()))
INSTRUCTION(rem, "0000001 rs2 rs1 110 rd 0110011", "d, s, t", binary(Op::rem_signed, rs2()))
INSTRUCTION(remu, "0000001 rs2 rs1 111 rd 0110011", "d, s, t", binary(Op::rem_unsigned, rs2()))
INSTRUCTION(mulw, "0000001 rs2 rs1 000 rd 0111011", "d, s, t", word(Op::mul, rs2()))
INSTRUCTION(divw, "0000001 rs2 rs1 100 rd 0111011", "d, s, t", word(Op::div_signed, rs2()))
INSTRUCTION(divuw, "0000001 rs2 rs1 101 rd 0111011", "d, s, t", word(Op::div_unsigned, rs2()))
INSTRUCTION(remw, "0000001 rs2 rs1 110 rd 0111011", "d, s, t", word(Op::rem_signed, rs2()))
INSTRUCTION(remuw, "0000001 rs2 rs1 111 rd 0111011", "d, s, t", word(Op::rem_unsigned, rs2()))
#undef NEEDS
