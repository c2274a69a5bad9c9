// Zvkg: the hash of GCM.

#define NEEDS all_of(zvkg)
INSTRUCTION(vghsh_vv, "101100 1 rs2 rs1 010 rd 1110111", "V, w, v", vv(Quartets, GcmAddAndMultiply))
INSTRUCTION(vgmul_vv, "101000 1 rs2 10001 010 rd 1110111", "V, w", v(Quartets, GcmMultiply))
#undef NEEDS
