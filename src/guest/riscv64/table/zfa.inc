// Zfa: further floating point.

#define NEEDS all_of(zfa)
INSTRUCTION(fli_s, "1111000 00001 uimm[4:0] 000 rd 1010011", "D, k", load_constant(F32))
INSTRUCTION(fminm_s, "0010100 rs2 rs1 010 rd 1010011", "D, S, T", extremum(Op::fmin, F32, ir::passes_nans_on))
INSTRUCTION(fmaxm_s, "0010100 rs2 rs1 011 rd 1010011", "D, S, T", extremum(Op::fmax, F32, ir::passes_nans_on))
INSTRUCTION(fround_s, "0100000 00100 rs1 rm rd 1010011", "D, Sm", fround(F32, Raises::Less))
INSTRUCTION(froundnx_s, "0100000 00101 rs1 rm rd 1010011", "D, Sm", fround(F32, Raises::All))
INSTRUCTION(fleq_s, "1010000 rs2 rs1 100 rd 1010011", "d, S, T", fcompare(FloatCondition::LessEqual, F32, Raises::Less))
INSTRUCTION(fltq_s, "1010000 rs2 rs1 101 rd 1010011", "d, S, T", fcompare(FloatCondition::Less, F32, Raises::Less))
INSTRUCTION(fli_d, "1111001 00001 uimm[4:0] 000 rd 1010011", "D, k", load_constant(F64))
INSTRUCTION(fminm_d, "0010101 rs2 rs1 010 rd 1010011", "D, S, T", extremum(Op::fmin, F64, ir::passes_nans_on))
INSTRUCTION(fmaxm_d, "0010101 rs2 rs1 011 rd 1010011", "D, S, T", extremum(Op::fmax, F64, ir::passes_nans_on))
INSTRUCTION(fround_d, "0100001 00100 rs1 rm rd 1010011", "D, Sm", fround(F64, Raises::Less))
INSTRUCTION(froundnx_d, "0100001 00101 rs1 rm rd 1010011", "D, Sm", fround(F64, Raises::All))
INSTRUCTION(fleq_d, "1010001 rs2 rs1 100 rd 1010011", "d, S, T", fcompare(FloatCondition::LessEqual, F64, Raises::Less))
INSTRUCTION(fltq_d, "1010001 rs2 rs1 101 rd 1010011", "d, S, T", fcompare(FloatCondition::Less, F64, Raises::Less))
INSTRUCTION(fcvtmod_w_d, "1100001 01000 rs1 001 rd 1010011 rm=1", "d, Sm", fcvtmod())
#undef NEEDS

#define NEEDS all_of(zfa | zfh)
INSTRUCTION(fli_h, "1111010 00001 uimm[4:0] 000 rd 1010011", "D, k", load_constant(F16))
INSTRUCTION(fminm_h, "0010110 rs2 rs1 010 rd 1010011", "D, S, T", extremum(Op::fmin, F16, ir::passes_nans_on))
INSTRUCTION(fmaxm_h, "0010110 rs2 rs1 011 rd 1010011", "D, S, T", extremum(Op::fmax, F16, ir::passes_nans_on))
INSTRUCTION(fround_h, "0100010 00100 rs1 rm rd 1010011", "D, Sm", fround(F16, Raises::Less))
INSTRUCTION(froundnx_h, "0100010 00101 rs1 rm rd 1010011", "D, Sm", fround(F16, Raises::All))
INSTRUCTION(fleq_h, "1010010 rs2 rs1 100 rd 1010011", "d, S, T", fcompare(FloatCondition::LessEqual, F16, Raises::Less))
INSTRUCTION(fltq_h, "1010010 rs2 rs1 101 rd 1010011", "d, S, T", fcompare(FloatCondition::Less, F16, Raises::Less))
#undef NEEDS
