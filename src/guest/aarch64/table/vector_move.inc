// Advanced SIMD that only moves lanes, and its immediates.
// clang-format off

// The lowest set bit of `uimm` gives the size, and those above it the index.
INSTRUCTION("dup %Vd, %En", "0 q 0 s 1110000 uimm[4:0] 0 0000 1 rn rd", names_lane(BHSD | Scalars), set_vd(broadcast(whole_vn(), index())))
INSTRUCTION("dup %Vd, %Zn", "0 q 0 01110000 uimm[4:0] 0 0001 1 rn rd", names_lane(BHSD), set_vd(broadcast(from_integer(rn()), 0)))
INSTRUCTION("ins %Ed, %Zn", "q=1 01 0 01110000 uimm[4:0] 0 0011 1 rn rd", names_lane(BHSD), insert_lane(rn()))
INSTRUCTION("smov %Rd, %En", "0 q 0 01110000 uimm[4:0] 0 0101 1 rn rd", names_lane(B | H | FourS), set_rd(ir_.sign_extend(lane_of(whole_vn(), index()), lane_bits(), type())))
INSTRUCTION("umov %Rd, %En", "0 q 0 01110000 uimm[4:0] 0 0111 1 rn rd", names_lane(HalfBHS | D), set_rd(lane_of(whole_vn(), index())))
INSTRUCTION("ins %Ed, %In", "q=1 01 1 01110000 uimm[4:0] 0 amt[3:0] 1 rn rd", names_lane(BHSD), copy_lane(amount() >> size()))

#define PERMUTE(name, opcode, meaning) \
    INSTRUCTION(#name " %Vd, %Vn, %Vm", "0 q 001110 size 0 rm 0 " opcode " 10 rn rd", has(BHSD), set_vd(meaning))
PERMUTE(uzp1, "001", pairwise(Op::vunzip_even))
PERMUTE(uzp2, "101", pairwise(Op::vunzip_odd))
PERMUTE(trn1, "010", transposed(0))
PERMUTE(trn2, "110", transposed(1))
PERMUTE(zip1, "011", lanes(Op::vinterleave_low, vn(), vm()))
PERMUTE(zip2, "111", zipped_upper_halves())
#undef PERMUTE
INSTRUCTION("ext %Vd, %Vn, %Vm, #%a", "0 q 101110 000 rm 0 amt[3:0] 0 rn rd", is_wide() || amount() < 8, set_vd(slid()))
INSTRUCTION("tbl %Vd, %Bn, %Vm", "0 q 001110 000 rm 0 amt[1:0] 0 00 rn rd", true, set_vd(looked_up()))
INSTRUCTION("tbx %Vd, %Bn, %Vm", "0 q 001110 000 rm 0 amt[1:0] 1 00 rn rd", true, look_up_or_keep())

#define IMMEDIATE(syntax, op, mode, condition, meaning) \
    INSTRUCTION(syntax, "0 q " op " 0111100000 uimm[7:5] " mode " 1 uimm[4:0] rd", condition, set_vd(meaning))
#define SHIFTED(name, op, last, meaning) \
    IMMEDIATE(#name " %Vd, #%i, lsl #%a", op, "size=2 0 amt[4:3] " last " 0", true, meaning) \
    IMMEDIATE(#name " %Vd, #%i, lsl #%a", op, "size=1 10 amt[3] " last " 0", true, meaning)
SHIFTED(movi, "0", "0", splat(shifted_immediate()))
SHIFTED(mvni, "1", "0", splat(~shifted_immediate()))
SHIFTED(orr, "0", "1", bitwise(Op::fior, vd(), splat(shifted_immediate())))
SHIFTED(bic, "1", "1", bitwise(Op::fand, vd(), splat(~shifted_immediate())))
#undef SHIFTED
IMMEDIATE("movi %Vd, #%i, msl #%a", "0", "size=2 110 amt[3] 0", shifts_ones_in(), splat(shifted_immediate() | low_mask(amount())))
IMMEDIATE("mvni %Vd, #%i, msl #%a", "1", "size=2 110 amt[3] 0", shifts_ones_in(), splat(~(shifted_immediate() | low_mask(amount()))))
IMMEDIATE("movi %Vd, #%i", "0", "size=0 1110 0", true, splat(imm()))
IMMEDIATE("movi %Vd, #%x", "1", "size=3 1110 0", is_scalar_unless_wide(), splat(byte_mask(imm())))
IMMEDIATE("fmov %Vd, #%f", "0", "size=1 1111 1", is_float(), splat(float_immediate(imm(), size())))
IMMEDIATE("fmov %Vd, #%f", "0", "size=2 1111 0", true, splat(float_immediate(imm(), size())))
IMMEDIATE("fmov %Vd, #%f", "1", "size=3 1111 0", is_wide(), splat(float_immediate(imm(), size())))
#undef IMMEDIATE
