// The floating-point flags and control word, which MXCSR mirrors. Reading it is slow, and so is a load that changes it,
// but loading what it already holds is quick. ControlBlock::host_float_control has it without the flags.
#include "host/x86_64/selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Op;

namespace {

constexpr u32 mxcsr_flags = 0x3f;
constexpr u8 mxcsr_masks_shift = 7;

Xbyak::Address stored_mxcsr(const Assembler& as) { return dword[CONTROL(as, host_float_state)]; }

// With the flags in eax.
void load_mxcsr(Assembler& as) {
    as.or_(eax, dword[CONTROL(as, host_float_control)]);
    as.mov(stored_mxcsr(as), eax);
    SSE_OR_AVX(as, ldmxcsr, stored_mxcsr(as));
}

}  // namespace

// Overwrites rax.
Xbyak::RegExp Selector::float_table(u32 offset) {
    as_.lea(rax, ptr[as_.at_distance(offset)]);
    as_.relocate_last(codegen::Relocation::Kind::Runtime);
    return rax;
}

void Selector::select_float_state(const ir::Inst& inst) {
    if (inst.op == Op::set_float_flags) return select_set_flags(inst);
    if (inst.op == Op::set_float_control) return select_set_control(inst);
    const Reg64 to = result();
    if (inst.op == Op::float_control) return as_.movzx(to.cvt32(), word[CONTROL(as_, soft_floats.control)]);
    SSE_OR_AVX(as_, stmxcsr, stored_mxcsr(as_));
    as_.mov(to.cvt32(), stored_mxcsr(as_));
    as_.and_(to.cvt32(), mxcsr_flags);
    as_.movzx(to.cvt32(), byte[float_table(tables_.flags_from_host) + to]);
    as_.or_(to.cvt8(), byte[CONTROL(as_, soft_floats.flags)]);
}

void Selector::select_set_flags(const ir::Inst& inst) {
    const Reg64 flags = use(inst.args[0]);
    as_.mov(byte[CONTROL(as_, soft_floats.flags)], flags.cvt8());
    as_.movzx(eax, byte[float_table(tables_.flags_to_host) + flags]);
    load_mxcsr(as_);
}

void Selector::select_set_control(const ir::Inst& inst) {
    const Reg64 wanted = use(inst.args[0]);
    as_.cmp(word[CONTROL(as_, soft_floats.control)], wanted.cvt16());
    // The slow path takes the register apart, and then puts it back together.
    on_rare(Flag::NotEqual, [this, wanted] {
        const Xbyak::Address control = word[CONTROL(as_, soft_floats.control)];
        as_.mov(control, wanted.cvt16());
        SSE_OR_AVX(as_, stmxcsr, stored_mxcsr(as_));
        as_.movzx(wanted.cvt32(), wanted.cvt8());
        as_.mov(wanted.cvt32(), dword[float_table(tables_.control_to_host) + wanted * 4]);
        as_.mov(dword[CONTROL(as_, host_float_control)], wanted.cvt32());
        if (as_.features.can_trap_floats()) {
            as_.movzx(wanted.cvt32(), byte[CONTROL(as_, soft_floats.control) + 1]);
            as_.movzx(eax, byte[float_table(tables_.flags_to_host) + wanted]);
            as_.shl(eax, mxcsr_masks_shift);
            as_.xor_(dword[CONTROL(as_, host_float_control)], eax);
        }
        as_.mov(eax, stored_mxcsr(as_));
        as_.and_(eax, mxcsr_flags);
        load_mxcsr(as_);
        as_.movzx(wanted.cvt32(), control);
    });
}

}  // namespace transom::host::x86_64
