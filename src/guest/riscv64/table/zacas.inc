// Zacas: compare and swap.

#define NEEDS all_of(zacas)
INSTRUCTION(amocas_w, "00101 order rs2 rs1 010 rd 0101111", "d, t, (s)", compare_and_swap(4))
INSTRUCTION(amocas_d, "00101 order rs2 rs1 011 rd 0101111", "d, t, (s)", compare_and_swap(8))
INSTRUCTION(amocas_q, "00101 order rs2[4:1] 0 rs1 100 rd[4:1] 0 0101111", "d, t, (s)", compare_and_swap_pair())
#undef NEEDS
