// RFLAGS as a whole, traps, the time stamp, random numbers, and what is left of segments: the few descriptors that
// Linux gives every process. There is no local descriptor table, and no way into 32-bit code.
#include "guest/x86/integer/integer_lifter.h"
#include "guest/x86/topology.h"
#include "support/guest_random.h"
#include "support/system/cycle_counter.h"

namespace transom::guest::x86 {
namespace {

using ir::Helper;
using ir::Value;

constexpr u16 privilege_bits = 3;
constexpr u16 code_32_selector = 0x23;
constexpr u16 processor_selector = 0x7b;  // Its limit is the processor number.
constexpr u32 low_status_flags = rflag::status & 0xff;

u64 processor_number() {
    const Processor processor = current_processor();
    return processor.node << 12 | processor.number;
}

// Gives the access rights as lar does, with the limit above them, or 0 for a segment that user code cannot see.
u64 describe_segment(u16 selector) {
    constexpr u64 no_limit = u64{0xffff'ffff} << 32;
    switch (selector | privilege_bits) {
        case code_32_selector: return no_limit | 0xcf'fb00;
        case user_data_selector: return no_limit | 0xcf'f300;
        case user_code_selector: return no_limit | 0xaf'fb00;
        case processor_selector: return processor_number() << 32 | 0x40'f500;
        default: return 0;
    }
}

constexpr Helper time_helper{"rdtsc", [](void*, u64, u64, u64, u64) { return cycle_counter(); },
                             Helper::Reach::PlainState};
constexpr Helper processor_helper{"processor_number", [](void*, u64, u64, u64, u64) { return processor_number(); },
                                  Helper::Reach::PlainState};
constexpr Helper random_helper{"random_number", [](void*, u64, u64, u64, u64) { return guest_random(); },
                               Helper::Reach::PlainState};
constexpr Helper segment_helper{"describe_segment",
                                [](void*, u64 selector, u64, u64, u64) { return describe_segment(selector); },
                                Helper::Reach::PlainState};

constexpr unsigned selector_offset(Segment segment) {
    return offsetof(State, selectors) + 2 * static_cast<u8>(segment);
}

}  // namespace

Value IntegerLifter::rflags() {
    const Value status = flags.raw();
    return ir.bit_or(ir.bit_or(status, control_flags()), rflag::always_set);
}

// The control flags after loading an image of the operand size.
Value IntegerLifter::merged_control_flags(Value image) {
    return ir.bit_and(size == 2 ? ir.insert_low(control_flags(), image, 16) : image, rflag::control);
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
    flags.set_raw(ir.bit_and(image, rflag::status));
    set_control_flags(merged_control_flags(image));
    core.facts.heading = Heading::Unknown;
    if (core.mode & mode_bit::checked) return core.stop_after(ir::StopReason::Redispatch);
    // This instruction is complete, so the stop belongs to the next.
    ir.set_origin(core.next_pc());
    ir.stop_if(ir.compare(Condition::AnyBits, image, rflag::checks), ir::StopReason::Redispatch);
}

void IntegerLifter::system_call() {
    ir.set(rcx, ir.address(core.next_pc()));
    ir.set(r11, rflags());
    core.stop_after(ir::StopReason::SystemCall);
}

void IntegerLifter::trap(Vector vector) {
    core.stop_after(ir::StopReason::Exception, ir.constant(static_cast<i64>(exception_detail(vector))));
}

void IntegerLifter::interrupt(u8 number) {
    constexpr u32 names_a_gate = 2;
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

Value IntegerLifter::read_selector(const Operand& segment) {
    return ir.load_state(Type::I64, 2, selector_offset(static_cast<Segment>(segment.number)));
}

void IntegerLifter::refuse_selector_if(Value condition, Value selector) {
    const Value error_code = ir.bit_and(selector, 0xffff & ~privilege_bits);
    ir.stop_if(condition, ir::StopReason::Exception,
               ir.bit_or(ir.shl(error_code, 8), exception_detail(Vector::GeneralProtection)));
}

void IntegerLifter::require_selector(Value selector, u16 allowed) {
    refuse_selector_if(ir.compare(Condition::NotEqual, ir.zero_extend(selector, 16), allowed), selector);
}

void IntegerLifter::write_selector(Segment segment, Value selector) {
    if (segment == Segment::Ss) return require_selector(selector, user_data_selector);
    const Value is_unknown = ir.compare(Condition::Equal, ir.call_helper(segment_helper, {selector}), 0);
    const Value is_not_null = ir.compare(Condition::AnyBits, selector, 0xffff & ~privilege_bits);
    refuse_selector_if(ir.bit_and(is_unknown, is_not_null), selector);
    ir.store_state(Type::I64, 2, selector_offset(segment), selector);
    if (segment >= Segment::Fs) ir.store_state(Type::I64, 8, base_offset(segment), 0);
}

void IntegerLifter::write_segment_base(Segment segment) {
    const Value base = core.read_unsigned(first);
    core.raise_if(ir.compare(Condition::NotEqual, ir.sar(ir.shl(base, 16), 16), base), Vector::GeneralProtection);
    ir.store_state(Type::I64, 8, base_offset(segment), base);
}

// To or from a segment, control or debug register.
void IntegerLifter::move_special() {
    if (first.kind == Operand::Kind::Segment)
        return write_selector(static_cast<Segment>(first.number), core.read(second));
    if (second.kind == Operand::Kind::Segment) return core.write(first, read_selector(second));
    refuse();
}

void IntegerLifter::load_far_pointer(Segment segment) {
    const Value offset = core.load(size, core.address());
    write_selector(segment, core.load(2, core.address(size)));
    core.write(first, offset);
}

Value IntegerLifter::far_target() {
    const Value target = core.load(size, core.address());
    require_selector(ir.bit_or(core.load(2, core.address(size)), privilege_bits), user_code_selector);
    return target;
}

void IntegerLifter::far_call() {
    const Value target = far_target();
    const i64 word = size;
    store_stack(-word, size, ir.constant(user_code_selector));
    store_stack(-2 * word, size, ir.address(core.next_pc()));
    adjust_stack(-2 * word);
    transfer(Flow::Kind::Jump, target);
}

void IntegerLifter::far_return() {
    const Value target = load_stack(0, size);
    require_selector(load_stack(size, 2), user_code_selector);
    adjust_stack(2 * size + core.immediate());
    transfer(Flow::Kind::Jump, target);
}

void IntegerLifter::return_from_interrupt() {
    const Value target = load_stack(0, size);
    const Value image = load_stack(2 * size, size);
    const Value stack = load_stack(3 * size, size);
    require_selector(load_stack(size, 2), user_code_selector);
    require_selector(load_stack(4 * size, 2), user_data_selector);
    // A jump cannot change the Mode, so if that must change, the instruction starts again in the new one.
    const Value control = merged_control_flags(image);
    const Value changes = ir.bit_xor(control, control_flags());
    set_control_flags(control);
    core.facts.heading = Heading::Unknown;
    core.restart_if(ir.compare(Condition::AnyBits, changes, rflag::checks));
    flags.set_raw(ir.bit_and(image, rflag::status));
    ir.set(rsp, stack);
    transfer(Flow::Kind::Jump, target);
}

void IntegerLifter::load_descriptor_field(unsigned position) {
    const Value descriptor = ir.call_helper(segment_helper, {core.read(second)});
    const Value is_visible = ir.compare(Condition::NotEqual, descriptor, 0);
    write_if(is_visible, first, ir.zero_extend(ir.shr(descriptor, position), 32));
    set_zero_flag(is_visible);
}

void IntegerLifter::verify_segment(bool for_writing) {
    const Value selector = core.read_unsigned(first);
    set_zero_flag(for_writing ? ir.compare(Condition::Equal, ir.bit_or(selector, privilege_bits), user_data_selector)
                              : ir.compare(Condition::NotEqual, ir.call_helper(segment_helper, {selector}), 0));
}

void IntegerLifter::store_table_register(u64 base) {
    core.store(2, core.address(), 0);
    core.store(8, core.address(2), base);
}

}  // namespace transom::guest::x86
