// The vector rows of operations.inc. Unless noted, the type is V128 and the options are FloatOptions, whose lane is
// the element type of the operands. Lane 0 is the least significant. The float operations of operations.inc, from fadd
// to fconvert, work on every lane at type V128; fconvert's lane is its result's, and it fills or reads the low half.

// Integer arithmetic.
OPERATION(vadd, "f", "ff", Pure | Commutes)
OPERATION(vsub, "f", "ff", Pure)
OPERATION(vadd_saturate_signed, "f", "ff", Pure | Commutes)
OPERATION(vadd_saturate_unsigned, "f", "ff", Pure | Commutes)
OPERATION(vsub_saturate_signed, "f", "ff", Pure)
OPERATION(vsub_saturate_unsigned, "f", "ff", Pure)
OPERATION(vmul, "f", "ff", Pure | Commutes)
OPERATION(vmul_high_signed, "f", "ff", Pure | Commutes)
OPERATION(vmul_high_unsigned, "f", "ff", Pure | Commutes)
OPERATION(vmul_fraction, "f", "ff", Pure | Commutes)  // Of signed fixed-point fractions, rounded; -1 * -1 wraps.
OPERATION(vaverage, "f", "ff", Pure | Commutes)       // Unsigned, rounded up.
OPERATION(vmin_signed, "f", "ff", Pure | Commutes)
OPERATION(vmin_unsigned, "f", "ff", Pure | Commutes)
OPERATION(vmax_signed, "f", "ff", Pure | Commutes)
OPERATION(vmax_unsigned, "f", "ff", Pure | Commutes)
OPERATION(vabs, "f", "f", Pure)
OPERATION(vapply_sign, "f", "ff", Pure)  // -a, 0 or a, as b is negative, zero or positive.
// A comparison gives all ones where it holds.
OPERATION(vequal, "f", "ff", Pure | Commutes)
OPERATION(vgreater, "f", "ff", Pure)  // Signed.
// Counts are unsigned and do not wrap. The first three have one count for all lanes.
OPERATION(vshl, "f", "fi", Pure)
OPERATION(vshr, "f", "fi", Pure)
OPERATION(vsar, "f", "fi", Pure)
OPERATION(vshl_each, "f", "ff", Pure)
OPERATION(vshr_each, "f", "ff", Pure)
OPERATION(vsar_each, "f", "ff", Pure)
OPERATION(vselect, "f", "fff", Pure)  // b where c is negative, else a.

// Arithmetic whose result has lanes of twice the width.
OPERATION(vmul_even_signed, "f", "ff", Pure | Commutes)
OPERATION(vmul_even_unsigned, "f", "ff", Pure | Commutes)
OPERATION(vdot_pairs, "f", "ff", Pure | Commutes)  // Adds the signed products of neighbours.
OPERATION(vdot_pairs_mixed, "f", "ff", Pure)       // Likewise with a unsigned, and saturates.

// Changes of width. An extension reads the low lanes and has its result's Lane as the immediate. Narrowing saturates
// the signed lanes of a, then those of b, to half their width.
OPERATION(vextend_signed, "f", "f", Pure)
OPERATION(vextend_unsigned, "f", "f", Pure)
OPERATION(vnarrow_signed, "f", "ff", Pure)
OPERATION(vnarrow_unsigned, "f", "ff", Pure)

// Rearrangement.
OPERATION(vshuffle, "f", "fF", Pure)  // Nibble n of the immediate picks lane n from those of a, then b.
OPERATION(vinterleave_low, "f", "ff", Pure)
OPERATION(vinterleave_high, "f", "ff", Pure)
OPERATION(vslide, "f", "ff", Pure)       // 16 bytes of a, then b, from the byte in the immediate: 1 to 15.
OPERATION(vlookup, "f", "ff", Pure)      // Bytes of a by the low nibbles of b's, or zero where those are negative.
OPERATION(vpermute, "f", "ff", Pure)     // Lanes of a by those of b, modulo their number.
OPERATION(vinsert_low, "f", "ff", Pure)  // a with the low lane of b, which may be a scalar.
OPERATION(vkeep_low, "f", "f", Pure)     // The low lane of a, which may be a scalar, below zeros.
// Between vectors and integers. The immediate numbers a lane.
OPERATION(vinsert, "f", "fi", Pure)
OPERATION(vextract, "i", "f", Pure)  // Zero-extends.
OPERATION(vsigns, "i", "f", Pure)    // Bit n is the sign of lane n.
OPERATION(vtest, "i", "ff", Pure | Commutes)  // 1 if a & b is not zero, else 0.

// Floating point. The first three also have scalar types. Estimates have a relative error below 2^-12 * 1.5 and may
// differ between hosts; they treat denormal operands and results as zero and raise no flags.
OPERATION(vfcompare, "f", "ff", RaisesFlags)  // The immediate holds the float_order bits for which it holds.
OPERATION(vreciprocal_estimate, "f", "f", Reads)
OPERATION(vreciprocal_root_estimate, "f", "f", Reads)
// vinsert_low of a and a scalar operation on b, c and d, as one step; scalar_detail() makes the immediate.
OPERATION(vscalar, "f", "ffFF", RaisesFlags)
OPERATION(vfsub_add, "f", "ff", RaisesFlags)  // Subtracts in even lanes and adds in odd ones.
// As fma, with the addend of even lanes negated once more. It cannot negate the product.
OPERATION(vfma_alternating, "f", "fff", RaisesFlags)
// The lane is the float's, and the other side is signed 32-bit integers or binary16. The narrower side of each is in
// the low half, and zeros fill a result.
OPERATION(vfloat_to_int, "f", "f", RaisesFlags)
OPERATION(vint_to_float, "f", "f", RaisesFlags)
OPERATION(vfloat_to_half, "f", "f", RaisesFlags)
OPERATION(vhalf_to_float, "f", "f", RaisesFlags)

// Special purposes.
OPERATION(vsum_differences, "f", "ff", Pure | Commutes)  // Of unsigned bytes, absolute, within each 64-bit lane.
// 16-bit lane n is that sum for four bytes of a and of b. Bits 1:0 of the immediate pick a 32-bit lane of b, and a's
// bytes start at n plus bit 2.
OPERATION(vsum_sliding_differences, "f", "ff", Pure)
OPERATION(vfind_minimum, "f", "f", Pure)   // Lane 0 is the least unsigned lane, and lane 1 its first position.
OPERATION(vmul_carryless, "f", "ff", Pure)  // Of the 64-bit lanes that bits 0 and 4 of the immediate pick.
OPERATION(vaes, "f", "fF", Pure)            // The immediate is an AesStep, and b the round key.
OPERATION(vsha, "f", "ffF", Pure)           // The immediate is a ShaStep.
// Bit n tells whether element n of b matches a, as the string_match bits of the immediate define. Strings end at their
// first zero, or with has_lengths have the lengths c and d, which are at most the number of elements.
OPERATION(vmatch_strings, "i", "ffII", Pure)
