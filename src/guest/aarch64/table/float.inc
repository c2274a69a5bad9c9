// Scalar floating point.
// clang-format off

#define FLOAT(syntax, rest, meaning) INSTRUCTION(syntax, "00011110 size 1 " rest, float_type(), meaning)
#define UNARY(name, opcode, meaning) FLOAT(#name " %Fd, %Fn", opcode " 10000 rn rd", meaning)
UNARY(fmov, "000000", set_vd(vn()))
UNARY(fabs, "000001", set_vd(magnitude(fn())))
UNARY(fneg, "000010", set_vd(negated(fn())))
UNARY(fsqrt, "000011", set_vd(floating(Sqrt, {fn()})))
UNARY(frintn, "001000", round_to_integral(NearestEven))
UNARY(frintp, "001001", round_to_integral(Up))
UNARY(frintm, "001010", round_to_integral(Down))
UNARY(frintz, "001011", round_to_integral(TowardZero))
UNARY(frinta, "001100", round_to_integral(NearestAway))
UNARY(frintx, "001110", set_vd(floating(RoundExact, {fn()})))
UNARY(frinti, "001111", round_to_integral(Current))
#undef UNARY
INSTRUCTION("fcvt %Kd, %Fn", "00011110 size 1 0001 opt[1:0] 10000 rn rd", changes_precision(), convert_precision())

#define BINARY(name, opcode, meaning) FLOAT(#name " %Fd, %Fn, %Fm", "rm " opcode " 10 rn rd", meaning)
BINARY(fmul, "0000", float_binary(Multiply))
BINARY(fdiv, "0001", float_binary(Divide))
BINARY(fadd, "0010", float_binary(Add))
BINARY(fsub, "0011", float_binary(Subtract))
BINARY(fmax, "0100", float_binary(Max))
BINARY(fmin, "0101", float_binary(Min))
BINARY(fmaxnm, "0110", float_binary(MaxNumber))
BINARY(fminnm, "0111", float_binary(MinNumber))
BINARY(fnmul, "1000", set_vd(negated(floating(Multiply, {fn(), fm()}))))
#undef BINARY

#define FUSED(name, first, second, negations) \
    INSTRUCTION(#name " %Fd, %Fn, %Fm, %Fa", "00011111 size " first " rm " second " ra rn rd", float_type(), \
                set_vd(fused(fn(), fm(), float_register(instruction_.a), negations)))
FUSED(fmadd, "0", "0", 0)
FUSED(fmsub, "0", "1", product)
FUSED(fnmadd, "1", "0", product | addend)
FUSED(fnmsub, "1", "1", addend)
#undef FUSED

FLOAT("fcmp %Fn, %Fm", "rm 001000 rn 00000", flags_.set_relation(relation(Relation, fn(), fm())))
FLOAT("fcmp %Fn, #0.0", "xxxxx 001000 rn 01000", flags_.set_relation(relation(Relation, fn(), float_splat(0))))
FLOAT("fcmpe %Fn, %Fm", "rm 001000 rn 10000", flags_.set_relation(relation(SignalingRelation, fn(), fm())))
FLOAT("fcmpe %Fn, #0.0", "xxxxx 001000 rn 11000", flags_.set_relation(relation(SignalingRelation, fn(), float_splat(0))))
FLOAT("fccmp %Fn, %Fm, #%a, %c", "rm opt[3:0] 01 rn 0 amt[3:0]", compare_floats_if(Relation))
FLOAT("fccmpe %Fn, %Fm, #%a, %c", "rm opt[3:0] 01 rn 1 amt[3:0]", compare_floats_if(SignalingRelation))
FLOAT("fcsel %Fd, %Fn, %Fm, %c", "rm opt[3:0] 11 rn rd", select_float())
FLOAT("fmov %Fd, #%f", "uimm[7:0] 100 00000 rd", set_vd(splat(float_immediate(imm(), size()))))
#undef FLOAT

// To and from the general registers, whose width q gives. `amt` counts the bits after a fixed point.
#define TO_INTEGER(name, bits, rounding) \
    INSTRUCTION("fcvt" #name "%u %Rd, %Fn", "q 0011110 size 1 " bits " u 000000 rn rd", float_type(), float_to_general(rounding))
TO_INTEGER(n, "00 00", NearestEven)
TO_INTEGER(p, "01 00", Up)
TO_INTEGER(m, "10 00", Down)
TO_INTEGER(z, "11 00", TowardZero)
TO_INTEGER(a, "00 10", NearestAway)
#undef TO_INTEGER
INSTRUCTION("%ucvtf %Fd, %Rn", "q 0011110 size 1 00 01 u 000000 rn rd", float_type(), general_to_float())
INSTRUCTION("fcvtz%u %Rd, %Fn, #%a", "q 0011110 size 0 11 00 u amt[5:0] rn rd", has_fixed_point(), float_to_general(TowardZero))
INSTRUCTION("%ucvtf %Fd, %Rn, #%a", "q 0011110 size 0 00 01 u amt[5:0] rn rd", has_fixed_point(), general_to_float())
INSTRUCTION("fmov %Rd, %Fn", "q 0011110 size 1 00 110 000000 rn rd", moves_whole_float(), set_rd(lane_of(vn(), 0)))
INSTRUCTION("fmov %Fd, %Rn", "q 0011110 size 1 00 111 000000 rn rd", moves_whole_float(), set_vd(from_integer(rn())))
INSTRUCTION("fmov %Xd, %En", "size=3 10011110 10 1 01 110 000000 rn rd", at_index(1), set_rd(lane_of(whole_vn(), 1)))
INSTRUCTION("fmov %Ed, %Xn", "size=3 10011110 10 1 01 111 000000 rn rd", at_index(1), insert_lane(rn()))
