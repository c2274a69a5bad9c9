// Zimop: may-be operations, which clear their destination until an extension gives them a meaning.

#define NEEDS all_of(zimop)
INSTRUCTION(mop_r, "1 uimm[4] 00 uimm[3:2] 0111 uimm[1:0] rs1 100 rd 1110011", "#d, s", set_rd(0))
INSTRUCTION(mop_rr, "1 uimm[2] 00 uimm[1:0] 1 rs2 rs1 100 rd 1110011", "#d, s, t", set_rd(0))
#undef NEEDS
