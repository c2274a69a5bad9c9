// The vector rows of operations.inc. Unless noted, the type is V128, or V256 as wide.h defines, and the options are FloatOptions, whose lane is
// the element type of the operands. Lane 0 is the least significant. The FloatArithmetic family of operations.inc
// works on every lane at type V128; fconvert's lane is its result's, and it fills or reads the low half.

// Integer arithmetic.
OPERATION(vadd, VectorArithmetic, "f", "ff", Pure | Commutes)
OPERATION(vsub, VectorArithmetic, "f", "ff", Pure)
OPERATION(vadd_saturate_signed, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
OPERATION(vadd_saturate_unsigned, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
OPERATION(vsub_saturate_signed, VectorArithmetic, "f", "ff", Pure | Optional)
OPERATION(vsub_saturate_unsigned, VectorArithmetic, "f", "ff", Pure | Optional)
OPERATION(vmul, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
OPERATION(vmul_high_signed, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
OPERATION(vmul_high_unsigned, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
// Of signed fixed-point fractions, rounded; -1 * -1 wraps.
OPERATION(vmul_fraction, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
OPERATION(vaverage, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)  // Unsigned, rounded up.
OPERATION(vmin_signed, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
OPERATION(vmin_unsigned, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
OPERATION(vmax_signed, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
OPERATION(vmax_unsigned, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)
OPERATION(vabs, VectorArithmetic, "f", "f", Pure | Optional)
OPERATION(vdistance_unsigned, VectorArithmetic, "f", "ff", Pure | Commutes | Optional)  // The larger less the smaller.
OPERATION(vpopcount, VectorArithmetic, "f", "f", Pure | Optional)
OPERATION(vapply_sign, VectorArithmetic, "f", "ff", Pure | Optional)  // -a, 0 or a, as b is negative, zero or positive.
// A comparison gives all ones where it holds.
OPERATION(vequal, VectorArithmetic, "f", "ff", Pure | Commutes)
OPERATION(vgreater, VectorArithmetic, "f", "ff", Pure)  // Signed.
OPERATION(vgreater_unsigned, VectorArithmetic, "f", "ff", Pure | Optional)
// Counts are unsigned and do not wrap. The first three have one count for all lanes.
OPERATION(vshl, VectorShift, "f", "fi", Pure | Optional)
OPERATION(vshr, VectorShift, "f", "fi", Pure | Optional)
OPERATION(vsar, VectorShift, "f", "fi", Pure | Optional)
OPERATION(vshl_each, VectorShift, "f", "ff", Pure | Optional)
OPERATION(vshr_each, VectorShift, "f", "ff", Pure | Optional)
OPERATION(vsar_each, VectorShift, "f", "ff", Pure | Optional)
OPERATION(vselect, VectorMove, "f", "fff", Pure | Optional)  // b where c is negative, else a.
OPERATION(vselect_bits, VectorMove, "f", "fff", Pure | Optional)  // The bits of b where c has ones, else those of a.

// Arithmetic whose result has lanes of twice the width.
OPERATION(vmul_even_signed, VectorWidening, "f", "ff", Pure | Commutes | Optional)
OPERATION(vmul_even_unsigned, VectorWidening, "f", "ff", Pure | Commutes | Optional)
OPERATION(vdot_pairs, VectorWidening, "f", "ff", Pure | Commutes | Optional)  // Adds the signed products of neighbours.
OPERATION(vdot_pairs_mixed, VectorWidening, "f", "ff", Pure | Optional)  // Likewise with a unsigned, and saturates.
OPERATION(vadd_pairs_widen_signed, VectorWidening, "f", "f", Pure | Optional)
OPERATION(vadd_pairs_widen_unsigned, VectorWidening, "f", "f", Pure | Optional)
// These extend the low lanes of both operands, and then apply their step_of().
OPERATION(vadd_long_signed, VectorLong, "f", "ff", Pure | Commutes | Optional)
OPERATION(vadd_long_unsigned, VectorLong, "f", "ff", Pure | Commutes | Optional)
OPERATION(vsub_long_signed, VectorLong, "f", "ff", Pure | Optional)
OPERATION(vsub_long_unsigned, VectorLong, "f", "ff", Pure | Optional)
OPERATION(vmul_long_signed, VectorLong, "f", "ff", Pure | Commutes | Optional)
OPERATION(vmul_long_unsigned, VectorLong, "f", "ff", Pure | Commutes | Optional)

// These apply their step_of() to each pair of neighbours in a, and then in b.
OPERATION(vadd_pairs, VectorPairwise, "f", "ff", Pure | Optional)
OPERATION(vmin_pairs_signed, VectorPairwise, "f", "ff", Pure | Optional)
OPERATION(vmin_pairs_unsigned, VectorPairwise, "f", "ff", Pure | Optional)
OPERATION(vmax_pairs_signed, VectorPairwise, "f", "ff", Pure | Optional)
OPERATION(vmax_pairs_unsigned, VectorPairwise, "f", "ff", Pure | Optional)

// These combine all lanes into one by their step_of(), and zero-extend it.
OPERATION(vadd_across, VectorAcross, "i", "f", Pure | Optional)
OPERATION(vmin_across_signed, VectorAcross, "i", "f", Pure | Optional)
OPERATION(vmin_across_unsigned, VectorAcross, "i", "f", Pure | Optional)
OPERATION(vmax_across_signed, VectorAcross, "i", "f", Pure | Optional)
OPERATION(vmax_across_unsigned, VectorAcross, "i", "f", Pure | Optional)

// Changes of width. An extension reads the low lanes and has its result's Lane as the immediate. Narrowing saturates
// the signed lanes of a, then those of b, to half their width.
OPERATION(vextend_signed, VectorResize, "f", "f", Pure | Optional)
OPERATION(vextend_unsigned, VectorResize, "f", "f", Pure)
OPERATION(vnarrow_signed, VectorResize, "f", "ff", Pure | Optional)
OPERATION(vnarrow_unsigned, VectorResize, "f", "ff", Pure | Optional)

// Rearrangement.
OPERATION(vshuffle, VectorMove, "f", "fF", Pure)  // Nibble n of the immediate picks lane n from those of a, then b.
OPERATION(vinterleave_low, VectorMove, "f", "ff", Pure)
OPERATION(vinterleave_high, VectorMove, "f", "ff", Pure)
// Every second lane of a, then of b. On lanes of half the width, these truncate or give the upper halves.
OPERATION(vunzip_even, VectorMove, "f", "ff", Pure | Optional)
OPERATION(vunzip_odd, VectorMove, "f", "ff", Pure | Optional)
OPERATION(vslide, VectorMove, "f", "ff", Pure)  // 16 bytes of a, then b, from the byte in the immediate: 1 to 15.
// Bytes of a by the low nibbles of b's, or zero where those are negative.
OPERATION(vlookup, VectorMove, "f", "ff", Pure | Optional)
OPERATION(vlookup_bounded, VectorMove, "f", "ff", Pure | Optional)  // Bytes of a by those of b, or zero from 16 on.
OPERATION(vpermute, VectorMove, "f", "ff", Pure | Optional)  // Lanes of a by those of b, modulo their number.
OPERATION(vinsert_low, VectorMove, "f", "ff", Pure | Optional)  // a with the low lane of b, which may be a scalar.
OPERATION(vkeep_low, VectorMove, "f", "f", Pure | Optional)  // The low lane of a, which may be a scalar, below zeros.
// Between vectors and integers. The immediate numbers a lane.
OPERATION(vinsert, VectorMove, "f", "fi", Pure)
OPERATION(vextract, VectorToInteger, "i", "f", Pure)  // Zero-extends.
OPERATION(vsigns, VectorToInteger, "i", "f", Pure | Optional)  // Bit n is the sign of lane n.
OPERATION(vtest, VectorToInteger, "i", "ff", Pure | Commutes)  // 1 if a & b is not zero, else 0.

// Between the halves of a V256.
OPERATION(vjoin, VectorWhole, "f", "ff", Pure)  // The low half of a, below that of b.
OPERATION(vupper, VectorWhole, "f", "f", Pure)  // At type V128.
OPERATION(vbroadcast, VectorWhole, "f", "f", Pure)  // The low lane of a, which may be a scalar.
OPERATION(vshuffle_whole, VectorWhole, "f", "fF", Pure)  // As vshuffle, among all the 64-bit lanes.
OPERATION(vpermute_whole, VectorWhole, "f", "ff", Pure)  // As vpermute, among all lanes.

// Floating point. The first three also have scalar types. Estimates have a relative error below 2^-12 * 1.5 and may
// differ between hosts; they treat denormal operands and results as zero and raise no flags.
// The immediate holds the float_order bits for which it holds.
OPERATION(vfcompare, VectorFloat, "f", "ff", RaisesFlags)
OPERATION(vreciprocal_estimate, VectorFloat, "f", "f", Reads)
OPERATION(vreciprocal_root_estimate, VectorFloat, "f", "f", Reads)
// a, with its low lane replaced by the scalar_part() of a and b,
OPERATION(vlow_add, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_sub, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_mul, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_div, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_min, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_max, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_compare, VectorFloat, "f", "ff", RaisesFlags | LowLane)
// or of the operands after a.
OPERATION(vlow_sqrt, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_round, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_convert, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_reciprocal, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_reciprocal_root, VectorFloat, "f", "ff", RaisesFlags | LowLane)
OPERATION(vlow_fma, VectorFloat, "f", "ffff", RaisesFlags | LowLane)
OPERATION(vfsub_add, VectorFloat, "f", "ff", RaisesFlags)  // Subtracts in even lanes and adds in odd ones.
// As fma, with the addend of even lanes negated once more. It cannot negate the product.
OPERATION(vfma_alternating, VectorFloat, "f", "fff", RaisesFlags)
// The lane is the float's, and the other side is signed 32-bit integers or binary16. The narrower side of each is in
// the low half, and zeros fill a result.
OPERATION(vfloat_to_int, VectorFloat, "f", "f", RaisesFlags)
OPERATION(vint_to_float, VectorFloat, "f", "f", RaisesFlags)
OPERATION(vfloat_to_half, VectorFloat, "f", "f", RaisesFlags | Optional)
OPERATION(vhalf_to_float, VectorFloat, "f", "f", RaisesFlags | Optional)

// Special purposes.
// Of unsigned bytes, absolute, within each 64-bit lane.
OPERATION(vsum_differences, VectorSpecial, "f", "ff", Pure | Commutes | Optional)
// 16-bit lane n is that sum for four bytes of a and of b. Bits 1:0 of the immediate pick a 32-bit lane of b, and a's
// bytes start at n plus bit 2. The next three bits serve the upper half of a V256.
OPERATION(vsum_sliding_differences, VectorSpecial, "f", "ff", Pure | Optional)
// Lane 0 is the least unsigned lane, and lane 1 its first position.
OPERATION(vfind_minimum, VectorSpecial, "f", "f", Pure | Optional)
// Of the 64-bit lanes that bits 0 and 4 of the immediate pick.
OPERATION(vmul_carryless, VectorSpecial, "f", "ff", Pure | Optional)
OPERATION(vaes, VectorSpecial, "f", "fF", Pure | Optional)  // The immediate is an AesStep, and b the round key.
OPERATION(vsha, VectorSpecial, "f", "ffF", Pure | Optional)  // The immediate is a ShaStep.
// Bit n tells whether element n of b matches a, as the string_match bits of the immediate define. Strings end at their
// first zero, or with has_lengths have the lengths c and d, which are at most the number of elements.
OPERATION(vmatch_strings, VectorSpecial, "i", "ffII", Pure | Optional)
