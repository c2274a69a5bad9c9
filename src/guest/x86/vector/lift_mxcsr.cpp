// MXCSR is the word saved in the state, ORed with the flags that operations have raised since. While it unmasks any
// exception, code is lifted in a mode of its own, in which each operation may trap.
#include "guest/x86/vector/mxcsr.h"
#include "guest/x86/vector/vector_lifter.h"

namespace transom::guest::x86 {
namespace {

using ir::Condition;
using ir::Type;
using ir::Value;

// Sixteen answers of four bits make one constant.
template <typename Answer>
Value look_up(ir::Builder& ir, Value nibble, Answer answer) {
    u64 table = 0;
    for (unsigned n = 0; n < 16; ++n) table |= u64{answer(n)} << (4 * n);
    return ir.bit_and(ir.shr(table, ir.shl(nibble, 2)), 15);
}

// As float_control_of().
Value control_of(ir::Builder& ir, Value value, bool has_unmasked) {
    constexpr unsigned rounding_shift = mxcsr::rounding_shift;
    Value control = look_up(ir, ir.shr(value, rounding_shift),
                            [](u32 n) { return float_control_of(n << rounding_shift | mxcsr::masks); });
    const auto add_if = [&](Condition condition, u32 bit, u16 setting) {
        control = ir.bit_or(control, ir.mul(ir.compare(condition, value, bit), setting));
    };
    add_if(Condition::AnyBits, mxcsr::denormals_are_zero, float_control::denormals_are_zero);
    if (!has_unmasked) return control;
    add_if(Condition::NoBits, mxcsr::underflow_mask, float_control::flush_to_zero);
    for (unsigned bit = 0; bit < mxcsr::flags.size(); ++bit) {
        add_if(Condition::NoBits, 1 << (mxcsr::masks_shift + bit), mxcsr::flags[bit] << float_control::traps_shift);
    }
    return control;
}

}  // namespace

Value VectorLifter::saved_mxcsr() { return ir_.load_state(Type::I64, 4, offsetof(State, mxcsr)); }

// As mxcsr_flags_of().
Value VectorLifter::raised_flags() {
    static_assert(mxcsr_flags_of(0x10) == 1 && mxcsr_flags_of(0x20) == 2);
    const Value flags = ir_.emit(Op::float_flags, Type::I64);
    const Value upper = look_up(ir_, flags, [](u8 n) { return mxcsr_flags_of(n) >> 2; });
    return ir_.bit_or(ir_.shl(upper, 2), ir_.shr(flags, 4));
}

void VectorLifter::store_mxcsr() { lifter_.write(operand(0), ir_.bit_or(saved_mxcsr(), raised_flags())); }

void VectorLifter::load_mxcsr() {
    const Value value = lifter_.read(operand(0));
    lifter_.raise_if(ir_.compare(Condition::AnyBits, value, ~mxcsr::writable, Type::I32), Vector::GeneralProtection);
    ir_.store_state(Type::I64, 4, offsetof(State, mxcsr), value);
    ir_.emit(Op::set_float_flags, Type::I64, {0});
    // If the mode has changed, the instruction runs again in the new one, which does no harm.
    const bool has_unmasked = has_unmasked_exceptions();
    const Condition changes = has_unmasked ? Condition::NoBits : Condition::AnyBits;
    ir_.stop_if(ir_.compare(changes, ir_.bit_not(value), mxcsr::masks), ir::StopReason::Redispatch);
    ir_.emit(Op::set_float_control, Type::I64, {control_of(ir_, value, has_unmasked)});
}

bool VectorLifter::has_unmasked_exceptions() const { return lifter_.mode & mode_bit::simd_exceptions; }

}  // namespace transom::guest::x86
