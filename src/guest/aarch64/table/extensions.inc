// What is beyond ARMv8.0, but for half precision, whose rows are beside those of the other precisions.
// clang-format off

#define FEATURE Crc32
INSTRUCTION("crc32%w %Wd, %Wn, %Zm", "q 0011010110 rm 010 0 size rn rd", is_wide() == (size() == 3), checksum())
INSTRUCTION("crc32c%w %Wd, %Wn, %Zm", "q 0011010110 rm 010 1 size rn rd", is_wide() == (size() == 3), set_rd(ir_.emit(Op::crc32c, Type::I64, {ir_.zero_extend(rn(), 32), rm()}, lane_bits())))
#undef FEATURE

#define FEATURE Aes
INSTRUCTION("aese %Vd, %Vn", "q=1 01001110 00 10100 00100 10 rn rd", true, set_vd(aes_round(AesStep::EncryptLast)))
INSTRUCTION("aesd %Vd, %Vn", "q=1 01001110 00 10100 00101 10 rn rd", true, set_vd(aes_round(AesStep::DecryptLast)))
INSTRUCTION("aesmc %Vd, %Vn", "q=1 01001110 00 10100 00110 10 rn rd", true, set_vd(mixed_columns()))
INSTRUCTION("aesimc %Vd, %Vn", "q=1 01001110 00 10100 00111 10 rn rd", true, set_vd(unmixed_columns()))
#undef FEATURE
#define FEATURE Pmull
INSTRUCTION("pmull%2 %Ld, %Vn, %Vm", "size=3 0 q 0 01110 11 1 rm 1110 00 rn rd", true, set_long(carryless_product()))
#undef FEATURE

#define SHA(syntax, opcode, meaning) INSTRUCTION(syntax ", %Vm", "q=1 size=2 01011110 000 rm 0 " opcode " 00 rn rd", true, set_vd(meaning))
#define FEATURE Sha1
SHA("sha1c %Qd, %Fn", "000", sha1_rounds(ShaStep::Sha1Rounds0, 0x5a827999))
SHA("sha1p %Qd, %Fn", "001", sha1_rounds(ShaStep::Sha1Rounds20, 0x6ed9eba1))
SHA("sha1m %Qd, %Fn", "010", sha1_rounds(ShaStep::Sha1Rounds40, 0x8f1bbcdc))
SHA("sha1su0 %Vd, %Vn", "011", sha1_start_words())
INSTRUCTION("sha1h %Fd, %Fn", "s=1 size=2 01011110 00 10100 00000 10 rn rd", true, set_vd(rotated_words(vn(), 30)))
INSTRUCTION("sha1su1 %Vd, %Vn", "q=1 size=2 01011110 00 10100 00001 10 rn rd", true, set_vd(sha1_finish_words()))
#undef FEATURE
#define FEATURE Sha2
SHA("sha256h %Qd, %Qn", "100", sha256_rounds(vd(), vn(), 0))
SHA("sha256h2 %Qd, %Qn", "101", sha256_rounds(vn(), vd(), 1))
SHA("sha256su1 %Vd, %Vn", "110", sha256_finish_words())
INSTRUCTION("sha256su0 %Vd, %Vn", "q=1 size=2 01011110 00 10100 00010 10 rn rd", true, set_vd(sha(ShaStep::Sha256StartWords, {vd(), vn()})))
#undef FEATURE
#undef SHA

#define FEATURE Atomics
#define ATOMIC(name, opcode, kind, operand) \
    INSTRUCTION(#name "%o%z %Zm, %Zd, [%Pn]", "size 111000 opt[1:0] 1 rm " opcode " 00 rn rd", true, atomic(AtomicKind::kind, operand))
ATOMIC(ldadd, "0000", Add, rm())
ATOMIC(ldclr, "0001", And, ir_.bit_not(rm()))
ATOMIC(ldeor, "0010", Xor, rm())
ATOMIC(ldset, "0011", Or, rm())
ATOMIC(ldsmax, "0100", MaxSigned, rm())
ATOMIC(ldsmin, "0101", MinSigned, rm())
ATOMIC(ldumax, "0110", MaxUnsigned, rm())
ATOMIC(ldumin, "0111", MinUnsigned, rm())
ATOMIC(swp, "1000", Swap, rm())
#undef ATOMIC
INSTRUCTION("cas%o%z %Zm, %Zd, [%Pn]", "size 001000 1 opt[1] 1 rm opt[0] 11111 rn rd", true, compare_and_swap())
INSTRUCTION("casp%o %Um, %Ud, [%Pn]", "size=2 0 size[0] 001000 0 opt[1] 1 rm opt[0] 11111 rn rd", has_even_registers(), compare_and_swap_pair())
// Limited ordering comes with the same version. With no regions set up, it is ordinary ordering.
INSTRUCTION("stllr%z %Zd, [%Pn]", "size 001000 100 xxxxx 0 xxxxx rn rd", true, store_release())
INSTRUCTION("ldlar%z %Zd, [%Pn]", "size 001000 110 xxxxx 0 xxxxx rn rd", true, load_acquire())
#undef FEATURE

#define FEATURE Rcpc
INSTRUCTION("ldapr%z %Zd, [%Pn]", "size 111000 101 11111 1100 00 rn rd", true, load_weakly_acquiring())
#undef FEATURE
#define FEATURE Persistence
INSTRUCTION("dc cvap, %Xn", "1101010100 0 01 011 0111 1100 001 rn", true, touch_line())
#undef FEATURE

#define FEATURE RoundingDoubling
#define ACCUMULATING(name, opcode, element_opcode, op) \
    INSTRUCTION(#name " %Vd, %Vn, %Vm", "0 q 1 s 1110 size 0 rm 1 " opcode " 1 rn rd", has(HS | ScalarHS), set_vd(upper_product(Rounds, op))) \
    INSTRUCTION(#name " %Vd, %Vn, %Em", "0 q 1 s 1111 size opt[0] rm " element_opcode " opt[1] 0 rn rd", \
                has(HS | ScalarHS) && has_element(), set_vd(upper_product(Rounds, op)))
ACCUMULATING(sqrdmlah, "0000", "1101", Op::vadd)
ACCUMULATING(sqrdmlsh, "0001", "1111", Op::vsub)
#undef ACCUMULATING
#undef FEATURE

#define FEATURE DotProduct
INSTRUCTION("%udot %Vd, %Cn, %Cm", "size=2 0 q u 01110 10 0 rm 1 0010 1 rn rd", true, dot_product())
INSTRUCTION("%udot %Vd, %Cn, %Dm", "size=2 0 q u 01111 10 opt[0] rm 1110 opt[1] 0 rn rd", has_element(), dot_product())
#undef FEATURE

#define FEATURE JavaScript
INSTRUCTION("fjcvtzs %Wd, %Fn", "s=1 size=3 0 0011110 01 1 11 110 000000 rn rd", true, convert_for_javascript())
#undef FEATURE

// `amt` counts quarter turns.
#define FEATURE Complex
INSTRUCTION("fcmla %Vd, %Vn, %Vm, #%r", "0 q 1 01110 size 0 rm 110 amt[1:0] 1 rn rd", has(HSD) && is_float(), complex_multiply_add())
INSTRUCTION("fcmla %Vd, %Vn, %Em, #%r", "0 q 1 01111 size opt[0] rm 0 amt[1:0] 1 opt[1] 0 rn rd", has(H | FourS) && has_complex_element() && is_float(), complex_multiply_add())
INSTRUCTION("fcadd %Vd, %Vn, %Vm, #%r", "0 q 1 01110 size 0 rm 111 amt=1 amt[1] 0 1 rn rd", has(HSD) && is_float(), complex_add())
#undef FEATURE

#define FEATURE FlagManipulation
INSTRUCTION("cfinv", "1101010100 0 00 000 0100 0000 000 11111", true, flags_.set_bits(ir_.bit_xor(flags_.bits(), nzcv::carry)))
INSTRUCTION("rmif %Xn, #%a, #%i", "101 11010000 amt[5:0] 00001 rn 0 uimm[3:0]", true, insert_flags(ir_.ror(rn(), amount()), imm()))
INSTRUCTION("setf%b %Wn", "001 11010000 000000 size[0] 0010 rn 0 1101", true, evaluate_into_flags())
#undef FEATURE
#define FEATURE FlagConversion
INSTRUCTION("xaflag", "1101010100 0 00 000 0100 0000 001 11111", true, map_flags(flags_from_external))
INSTRUCTION("axflag", "1101010100 0 00 000 0100 0000 010 11111", true, map_flags(flags_to_external))
#undef FEATURE
