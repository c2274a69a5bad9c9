// Zcb: more compressed instructions.

#define NEEDS all_of(zcb)
COMPRESSED(c_lbu, "100000 rs1' uimm[0|1] rd' 00", lbu)
COMPRESSED(c_lhu, "100001 rs1' 0 uimm[1] rd' 00", lhu)
COMPRESSED(c_lh, "100001 rs1' 1 uimm[1] rd' 00", lh)
COMPRESSED(c_sb, "100010 rs1' uimm[0|1] rs2' 00", sb)
COMPRESSED(c_sh, "100011 rs1' 0 uimm[1] rs2' 00", sh)
COMPRESSED(c_zext_b, "100111 rd/rs1' 11 000 01 imm=255", andi)
COMPRESSED(c_not, "100111 rd/rs1' 11 101 01 imm=-1", xori)
COMPRESSED(c_mul, "100111 rd/rs1' 10 rs2' 01", mul)
#undef NEEDS

#define NEEDS all_of(zcb | zbb)
COMPRESSED(c_sext_b, "100111 rd/rs1' 11 001 01", sext_b)
COMPRESSED(c_zext_h, "100111 rd/rs1' 11 010 01", zext_h)
COMPRESSED(c_sext_h, "100111 rd/rs1' 11 011 01", sext_h)
#undef NEEDS

#define NEEDS all_of(zcb | zba)
COMPRESSED(c_zext_w, "100111 rd/rs1' 11 100 01", add_uw)
#undef NEEDS
