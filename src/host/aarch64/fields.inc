// The operand fields of AArch64 instructions: FIELD(letter, kind, position, width, scale, spellings).
// A field holds its operand divided by 2 to the power of its scale. Spellings name its values in order, with ? for one
// that is not allowed and - for one that is not written. Letters with the same position stand for the same operand.

// Sizes.
FIELD('R', Size, 31, 1, 0, "w x")
FIELD('Y', Size, 30, 2, 0, "w w w x")
FIELD('Z', Size, 30, 2, 0, "b h - -")
FIELD('C', Size, 10, 2, 0, "b h w ?")
FIELD('F', Size, 22, 1, 0, "s d")
FIELD('G', Size, 22, 1, 0, "4s 2d")
FIELD('A', Size, 22, 2, 0, "16b 8h 4s 2d")
FIELD('B', Size, 22, 2, 0, "16b 8h 4s ?")
FIELD('H', Size, 22, 2, 0, "8b 4h 2s ?")
FIELD('W', Size, 22, 2, 0, "8h 4s 2d ?")
FIELD('I', Size, 19, 3, 0, "? 8b 4h ? 2s ? ? ?")  // These four hold a lane's size in bytes.
FIELD('J', Size, 19, 3, 0, "? 8h 4s ? 2d ? ? ?")
FIELD('K', Size, 16, 4, 0, "? 16b 8h ? 4s ? ? ? 2d ? ? ? ? ? ? ?")
FIELD('L', Size, 16, 4, 0, "? w w ? w ? ? ? x ? ? ? ? ? ? ?")
FIELD('r', Named, 31, 1, 0, "w x")  // Beside a float's size.

// Registers.
FIELD('d', OrZero, 0, 5, 0, "")
FIELD('n', OrZero, 5, 5, 0, "")
FIELD('a', OrZero, 10, 5, 0, "")
FIELD('m', OrZero, 16, 5, 0, "")
FIELD('D', OrStack, 0, 5, 0, "")
FIELD('N', OrStack, 5, 5, 0, "")
FIELD('t', Unsigned, 0, 5, 0, "")
FIELD('u', Unsigned, 5, 5, 0, "")
FIELD('w', Unsigned, 10, 5, 0, "")
FIELD('v', Unsigned, 16, 5, 0, "")

// Arithmetic.
FIELD('i', Unsigned, 10, 12, 0, "")
FIELD('k', Unsigned, 5, 16, 0, "")
FIELD('q', Named, 21, 2, 0, "0 16 32 48")
FIELD('l', Pattern, 10, 13, 0, "")
FIELD('h', BitNumber, 10, 6, 0, "")
FIELD('g', BitNumber, 16, 6, 0, "")
FIELD('s', Named, 22, 2, 0, "lsl lsr asr ?")
FIELD('E', Named, 13, 3, 0, "uxtb uxth uxtw ? sxtb sxth sxtw ?")
FIELD('j', Named, 10, 3, 0, "0 1 2 3 4 ? ? ?")
FIELD('c', Named, 12, 4, 0, "eq ne hs lo mi pl vs vc hi ls ge lt gt le ? ?")

// Distances.
FIELD('e', Named, 0, 4, 0, "eq ne hs lo mi pl vs vc hi ls ge lt gt le ? ?")
FIELD('b', Unsigned, 19, 5, 0, "")
FIELD('x', Distance, 5, 14, 2, "")
FIELD('y', Distance, 5, 19, 2, "")
FIELD('z', Distance, 0, 26, 2, "")
FIELD('P', Signed, 5, 19, 14, "")  // With the next, the distance between two pages.
FIELD('p', Unsigned, 29, 2, 12, "")

// Offsets.
FIELD('0', Unsigned, 10, 12, 0, "")
FIELD('1', Unsigned, 10, 12, 1, "")
FIELD('2', Unsigned, 10, 12, 2, "")
FIELD('3', Unsigned, 10, 12, 3, "")
FIELD('4', Unsigned, 10, 12, 4, "")
FIELD('o', Signed, 12, 9, 0, "")
FIELD('O', Signed, 15, 7, 3, "")
FIELD('Q', Signed, 15, 7, 4, "")
FIELD('S', Named, 12, 1, 0, "0 1")  // Whether an index is scaled.
FIELD('T', Named, 12, 1, 0, "0 2")
FIELD('U', Named, 12, 1, 0, "0 3")
FIELD('V', Named, 12, 1, 0, "0 4")

// Vectors: shifts, then the numbers of lanes.
FIELD('5', Unsigned, 16, 3, 0, "")
FIELD('6', Unsigned, 16, 4, 0, "")
FIELD('7', Unsigned, 16, 5, 0, "")
FIELD('8', Unsigned, 16, 6, 0, "")
FIELD('!', Negated, 16, 3, 0, "")
FIELD('@', Negated, 16, 4, 0, "")
FIELD('$', Negated, 16, 5, 0, "")
FIELD('^', Negated, 16, 6, 0, "")
FIELD('(', Unsigned, 17, 4, 0, "")
FIELD(')', Unsigned, 18, 3, 0, "")
FIELD('<', Unsigned, 19, 2, 0, "")
FIELD('>', Unsigned, 20, 1, 0, "")
FIELD('+', Unsigned, 11, 4, 0, "")
FIELD('*', Unsigned, 12, 3, 0, "")
FIELD('/', Unsigned, 13, 2, 0, "")
FIELD('=', Unsigned, 14, 1, 0, "")
