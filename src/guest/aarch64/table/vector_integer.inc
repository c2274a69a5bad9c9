// Advanced SIMD on integers. One row serves the vector form and, where its shapes have one, the scalar form.
// `u` is a field where it only chooses between signed and unsigned.
// clang-format off

#define SAME(name, u, opcode, shapes, meaning) \
    INSTRUCTION(name " %Vd, %Vn, %Vm", "0 q " u " s 1110 size 1 rm " opcode " 1 rn rd", has(shapes), set_vd(meaning))
SAME("%uhadd", "u", "00000", BHS, halving_add(vn(), vm()))
SAME("%urhadd", "u", "00010", BHS, rounding_halving_add(vn(), vm()))
SAME("%uhsub", "u", "00100", BHS, halving_subtract(vn(), vm()))
SAME("%uqadd", "u", "00001", BHSD | Scalars, saturating(Op::vadd, sign(), lane(), vn(), vm()))
SAME("%uqsub", "u", "00101", BHSD | Scalars, saturating(Op::vsub, sign(), lane(), vn(), vm()))
SAME("cmgt", "0", "00110", BHSD | ScalarD, lanes(Op::vgreater, vn(), vm()))
SAME("cmhi", "1", "00110", BHSD | ScalarD, lanes(Op::vgreater_unsigned, vn(), vm()))
SAME("cmge", "0", "00111", BHSD | ScalarD, inverted(lanes(Op::vgreater, vm(), vn())))
SAME("cmhs", "1", "00111", BHSD | ScalarD, lanes(Op::vequal, lanes(Op::vmax_unsigned, vn(), vm()), vn()))
SAME("%ushl", "u", "01000", BHSD | ScalarD, shifted_by_lanes(Truncates, Wraps))
SAME("%uqshl", "u", "01001", BHSD | Scalars, shifted_by_lanes(Truncates, Saturates))
SAME("%urshl", "u", "01010", BHSD | ScalarD, shifted_by_lanes(Rounds, Wraps))
SAME("%uqrshl", "u", "01011", BHSD | Scalars, shifted_by_lanes(Rounds, Saturates))
SAME("%umax", "u", "01100", BHS, lanes(by_sign(Op::vmax_signed, Op::vmax_unsigned), vn(), vm()))
SAME("%umin", "u", "01101", BHS, lanes(by_sign(Op::vmin_signed, Op::vmin_unsigned), vn(), vm()))
SAME("%uabd", "u", "01110", BHS, distance(vn(), vm()))
SAME("%uaba", "u", "01111", BHS, lanes(Op::vadd, vd(), distance(vn(), vm())))
SAME("add", "0", "10000", BHSD | ScalarD, lanes(Op::vadd, vn(), vm()))
SAME("sub", "1", "10000", BHSD | ScalarD, lanes(Op::vsub, vn(), vm()))
SAME("cmtst", "0", "10001", BHSD | ScalarD, inverted(lanes(Op::vequal, bitwise(Op::fand, vn(), vm()), splat(0))))
SAME("cmeq", "1", "10001", BHSD | ScalarD, lanes(Op::vequal, vn(), vm()))
SAME("pmul", "1", "10011", B, polynomial_product(Lane::I8, vn(), vm()))
SAME("%umaxp", "u", "10100", BHS, pairwise(by_sign(Op::vmax_pairs_signed, Op::vmax_pairs_unsigned)))
SAME("%uminp", "u", "10101", BHS, pairwise(by_sign(Op::vmin_pairs_signed, Op::vmin_pairs_unsigned)))
SAME("addp", "0", "10111", BHSD, pairwise(Op::vadd_pairs))

// These have a second form, in which one element of the last operand stands for all.
#define PRODUCT(name, u, opcode, shapes, element_u, element_opcode, element_shapes, meaning) \
    SAME(name, u, opcode, shapes, meaning) \
    INSTRUCTION(name " %Vd, %Vn, %Em", "0 q " element_u " s 1111 size opt[0] rm " element_opcode " opt[1] 0 rn rd", \
                has(element_shapes) && has_element(), set_vd(meaning))
PRODUCT("mul", "0", "10011", BHS, "0", "1000", HS, lanes(Op::vmul, vn(), vm()))
PRODUCT("mla", "0", "10010", BHS, "1", "0000", HS, lanes(Op::vadd, vd(), lanes(Op::vmul, vn(), vm())))
PRODUCT("mls", "1", "10010", BHS, "1", "0100", HS, lanes(Op::vsub, vd(), lanes(Op::vmul, vn(), vm())))
PRODUCT("sqdmulh", "0", "10110", HS | ScalarHS, "0", "1100", HS | ScalarHS, fraction_product(Truncates))
PRODUCT("sqrdmulh", "1", "10110", HS | ScalarHS, "0", "1101", HS | ScalarHS, fraction_product(Rounds))
#undef PRODUCT
#undef SAME

#define BITWISE(name, u, kind, meaning) \
    INSTRUCTION(#name " %Vd, %Vn, %Vm", "0 q " u " 01110 " kind " 1 rm 00011 1 rn rd", true, set_vd(meaning))
BITWISE(and, "0", "00", bitwise(Op::fand, vn(), vm()))
BITWISE(bic, "0", "01", bitwise(Op::fand_not, vn(), vm()))
BITWISE(orr, "0", "10", bitwise(Op::fior, vn(), vm()))
BITWISE(orn, "0", "11", bitwise(Op::fior, vn(), inverted(vm())))
BITWISE(eor, "1", "00", bitwise(Op::fxor, vn(), vm()))
BITWISE(bsl, "1", "01", blend(vd(), vn(), vm()))
BITWISE(bit, "1", "10", blend(vm(), vn(), vd()))
BITWISE(bif, "1", "11", blend(vm(), vd(), vn()))
#undef BITWISE

// Between two widths. `size` is the narrower, and q chooses the upper half of the narrow operands or result.
#define DIFFERENT(name, operands, u, opcode, shapes, meaning) \
    INSTRUCTION(name "%2 " operands, "0 q " u " s 1110 size 1 rm " opcode " 00 rn rd", has(shapes), meaning)
#define LONG(name, u, opcode, shapes, meaning) DIFFERENT(name, "%Ld, %Vn, %Vm", u, opcode, shapes, set_long(meaning))
LONG("%uaddl", "u", "0000", BHS, long_lanes(Op::vadd_long_signed, Op::vadd_long_unsigned))
LONG("%usubl", "u", "0010", BHS, long_lanes(Op::vsub_long_signed, Op::vsub_long_unsigned))
LONG("%uabdl", "u", "0111", BHS, long_distance())
LONG("%uabal", "u", "0101", BHS, wide_lanes(Op::vadd, whole_vd(), long_distance()))
LONG("pmull", "0", "1110", B, polynomial_product(Lane::I16, widened(Unsigned, whole_vn()), widened(Unsigned, vm())))
DIFFERENT("%uaddw", "%Ld, %Ln, %Vm", "u", "0001", BHS, set_long(wide_lanes(Op::vadd, whole_vn(), widened(sign(), vm()))))
DIFFERENT("%usubw", "%Ld, %Ln, %Vm", "u", "0011", BHS, set_long(wide_lanes(Op::vsub, whole_vn(), widened(sign(), vm()))))
DIFFERENT("addhn", "%Vd, %Ln, %Lm", "0", "0100", BHS, upper_halves(Op::vadd, Truncates))
DIFFERENT("raddhn", "%Vd, %Ln, %Lm", "1", "0100", BHS, upper_halves(Op::vadd, Rounds))
DIFFERENT("subhn", "%Vd, %Ln, %Lm", "0", "0110", BHS, upper_halves(Op::vsub, Truncates))
DIFFERENT("rsubhn", "%Vd, %Ln, %Lm", "1", "0110", BHS, upper_halves(Op::vsub, Rounds))
#define LONG_PRODUCT(name, u, opcode, element_opcode, shapes, meaning) \
    LONG(name, u, opcode, shapes, meaning) \
    INSTRUCTION(name "%2 %Ld, %Vn, %Em", "0 q " u " s 1111 size opt[0] rm " element_opcode " opt[1] 0 rn rd", \
                has((shapes) & ~B) && has_element(), set_long(meaning))
LONG_PRODUCT("%umull", "u", "1100", "1010", BHS, long_product())
LONG_PRODUCT("%umlal", "u", "1000", "0010", BHS, wide_lanes(Op::vadd, whole_vd(), long_product()))
LONG_PRODUCT("%umlsl", "u", "1010", "0110", BHS, wide_lanes(Op::vsub, whole_vd(), long_product()))
LONG_PRODUCT("sqdmull", "0", "1101", "1011", HS | ScalarHS, doubled_product())
LONG_PRODUCT("sqdmlal", "0", "1001", "0011", HS | ScalarHS, saturating(Op::vadd, Signed, wide_lane(), whole_vd(), doubled_product()))
LONG_PRODUCT("sqdmlsl", "0", "1011", "0111", HS | ScalarHS, saturating(Op::vsub, Signed, wide_lane(), whole_vd(), doubled_product()))
#undef LONG_PRODUCT
#undef LONG
#undef DIFFERENT

#define MISCELLANEOUS(syntax, u, opcode, shapes, meaning) \
    INSTRUCTION(syntax, "0 q " u " s 1110 size 10000 " opcode " 10 rn rd", has(shapes), meaning)
#define UNARY(name, u, opcode, shapes, meaning) MISCELLANEOUS(name " %Vd, %Vn", u, opcode, shapes, set_vd(meaning))
UNARY("rev64", "0", "00000", BHS, reversed_within(8))
UNARY("rev32", "1", "00000", B | H, reversed_within(4))
UNARY("rev16", "0", "00001", B, reversed_within(2))
UNARY("suqadd", "0", "00011", BHSD | Scalars, add_other_sign(Signed))
UNARY("usqadd", "1", "00011", BHSD | Scalars, add_other_sign(Unsigned))
UNARY("cls", "0", "00100", BHS, leading_sign_bits(vn()))
UNARY("clz", "1", "00100", BHS, leading_zeros(vn()))
UNARY("cnt", "0", "00101", B, lanes(Op::vpopcount, vn()))
UNARY("not", "1", "00101", B, inverted(vn()))
UNARY("sqabs", "0", "00111", BHSD | Scalars, lanes(Op::vmax_signed, vn(), saturating(Op::vsub, Signed, lane(), splat(0), vn())))
UNARY("sqneg", "1", "00111", BHSD | Scalars, saturating(Op::vsub, Signed, lane(), splat(0), vn()))
UNARY("abs", "0", "01011", BHSD | ScalarD, lanes(Op::vabs, vn()))
UNARY("neg", "1", "01011", BHSD | ScalarD, lanes(Op::vsub, splat(0), vn()))
#undef UNARY
INSTRUCTION("rbit %Vd, %Vn", "0 q 1 01110 01 10000 00101 10 rn rd", true, set_vd(reversed_bits(vn())))
#define WITH_ZERO(name, u, opcode, meaning) MISCELLANEOUS(name " %Vd, %Vn, #0", u, opcode, BHSD | ScalarD, set_vd(meaning))
WITH_ZERO("cmgt", "0", "01000", lanes(Op::vgreater, vn(), splat(0)))
WITH_ZERO("cmge", "1", "01000", lanes(Op::vgreater, vn(), splat(~u64{0})))
WITH_ZERO("cmeq", "0", "01001", lanes(Op::vequal, vn(), splat(0)))
WITH_ZERO("cmle", "1", "01001", lanes(Op::vgreater, splat(1), vn()))
WITH_ZERO("cmlt", "0", "01010", lanes(Op::vgreater, splat(0), vn()))
#undef WITH_ZERO
MISCELLANEOUS("%uaddlp %Nd, %Vn", "u", "00010", BHS, set_vd(pair_sums(vn())))
MISCELLANEOUS("%uadalp %Nd, %Vn", "u", "00110", BHS, set_vd(wide_lanes(Op::vadd, vd(), pair_sums(vn()))))
MISCELLANEOUS("xtn%2 %Vd, %Ln", "0", "10010", BHS, set_narrow(truncated(whole_vn())))
MISCELLANEOUS("sqxtun%2 %Vd, %Ln", "1", "10010", BHS | ScalarBHS, set_narrow(saturated(Signed, Unsigned, whole_vn())))
MISCELLANEOUS("%uqxtn%2 %Vd, %Ln", "u", "10100", BHS | ScalarBHS, set_narrow(saturated(sign(), sign(), whole_vn())))
MISCELLANEOUS("shll%2 %Ld, %Vn, #%b", "1", "10011", BHS, widen_and_shift(lane_bits()))
#undef MISCELLANEOUS

#define ACROSS(syntax, u, opcode, meaning) \
    INSTRUCTION(syntax ", %Vn", "0 q " u " 01110 size 11000 " opcode " 10 rn rd", has(B | H | FourS), meaning)
ACROSS("addv %Fd", "0", "11011", across(Op::vadd_across))
ACROSS("%umaxv %Fd", "u", "01010", across(by_sign(Op::vmax_across_signed, Op::vmax_across_unsigned)))
ACROSS("%uminv %Fd", "u", "11010", across(by_sign(Op::vmin_across_signed, Op::vmin_across_unsigned)))
ACROSS("%uaddlv %Gd", "u", "00011", long_sum())
#undef ACROSS
INSTRUCTION("addp %Fd, %Tn", "q=1 size=3 01011110 11 11000 11011 10 rn rd", true, across(Op::vadd_across))

// By an immediate, from which the decoder gets both the size and the count.
#define SHIFT(syntax, u, opcode, condition, meaning) \
    INSTRUCTION(syntax ", #%a", "0 q " u " s 11110 uimm[6:0] " opcode " 1 rn rd", condition, meaning)
#define RIGHT(name, u, opcode, meaning) SHIFT(name " %Vd, %Vn", u, opcode, shifts_right(BHSD | ScalarD), set_vd(meaning))
RIGHT("%ushr", "u", "00000", shifted_right(sign(), lane(), vn(), Truncates))
RIGHT("%urshr", "u", "00100", shifted_right(sign(), lane(), vn(), Rounds))
RIGHT("%usra", "u", "00010", lanes(Op::vadd, vd(), shifted_right(sign(), lane(), vn(), Truncates)))
RIGHT("%ursra", "u", "00110", lanes(Op::vadd, vd(), shifted_right(sign(), lane(), vn(), Rounds)))
RIGHT("sri", "1", "01000", inserted(Op::vshr))
#undef RIGHT
#define LEFT(name, u, opcode, shapes, meaning) SHIFT(name " %Vd, %Vn", u, opcode, shifts_left(shapes), set_vd(meaning))
LEFT("shl", "0", "01010", BHSD | ScalarD, lanes(Op::vshl, vn(), amount()))
LEFT("sli", "1", "01010", BHSD | ScalarD, inserted(Op::vshl))
LEFT("%uqshl", "u", "01110", BHSD | Scalars, saturating_shift(sign(), vn()))
LEFT("sqshlu", "1", "01100", BHSD | Scalars, saturating_shift(Unsigned, not_negative(vn())))
#undef LEFT
#define NARROWING(name, u, opcode, shapes, meaning) SHIFT(name "%2 %Vd, %Ln", u, opcode, shifts_right(shapes), set_narrow(meaning))
NARROWING("shrn", "0", "10000", BHS, truncated(shifted_right(Unsigned, wide_lane(), whole_vn(), Truncates)))
NARROWING("rshrn", "0", "10001", BHS, truncated(shifted_right(Unsigned, wide_lane(), whole_vn(), Rounds)))
NARROWING("sqshrun", "1", "10000", BHS | ScalarBHS, saturated(Signed, Unsigned, shifted_right(Signed, wide_lane(), whole_vn(), Truncates)))
NARROWING("sqrshrun", "1", "10001", BHS | ScalarBHS, saturated(Signed, Unsigned, shifted_right(Signed, wide_lane(), whole_vn(), Rounds)))
NARROWING("%uqshrn", "u", "10010", BHS | ScalarBHS, saturated(sign(), sign(), shifted_right(sign(), wide_lane(), whole_vn(), Truncates)))
NARROWING("%uqrshrn", "u", "10011", BHS | ScalarBHS, saturated(sign(), sign(), shifted_right(sign(), wide_lane(), whole_vn(), Rounds)))
#undef NARROWING
SHIFT("%ushll%2 %Ld, %Vn", "u", "10100", shifts_left(BHS), widen_and_shift(amount()))
SHIFT("%ucvtf %Vd, %Vn", "u", "11100", shifts_right(HSD | ScalarHSD) && is_float(), set_vd(from_integers()))
SHIFT("fcvtz%u %Vd, %Vn", "u", "11111", shifts_right(HSD | ScalarHSD) && is_float(), set_vd(to_integers(TowardZero)))
#undef SHIFT
