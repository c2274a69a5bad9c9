// Advanced SIMD on floats. Each format gives one row for single and double precision, and one for half.
// clang-format off

#define SAME(name, u, a, opcode, shapes, meaning) \
    INSTRUCTION(#name " %Vd, %Vn, %Vm", "0 q " u " s 1110 " a " size=2 size[0] 1 rm 11 " opcode " 1 rn rd", has(shapes), meaning) \
    INSTRUCTION(#name " %Vd, %Vn, %Vm", "0 q " u " s 1110 " a " size=1 10 rm 00 " opcode " 1 rn rd", has(shapes) && is_float(), meaning)
SAME(fadd, "0", "0", "010", HSD, float_binary(Add))
SAME(fsub, "0", "1", "010", HSD, float_binary(Subtract))
SAME(fdiv, "1", "0", "111", HSD, float_binary(Divide))
SAME(fabd, "1", "1", "010", HSD | ScalarHSD, set_vd(magnitude(floating(Subtract, {fn(), fm()}))))
SAME(fmax, "0", "0", "110", HSD, float_binary(Max))
SAME(fmin, "0", "1", "110", HSD, float_binary(Min))
SAME(fmaxnm, "0", "0", "000", HSD, float_binary(MaxNumber))
SAME(fminnm, "0", "1", "000", HSD, float_binary(MinNumber))
SAME(frecps, "0", "0", "111", HSD | ScalarHSD, float_binary(ReciprocalStep))
SAME(frsqrts, "0", "1", "111", HSD | ScalarHSD, float_binary(RootStep))
SAME(fcmeq, "0", "0", "100", HSD | ScalarHSD, float_binary(IsEqual))
SAME(fcmge, "1", "0", "100", HSD | ScalarHSD, float_binary(IsAtLeast))
SAME(fcmgt, "1", "1", "100", HSD | ScalarHSD, float_binary(IsGreater))
SAME(facge, "1", "0", "101", HSD | ScalarHSD, set_vd(floating(IsAtLeast, {magnitude(fn()), magnitude(fm())})))
SAME(facgt, "1", "1", "101", HSD | ScalarHSD, set_vd(floating(IsGreater, {magnitude(fn()), magnitude(fm())})))
SAME(faddp, "1", "0", "010", HSD, float_pairwise(Add))
SAME(fmaxp, "1", "0", "110", HSD, float_pairwise(Max))
SAME(fminp, "1", "1", "110", HSD, float_pairwise(Min))
SAME(fmaxnmp, "1", "0", "000", HSD, float_pairwise(MaxNumber))
SAME(fminnmp, "1", "1", "000", HSD, float_pairwise(MinNumber))

#define PRODUCT(name, u, a, opcode, shapes, element_u, element_opcode, meaning) \
    SAME(name, u, a, opcode, shapes, meaning) \
    INSTRUCTION(#name " %Vd, %Vn, %Em", "0 q " element_u " s 1111 size=2 1 size[0] opt[0] rm " element_opcode " opt[1] 0 rn rd", \
                has(HSD | ScalarHSD) && has_element(), meaning) \
    INSTRUCTION(#name " %Vd, %Vn, %Em", "0 q " element_u " s 1111 size=1 00 opt[0] rm " element_opcode " opt[1] 0 rn rd", \
                has(HSD | ScalarHSD) && has_element() && is_float(), meaning)
PRODUCT(fmul, "1", "0", "011", HSD, "0", "1001", float_binary(Multiply))
PRODUCT(fmulx, "0", "0", "011", HSD | ScalarHSD, "1", "1001", float_binary(MultiplyExtended))
PRODUCT(fmla, "0", "0", "001", HSD, "0", "0001", set_vd(fused(fn(), fm(), float_register(instruction_.d), 0)))
PRODUCT(fmls, "0", "1", "001", HSD, "0", "0101", set_vd(fused(fn(), fm(), float_register(instruction_.d), product)))
#undef PRODUCT
#undef SAME

#define MISCELLANEOUS(syntax, u, a, opcode, shapes, meaning) \
    INSTRUCTION(syntax, "0 q " u " s 1110 " a " size=2 size[0] 10000 " opcode " 10 rn rd", has(shapes), meaning) \
    INSTRUCTION(syntax, "0 q " u " s 1110 " a " size=1 1 11100 " opcode " 10 rn rd", has(shapes) && is_float(), meaning)
#define UNARY(name, ...) MISCELLANEOUS(name " %Vd, %Vn", __VA_ARGS__)
UNARY("fabs", "0", "1", "01111", HSD, set_vd(magnitude(vn())))
UNARY("fneg", "1", "1", "01111", HSD, set_vd(negated(vn())))
UNARY("fsqrt", "1", "1", "11111", HSD, set_vd(floating(Sqrt, {fn()})))
UNARY("frecpe", "0", "1", "11101", HSD | ScalarHSD, set_vd(floating(ReciprocalEstimate, {fn()})))
UNARY("frsqrte", "1", "1", "11101", HSD | ScalarHSD, set_vd(floating(RootEstimate, {fn()})))
UNARY("frecpx", "0", "1", "11111", ScalarHSD, set_vd(floating(ReciprocalExponent, {fn()})))
UNARY("frintn", "0", "0", "11000", HSD, round_to_integral(NearestEven))
UNARY("frintm", "0", "0", "11001", HSD, round_to_integral(Down))
UNARY("frintp", "0", "1", "11000", HSD, round_to_integral(Up))
UNARY("frintz", "0", "1", "11001", HSD, round_to_integral(TowardZero))
UNARY("frinta", "1", "0", "11000", HSD, round_to_integral(NearestAway))
UNARY("frintx", "1", "0", "11001", HSD, set_vd(floating(RoundExact, {fn()})))
UNARY("frinti", "1", "1", "11001", HSD, round_to_integral(Current))
UNARY("fcvtn%u", "u", "0", "11010", HSD | ScalarHSD, set_vd(to_integers(NearestEven)))
UNARY("fcvtm%u", "u", "0", "11011", HSD | ScalarHSD, set_vd(to_integers(Down)))
UNARY("fcvtp%u", "u", "1", "11010", HSD | ScalarHSD, set_vd(to_integers(Up)))
UNARY("fcvtz%u", "u", "1", "11011", HSD | ScalarHSD, set_vd(to_integers(TowardZero)))
UNARY("fcvta%u", "u", "0", "11100", HSD | ScalarHSD, set_vd(to_integers(NearestAway)))
UNARY("%ucvtf", "u", "0", "11101", HSD | ScalarHSD, set_vd(from_integers()))
#undef UNARY
#define WITH_ZERO(name, u, opcode, meaning) MISCELLANEOUS(#name " %Vd, %Vn, #0.0", u, "1", opcode, HSD | ScalarHSD, set_vd(meaning))
WITH_ZERO(fcmgt, "0", "01100", floating(IsGreater, {fn(), float_splat(0)}))
WITH_ZERO(fcmge, "1", "01100", floating(IsAtLeast, {fn(), float_splat(0)}))
WITH_ZERO(fcmeq, "0", "01101", floating(IsEqual, {fn(), float_splat(0)}))
WITH_ZERO(fcmle, "1", "01101", floating(IsAtLeast, {float_splat(0), fn()}))
WITH_ZERO(fcmlt, "0", "01110", floating(IsGreater, {float_splat(0), fn()}))
#undef WITH_ZERO
#undef MISCELLANEOUS
INSTRUCTION("urecpe %Vd, %Vn", "size=2 0 q 0 01110 10 10000 11100 10 rn rd", true, set_vd(floating(FixedReciprocalEstimate, {fn()})))
INSTRUCTION("ursqrte %Vd, %Vn", "size=2 0 q 1 01110 10 10000 11100 10 rn rd", true, set_vd(floating(FixedRootEstimate, {fn()})))

// `size` is the narrower precision.
INSTRUCTION("fcvtn%2 %Vd, %Ln", "size=1 0 q 0 01110 00 10000 10110 10 rn rd", true, narrow_floats(Convert))
INSTRUCTION("fcvtn%2 %Vd, %Ln", "size=2 0 q 0 01110 01 10000 10110 10 rn rd", true, narrow_floats(Convert))
INSTRUCTION("fcvtxn%2 %Vd, %Ln", "size=2 0 q 1 s 1110 01 10000 10110 10 rn rd", has(HS | ScalarHS), narrow_floats(ConvertToOdd))
INSTRUCTION("fcvtl%2 %Ld, %Vn", "size=1 0 q 0 01110 00 10000 10111 10 rn rd", true, widen_floats())
INSTRUCTION("fcvtl%2 %Ld, %Vn", "size=2 0 q 0 01110 01 10000 10111 10 rn rd", true, widen_floats())

#define PAIR(name, a, opcode, op) \
    INSTRUCTION(#name " %Fd, %Tn", "s=1 size=2 011 11110 " a " size[0] 11000 " opcode " 10 rn rd", true, reduce_floats(op, 2)) \
    INSTRUCTION(#name " %Fd, %Tn", "s=1 size=1 010 11110 " a " 0 11000 " opcode " 10 rn rd", is_float(), reduce_floats(op, 2))
#define PAIR_AND_ACROSS(name, a, opcode, op) \
    PAIR(name##p, a, opcode, op) \
    INSTRUCTION(#name "v %Fd, %Vn", "q=1 size=2 011 01110 " a " 0 11000 " opcode " 10 rn rd", true, reduce_floats(op, lane_count())) \
    INSTRUCTION(#name "v %Fd, %Vn", "size=1 0 q 0 01110 " a " 0 11000 " opcode " 10 rn rd", is_float(), reduce_floats(op, lane_count()))
PAIR(faddp, "0", "01101", Add)
PAIR_AND_ACROSS(fmax, "0", "01111", Max)
PAIR_AND_ACROSS(fmin, "1", "01111", Min)
PAIR_AND_ACROSS(fmaxnm, "0", "01100", MaxNumber)
PAIR_AND_ACROSS(fminnm, "1", "01100", MinNumber)
#undef PAIR_AND_ACROSS
#undef PAIR
