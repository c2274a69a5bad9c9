// Zvknha and Zvknhb: SHA-256 on vectors. With the second, also SHA-512.

#define NEEDS any_of(zvknha | zvknhb)
INSTRUCTION(vsha2ms_vv, "101101 1 rs2 rs1 010 rd 1110111", "V, w, v", vv(Quartets, ShaWords))
INSTRUCTION(vsha2ch_vv, "101110 1 rs2 rs1 010 rd 1110111", "V, w, v", vv(Quartets, ShaHighRounds))
INSTRUCTION(vsha2cl_vv, "101111 1 rs2 rs1 010 rd 1110111", "V, w, v", vv(Quartets, ShaLowRounds))
#undef NEEDS
