// Zvkb: vector bit manipulation for cryptography.

#define NEEDS all_of(zvkb)
INSTRUCTION(vandn_vv, "000001 vm rs2 rs1 000 rd 1010111", "V, w, vM", vv(Plain, AndNot))
INSTRUCTION(vandn_vx, "000001 vm rs2 rs1 100 rd 1010111", "V, w, sM", vx(Plain, AndNot))
INSTRUCTION(vrol_vv, "010101 vm rs2 rs1 000 rd 1010111", "V, w, vM", vv(Plain, RotateLeft))
INSTRUCTION(vrol_vx, "010101 vm rs2 rs1 100 rd 1010111", "V, w, sM", vx(Plain, RotateLeft))
INSTRUCTION(vror_vv, "010100 vm rs2 rs1 000 rd 1010111", "V, w, vM", vv(Plain, RotateRight))
INSTRUCTION(vror_vx, "010100 vm rs2 rs1 100 rd 1010111", "V, w, sM", vx(Plain, RotateRight))
INSTRUCTION(vror_vi, "01010 uimm[5] vm rs2 uimm[4:0] 011 rd 1010111", "V, w, iM", vi(Plain, RotateRight))
INSTRUCTION(vbrev8_v, "010010 vm rs2 01000 010 rd 1010111", "V, wM", v(Plain, ReverseBitsOfBytes))
INSTRUCTION(vrev8_v, "010010 vm rs2 01001 010 rd 1010111", "V, wM", v(Plain, ReverseBytes))
#undef NEEDS
