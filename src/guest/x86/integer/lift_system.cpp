// RFLAGS as a whole, system calls, traps, the time stamp and random numbers.
#include "guest/x86/integer/integer_lifter.h"
#include "guest/x86/segments.h"
#include "support/guest_random.h"
#include "support/host/instructions.h"

namespace transom::guest::x86 {
namespace {

using ir::Helper;
using ir::Value;

constexpr u32 low_status_flags = rflag::status & 0xff;

constexpr Helper time_helper{"rdtsc", [](void*, u64, u64, u64, u64) { return cycle_counter(); },
                             Helper::Reach::PlainState};
constexpr Helper processor_helper{
    "processor_number", [](void*, u64, u64, u64, u64) -> u64 { return processor_number(); }, Helper::Reach::PlainState};
constexpr Helper random_helper{"random_number", [](void*, u64, u64, u64, u64) { return guest_random(); },
                               Helper::Reach::PlainState};

}  // namespace

Value IntegerLifter::rflags() {
    const Value status = flags.raw();
    return ir.bit_or(ir.bit_or(status, control_flags()), rflag::always_set);
}

// From an image of the operand size.
void IntegerLifter::set_rflags(Value image) {
    flags.set_raw(ir.bit_and(image, rflag::status));
    set_control_flags(ir.bit_and(size == 2 ? ir.insert_low(control_flags(), image, 16) : image, rflag::control));
    core.facts.heading = Heading::Unknown;
}

void IntegerLifter::set_direction(bool backwards) {
    const Heading heading = backwards ? Heading::Backward : Heading::Forward;
    if (core.facts.heading == heading) return;
    core.facts.heading = heading;
    const Value before = control_flags();
    set_control_flags(backwards ? ir.bit_or(before, rflag::direction) : ir.bit_and(before, ~rflag::direction));
}

void IntegerLifter::load_flags() {
    core.write({Operand::Kind::HighByte, rax, 1}, ir.bit_or(flags.raw(), rflag::always_set));
}

void IntegerLifter::store_flags() {
    const Value overflow = ir.mul(flags.condition(ConditionCode::O), rflag::overflow);
    flags.set_raw(ir.bit_or(overflow, ir.bit_and(ir.shr(ir.get(rax), 8), low_status_flags)));
}

void IntegerLifter::set_zero_flag(Value is_set) {
    const Value others = ir.bit_and(flags.raw(), ~rflag::zero);
    flags.set_raw(ir.bit_or(others, ir.mul(is_set, rflag::zero)));
}

void IntegerLifter::pop_flags() {
    const Value image = load_stack(0, size);
    adjust_stack(size);
    set_rflags(image);
    if (core.mode & mode_bit::checked) return core.stop_after(ir::StopReason::Redispatch);
    // This instruction is complete, so the stop belongs to the next.
    ir.set_origin(core.next_pc());
    ir.stop_if(ir.compare(Condition::AnyBits, image, rflag::checks), ir::StopReason::Redispatch);
}

void IntegerLifter::enter_kernel(bool by_gate) {
    ir.store_state(Type::I64, 1, offsetof(State, came_by_gate), by_gate);
    core.stop_after(ir::StopReason::SystemCall);
}

void IntegerLifter::system_call() {
    if (!core.is_64_bit()) return core.reject();
    ir.set(rcx, ir.address(core.next_pc()));
    ir.set(r11, rflags());
    enter_kernel(false);
}

void IntegerLifter::trap(Vector vector) {
    core.stop_after(ir::StopReason::Exception, ir.constant(static_cast<i64>(exception_detail(vector))));
}

void IntegerLifter::interrupt(u8 number) {
    constexpr u32 names_a_gate = 2, gate_of_linux = 0x80;
    if (number == gate_of_linux) return enter_kernel(true);
    const auto vector = static_cast<Vector>(number);
    if (vector == Vector::Breakpoint || vector == Vector::Overflow) return trap(vector);
    core.raise(Vector::GeneralProtection, number << 3 | names_a_gate);
}

void IntegerLifter::read_time_stamp() {
    const Value time = ir.call_helper(time_helper);
    core.write_gpr(rax, 4, time);
    core.write_gpr(rdx, 4, ir.shr(time, 32));
}

void IntegerLifter::read_time_stamp_and_processor() {
    ir.set(rcx, ir.call_helper(processor_helper));
    read_time_stamp();
}

void IntegerLifter::read_processor_number() { ir.set(first.number, ir.call_helper(processor_helper)); }

// The carry flag reports success, and the others are cleared.
void IntegerLifter::read_random() {
    const Value number = ir.call_helper(random_helper);
    core.write(first, number);
    flags.set_raw(ir.compare(Condition::NotEqual, number, 0));
}

}  // namespace transom::guest::x86
