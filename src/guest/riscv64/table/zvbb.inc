// Zvbb: vector bit manipulation. The rest of it is Zvkb.

#define NEEDS all_of(zvbb)
INSTRUCTION(vbrev_v, "010010 vm rs2 01010 010 rd 1010111", "V, wM", v(Plain, ReverseBits))
INSTRUCTION(vclz_v, "010010 vm rs2 01100 010 rd 1010111", "V, wM", v(Plain, LeadingZeros))
INSTRUCTION(vctz_v, "010010 vm rs2 01101 010 rd 1010111", "V, wM", v(Plain, TrailingZeros))
INSTRUCTION(vcpop_v, "010010 vm rs2 01110 010 rd 1010111", "V, wM", v(Plain, Popcount))
INSTRUCTION(vwsll_vv, "110101 vm rs2 rs1 000 rd 1010111", "V, w, vM", vv(Widening, ShiftLeft))
INSTRUCTION(vwsll_vx, "110101 vm rs2 rs1 100 rd 1010111", "V, w, sM", vx(Widening, ShiftLeft))
INSTRUCTION(vwsll_vi, "110101 vm rs2 uimm[4:0] 011 rd 1010111", "V, w, iM", vi(Widening, ShiftLeft))
#undef NEEDS
