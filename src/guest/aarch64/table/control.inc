// Branches, exceptions and system instructions.
// clang-format off

INSTRUCTION("b %p", "0 00101 imm[27:2]", true, go_to(Flow::Kind::Jump, ir_.address(pc_ + imm())))
INSTRUCTION("bl %p", "1 00101 imm[27:2]", true, call(ir_.address(pc_ + imm())))
INSTRUCTION("b.%c %p", "01010100 imm[20:2] 0 opt[3:0]", true, branch_if(condition()))
INSTRUCTION("cbz %Rd, %p", "q 011010 0 imm[20:2] rd", true, branch_if(ir_.compare(Equal, rd(), 0, type())))
INSTRUCTION("cbnz %Rd, %p", "q 011010 1 imm[20:2] rd", true, branch_if(ir_.compare(NotEqual, rd(), 0, type())))
INSTRUCTION("tbz %Xd, #%a, %p", "amt[5] 011011 0 amt[4:0] imm[15:2] rd", true, branch_if(ir_.bit_xor(tested_bit(), 1)))
INSTRUCTION("tbnz %Xd, #%a, %p", "amt[5] 011011 1 amt[4:0] imm[15:2] rd", true, branch_if(tested_bit()))
INSTRUCTION("br %Xn", "1101011 0000 11111 000000 rn 00000", true, go_to(Flow::Kind::Jump, rn()))
INSTRUCTION("blr %Xn", "1101011 0001 11111 000000 rn 00000", true, call(rn()))
INSTRUCTION("ret %Xn", "1101011 0010 11111 000000 rn 00000", true, go_to(Flow::Kind::Return, rn()))

INSTRUCTION("svc #%i", "11010100 000 uimm[15:0] 000 01", true, system_call())
INSTRUCTION("brk #%i", "11010100 001 uimm[15:0] 000 00", true, stop_at(StopReason::Breakpoint))
INSTRUCTION("udf #%i", "0000000000000000 uimm[15:0]", true, refuse())

// These are for kernels, hypervisors and debug probes.
INSTRUCTION("hvc #%i", "11010100 000 uimm[15:0] 000 10", true, refuse())
INSTRUCTION("smc #%i", "11010100 000 uimm[15:0] 000 11", true, refuse())
INSTRUCTION("hlt #%i", "11010100 010 uimm[15:0] 000 00", true, refuse())
INSTRUCTION("dcps%a #%i", "11010100 101 uimm[15:0] 000 !amt[1:0]", true, refuse())
INSTRUCTION("eret", "1101011 0100 11111 000000 11111 00000", true, refuse())
INSTRUCTION("drps", "1101011 0101 11111 000000 11111 00000", true, refuse())

// Pointer authentication and branch targets are among the hints.
INSTRUCTION("hint #%i", "1101010100 0 00 011 0010 uimm[6:0] 11111", true, do_nothing())
INSTRUCTION("clrex #%i", "1101010100 0 00 011 0011 uimm[3:0] 010 11111", true, clear_exclusive())
INSTRUCTION("dsb #%i", "1101010100 0 00 011 0011 uimm[3:0] 100 11111", true, complete_maintenance())
INSTRUCTION("dmb #%i", "1101010100 0 00 011 0011 uimm[3:0] 101 11111", true, order_accesses())
INSTRUCTION("isb #%i", "1101010100 0 00 011 0011 uimm[3:0] 110 11111", true, synchronize_context())

INSTRUCTION("dc zva, %Xn", "1101010100 0 01 011 0111 0100 001 rn", true, zero_block())
INSTRUCTION("dc cvac, %Xn", "1101010100 0 01 011 0111 1010 001 rn", true, touch_line())
INSTRUCTION("dc cvau, %Xn", "1101010100 0 01 011 0111 1011 001 rn", true, touch_line())
INSTRUCTION("dc civac, %Xn", "1101010100 0 01 011 0111 1110 001 rn", true, touch_line())
INSTRUCTION("ic ivau, %Xn", "1101010100 0 01 011 0111 0101 001 rn", true, invalidate_code())

INSTRUCTION("mrs %Xd, nzcv", "1101010100 1 11 011 0100 0010 000 rd", true, set_rd(ir_.shl(flags_.bits(), nzcv::shift)))
INSTRUCTION("msr nzcv, %Xd", "1101010100 0 11 011 0100 0010 000 rd", true, write_nzcv())
INSTRUCTION("mrs %Xd, fpcr", "1101010100 1 11 011 0100 0100 000 rd", true, set_rd(field(offsetof(State, fpcr))))
INSTRUCTION("msr fpcr, %Xd", "1101010100 0 11 011 0100 0100 000 rd", true, write_fpcr())
INSTRUCTION("mrs %Xd, fpsr", "1101010100 1 11 011 0100 0100 001 rd", true, read_fpsr())
INSTRUCTION("msr fpsr, %Xd", "1101010100 0 11 011 0100 0100 001 rd", true, write_fpsr())
INSTRUCTION("mrs %Xd, tpidr_el0", "1101010100 1 11 011 1101 0000 010 rd", true, set_rd(field(offsetof(State, thread_pointer))))
INSTRUCTION("msr tpidr_el0, %Xd", "1101010100 0 11 011 1101 0000 010 rd", true, set_field(offsetof(State, thread_pointer), rd()))
INSTRUCTION("mrs %Xd, cntvct_el0", "1101010100 1 11 011 1110 0000 010 rd", true, read_counter())
INSTRUCTION("mrs %Xd, %y", "1101010100 1 uimm[15:0] rd", true, read_constant_register())
INSTRUCTION("msr %y, %Xd", "1101010100 0 uimm[15:0] rd", true, refuse())
