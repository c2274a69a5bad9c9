// Zfhmin: moving and converting half precision.

#define NEEDS all_of(zfhmin)
INSTRUCTION(flh, "imm[11:0] rs1 001 rd 0000111", "D, i(s)", load_float(F16))
INSTRUCTION(fsh, "imm[11:5] rs2 rs1 001 imm[4:0] 0100111", "T, i(s)", store_float(F16))
INSTRUCTION(fmv_x_h, "1110010 00000 rs1 000 rd 1010011", "d, S", move_to_integer(F16))
INSTRUCTION(fmv_h_x, "1111010 00000 rs1 000 rd 1010011", "D, s", move_to_float(F16))
INSTRUCTION(fcvt_s_h, "0100000 00010 rs1 rm rd 1010011", "D, Sm", convert(F16, F32))
INSTRUCTION(fcvt_d_h, "0100001 00010 rs1 rm rd 1010011", "D, Sm", convert(F16, F64))
INSTRUCTION(fcvt_h_s, "0100010 00000 rs1 rm rd 1010011", "D, Sm", convert(F32, F16))
INSTRUCTION(fcvt_h_d, "0100010 00001 rs1 rm rd 1010011", "D, Sm", convert(F64, F16))
#undef NEEDS
