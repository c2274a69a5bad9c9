// Arithmetic on the general registers. q chooses 64 bits.
// clang-format off

INSTRUCTION("adr %Xd, %p", "0 imm[1:0] 10000 imm[20:2] rd", true, set_rd(ir_.address(pc_ + imm())))
INSTRUCTION("adrp %Xd, %g", "1 imm[1:0] 10000 imm[20:2] rd", true, page_address())
INSTRUCTION("movn %Rd, #%i, lsl #%a", "q 00 100101 amt[5:4] uimm[15:0] rd", fits_width(), move_wide(~shifted_immediate()))
INSTRUCTION("movz %Rd, #%i, lsl #%a", "q 10 100101 amt[5:4] uimm[15:0] rd", fits_width(), move_wide(shifted_immediate()))
INSTRUCTION("movk %Rd, #%i, lsl #%a", "q 11 100101 amt[5:4] uimm[15:0] rd", fits_width(), move_keeping())

#define ADD_SUBTRACT(name, bits, rd, op, flags) \
    INSTRUCTION(#name " " rd ", %Sn, #%i, lsl #%a", "q " bits " 100010 amt[0] uimm[11:0] rn rd", shifts_by_twelve(), \
                add_or_subtract(op, flags, rn_or_sp(), ir_.constant(shifted_immediate()), MayBeSp)) \
    INSTRUCTION(#name " %Rd, %Rn, %Rm, %s", "q " bits " 01011 opt[1:0] 0 rm amt[5:0] rn rd", fits_width() && option() != 3, \
                add_or_subtract(op, flags, rn(), shifted_rm(), NeverSp)) \
    INSTRUCTION(#name " " rd ", %Sn, %e", "q " bits " 01011 001 rm opt[2:0] amt[2:0] rn rd", amount() <= 4, \
                add_or_subtract(op, flags, rn_or_sp(), ir_.shl(extended_rm(), amount(), type()), MayBeSp))
ADD_SUBTRACT(add, "00", "%Sd", Op::add, KeepFlags)
ADD_SUBTRACT(adds, "01", "%Rd", Op::add, SetFlags)
ADD_SUBTRACT(sub, "10", "%Sd", Op::sub, KeepFlags)
ADD_SUBTRACT(subs, "11", "%Rd", Op::sub, SetFlags)
#undef ADD_SUBTRACT
INSTRUCTION("adc %Rd, %Rn, %Rm", "q 00 11010000 rm 000000 rn rd", true, with_carry(Op::add, KeepFlags))
INSTRUCTION("adcs %Rd, %Rn, %Rm", "q 01 11010000 rm 000000 rn rd", true, with_carry(Op::add, SetFlags))
INSTRUCTION("sbc %Rd, %Rn, %Rm", "q 10 11010000 rm 000000 rn rd", true, with_carry(Op::sub, KeepFlags))
INSTRUCTION("sbcs %Rd, %Rn, %Rm", "q 11 11010000 rm 000000 rn rd", true, with_carry(Op::sub, SetFlags))

#define LOGIC(name, inverting_name, bits, rd, op, flags) \
    INSTRUCTION(#name " " rd ", %Rn, #%m", "q " bits " 100100 uimm[12:0] rn rd", has_bit_mask(), \
                logic(op, flags, ir_.constant(bit_mask()), MayBeSp)) \
    INSTRUCTION(#name " %Rd, %Rn, %Rm, %s", "q " bits " 01010 opt[1:0] 0 rm amt[5:0] rn rd", fits_width(), \
                logic(op, flags, shifted_rm(), NeverSp)) \
    INSTRUCTION(#inverting_name " %Rd, %Rn, %Rm, %s", "q " bits " 01010 opt[1:0] 1 rm amt[5:0] rn rd", fits_width(), \
                inverting_logic(op, flags))
LOGIC(and, bic, "00", "%Sd", Op::bit_and, KeepFlags)
LOGIC(orr, orn, "01", "%Sd", Op::bit_or, KeepFlags)
LOGIC(eor, eon, "10", "%Sd", Op::bit_xor, KeepFlags)
LOGIC(ands, bics, "11", "%Rd", Op::bit_and, SetFlags)
#undef LOGIC

INSTRUCTION("sbfm %Rd, %Rn, #%a, #%i", "q 00 100110 opt[0] amt[5:0] uimm[5:0] rn rd", is_bit_field(), signed_field())
INSTRUCTION("bfm %Rd, %Rn, #%a, #%i", "q 01 100110 opt[0] amt[5:0] uimm[5:0] rn rd", is_bit_field(), insert_field())
INSTRUCTION("ubfm %Rd, %Rn, #%a, #%i", "q 10 100110 opt[0] amt[5:0] uimm[5:0] rn rd", is_bit_field(), set_rd(moved_field(rn())))
INSTRUCTION("extr %Rd, %Rn, %Rm, #%a", "q 00 100111 opt[0] 0 rm amt[5:0] rn rd", is_bit_field(), extract_from_pair())

INSTRUCTION("ccmn %Rn, %Rm, #%a, %c", "q 0 111010010 rm opt[3:0] 00 rn 0 amt[3:0]", true, compare_if(Op::add, rm()))
INSTRUCTION("ccmp %Rn, %Rm, #%a, %c", "q 1 111010010 rm opt[3:0] 00 rn 0 amt[3:0]", true, compare_if(Op::sub, rm()))
INSTRUCTION("ccmn %Rn, #%i, #%a, %c", "q 0 111010010 uimm[4:0] opt[3:0] 10 rn 0 amt[3:0]", true, compare_if(Op::add, ir_.constant(imm())))
INSTRUCTION("ccmp %Rn, #%i, #%a, %c", "q 1 111010010 uimm[4:0] opt[3:0] 10 rn 0 amt[3:0]", true, compare_if(Op::sub, ir_.constant(imm())))
INSTRUCTION("csel %Rd, %Rn, %Rm, %c", "q 0 011010100 rm opt[3:0] 00 rn rd", true, rn_if_else(rm()))
INSTRUCTION("csinc %Rd, %Rn, %Rm, %c", "q 0 011010100 rm opt[3:0] 01 rn rd", true, rn_if_else_increment())
INSTRUCTION("csinv %Rd, %Rn, %Rm, %c", "q 1 011010100 rm opt[3:0] 00 rn rd", true, rn_if_else(ir_.bit_not(rm(), type())))
INSTRUCTION("csneg %Rd, %Rn, %Rm, %c", "q 1 011010100 rm opt[3:0] 01 rn rd", true, rn_if_else(ir_.neg(rm(), type())))

INSTRUCTION("madd %Rd, %Rn, %Rm, %Ra", "q 0011011 000 rm 0 ra rn rd", true, accumulate_product(Op::add, rn(), rm()))
INSTRUCTION("msub %Rd, %Rn, %Rm, %Ra", "q 0011011 000 rm 1 ra rn rd", true, accumulate_product(Op::sub, rn(), rm()))
INSTRUCTION("%umaddl %Xd, %Wn, %Wm, %Xa", "q=1 10011011 u 01 rm 0 ra rn rd", true, accumulate_product(Op::add, word(rn()), word(rm())))
INSTRUCTION("%umsubl %Xd, %Wn, %Wm, %Xa", "q=1 10011011 u 01 rm 1 ra rn rd", true, accumulate_product(Op::sub, word(rn()), word(rm())))
INSTRUCTION("smulh %Xd, %Xn, %Xm", "q=1 10011011 010 rm 0 xxxxx rn rd", true, binary(Op::mul_high_signed))
INSTRUCTION("umulh %Xd, %Xn, %Xm", "q=1 10011011 110 rm 0 xxxxx rn rd", true, binary(Op::mul_high_unsigned))
INSTRUCTION("udiv %Rd, %Rn, %Rm", "q 0011010110 rm 000010 rn rd", true, divide(Op::div_unsigned))
INSTRUCTION("sdiv %Rd, %Rn, %Rm", "q 0011010110 rm 000011 rn rd", true, divide(Op::div_signed))
INSTRUCTION("lslv %Rd, %Rn, %Rm", "q 0011010110 rm 001000 rn rd", true, binary(Op::shl))
INSTRUCTION("lsrv %Rd, %Rn, %Rm", "q 0011010110 rm 001001 rn rd", true, binary(Op::shr))
INSTRUCTION("asrv %Rd, %Rn, %Rm", "q 0011010110 rm 001010 rn rd", true, binary(Op::sar))
INSTRUCTION("rorv %Rd, %Rn, %Rm", "q 0011010110 rm 001011 rn rd", true, binary(Op::ror))

INSTRUCTION("rbit %Rd, %Rn", "q 1011010110 00000 000000 rn rd", true, reverse_bits())
INSTRUCTION("rev16 %Rd, %Rn", "q 1011010110 00000 000001 rn rd", true, swap_bytes_in_halfwords())
INSTRUCTION("rev %Wd, %Wn", "0 1011010110 00000 000010 rn rd", true, set_rd(ir_.byte_swap(rn(), Type::I32)))
INSTRUCTION("rev32 %Xd, %Xn", "1 1011010110 00000 000010 rn rd", true, set_rd(ir_.ror(ir_.byte_swap(rn()), 32)))
INSTRUCTION("rev %Xd, %Xn", "1 1011010110 00000 000011 rn rd", true, set_rd(ir_.byte_swap(rn())))
INSTRUCTION("clz %Rd, %Rn", "q 1011010110 00000 000100 rn rd", true, set_rd(ir_.leading_zeros(rn(), type())))
INSTRUCTION("cls %Rd, %Rn", "q 1011010110 00000 000101 rn rd", true, count_sign_bits())
