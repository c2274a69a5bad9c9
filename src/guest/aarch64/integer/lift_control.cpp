// Branches, exceptions, barriers and the system registers.
#include <ctime>

#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {
namespace {

u64 read_time(void*, u64, u64, u64, u64) {
    static_assert(counter_frequency == 1'000'000'000);
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * counter_frequency + now.tv_nsec;
}
constexpr ir::Helper time_helper{"read_time", read_time, ir::Helper::Reach::PlainState};

}  // namespace

using ir::Value;

void Lifter::stop_at(StopReason reason) {
    flow_.kind = Flow::Kind::StopAt;
    flow_.reason = reason;
}

// This instruction is complete, so the stop belongs to the next.
void Lifter::stop_after_if(Value condition, StopReason reason) {
    ir_.set_origin(next_pc());
    ir_.stop_if(condition, reason);
}

void Lifter::go_to(Flow::Kind kind, Value target) {
    flow_.kind = kind;
    flow_.value = target;
}

void Lifter::call(Value target) {
    set_general(link_register, ir_.address(next_pc()));
    go_to(Flow::Kind::Call, target);
}

void Lifter::branch_if(Value condition) {
    go_to(Flow::Kind::Branch, condition);
    flow_.target = pc_ + imm();
}

Value Lifter::tested_bit() {
    if (amount() % 32 == 31) return ir_.compare(Condition::Less, rd(), 0, amount() == 31 ? Type::I32 : Type::I64);
    return ir_.compare(Condition::AnyBits, rd(), u64{1} << amount());
}

void Lifter::system_call() {
    clear_exclusive();
    flow_.kind = Flow::Kind::StopAfter;
    flow_.reason = StopReason::SystemCall;
}

void Lifter::order_accesses() {
    using namespace ir::fence_order;
    constexpr std::array orders{all, load_load | load_store, store_store, all};
    ir_.fence(orders[imm() % 4]);
}

// Programs invalidate line by line and then wait for all, so only the wait looks for changed code.
void Lifter::invalidate_code() {
    touch_line();
    ir_.store_state(Type::I64, 1, offsetof(State, has_invalidated_code), 1);
}

void Lifter::complete_maintenance() {
    order_accesses();
    synchronize_context();
}

void Lifter::synchronize_context() {
    const Value is_due = ir_.load_state(Type::I64, 1, offsetof(State, has_invalidated_code));
    ir_.store_state(Type::I64, 1, offsetof(State, has_invalidated_code), 0);
    stop_after_if(is_due, StopReason::InstructionFence);
}

void Lifter::write_nzcv() { flags_.set_bits(ir_.shr(rd(), nzcv::shift, Type::I32)); }

void Lifter::write_fpcr() {
    const Value value = ir_.bit_and(rd(), fpcr::writable);
    set_field(offsetof(State, fpcr), value);
    const Value rounding = ir_.bit_and(ir_.neg(ir_.shr(value, fpcr::rounding_shift)), float_control::rounding_mask);
    const Value flushing = ir_.select(ir_.compare(Condition::AnyBits, value, fpcr::flush), fpcr::flushing, 0);
    ir_.emit(Op::set_float_control, Type::I64, {ir_.bit_or(ir_.bit_or(rounding, flushing), traps_of(float_mode()))});
    const auto differs = [&](u32 bits, bool had_any) {
        return ir_.compare(had_any ? Condition::NoBits : Condition::AnyBits, value, bits);
    };
    const bool had_default_nan = float_mode() == FloatMode::DefaultNan;
    Value changes_mode = differs(fpcr::default_nan, had_default_nan);
    if (!had_default_nan)
        changes_mode = ir_.bit_or(changes_mode, differs(fpcr::changes_formats, !has_usual_formats(float_mode())));
    stop_after_if(changes_mode, StopReason::Redispatch);
}

void Lifter::read_fpsr() {
    const Value raised = ir_.emit(Op::float_flags, Type::I64);
    const Value flags = ir_.bit_or(raised, field(offsetof(State, float_flags)));
    const Value saturation = ir_.get(slot::saturation);
    Value value = ir_.shl(ir_.vector(Op::vtest, Lane::I64, {saturation, saturation}), fpsr::saturation_position);
    for (size_t i = 0; i < fpsr::positions.size(); ++i) {
        value = ir_.bit_or(value, ir_.shl(ir_.bit_and(ir_.shr(flags, i), 1), fpsr::positions[i]));
    }
    set_rd(value);
}

void Lifter::write_fpsr() {
    const auto bit = [&](unsigned position) { return ir_.bit_and(ir_.shr(rd(), position), 1); };
    Value flags = ir_.constant(0);
    for (size_t i = 0; i < fpsr::positions.size(); ++i) flags = ir_.bit_or(flags, ir_.shl(bit(fpsr::positions[i]), i));
    set_field(offsetof(State, float_flags), flags);
    ir_.emit(Op::set_float_flags, Type::I64, {flags});
    ir_.set(slot::saturation, from_integer(bit(fpsr::saturation_position)));
}

void Lifter::read_counter() { set_rd(ir_.call_helper(time_helper)); }

void Lifter::read_constant_register() {
    const std::optional<u64> value = constant_register(model_, imm());
    if (!value) return refuse();
    set_rd(*value);
}

}  // namespace transom::guest::aarch64
