// Segment registers, far transfers, and the instructions that ask about descriptors.
#include "guest/x86/integer/integer_lifter.h"
#include "guest/x86/segments.h"

namespace transom::guest::x86 {
namespace {

using ir::Helper;
using ir::Value;

State& state_of(void* opaque) { return *static_cast<State*>(opaque); }

// Above the 32 bits that lar or lsl gives.
constexpr u64 is_visible = u64{1} << 32, is_readable = u64{1} << 33, is_writable = u64{1} << 34;

u64 describe(void* state, u64 selector, u64 wants_limit, u64, u64) {
    const Descriptor descriptor = descriptor_of(state_of(state), selector);
    const u64 field = wants_limit ? descriptor.limit() : std::bit_cast<u64>(descriptor) >> 32 & 0xff'ff00;
    return field | (descriptor.is_memory ? is_visible : 0) | (descriptor.is_readable() ? is_readable : 0) |
           (descriptor.is_writable() ? is_writable : 0);
}

u64 load_data(void* state, u64 segment, u64 selector, u64, u64) {
    return load_data_segment(state_of(state), static_cast<Segment>(segment), selector);
}

// A return would lead to a more privileged level unless its selector names the present one.
u64 check_code(void* state, u64 selector, u64 offset, u64 returns, u64) {
    if (returns && (selector & privilege_bits) != privilege_bits)
        return exception_detail(Vector::GeneralProtection, selector & 0xffff & ~privilege_bits);
    return check_code_segment(state_of(state), selector, offset);
}

u64 enter_code(void* state, u64 selector, u64 offset, u64, u64) {
    return enter_code_segment(state_of(state), selector, offset);
}

constexpr Helper describe_helper{"describe_segment", describe, Helper::Reach::PlainState};
constexpr Helper load_data_helper{"load_data_segment", load_data, Helper::Reach::PlainState};
constexpr Helper check_code_helper{"check_code_segment", check_code, Helper::Reach::PlainState};
constexpr Helper enter_code_helper{"enter_code_segment", enter_code, Helper::Reach::Slots};

Segment segment_of(const Operand& operand) { return static_cast<Segment>(operand.number); }

}  // namespace

Value IntegerLifter::read_selector(Segment segment) {
    return core.segment_field(segment, offsetof(SegmentRegister, selector), sizeof(u16));
}

void IntegerLifter::raise_any(Value detail) { ir.stop_if(detail, ir::StopReason::Exception, detail); }

void IntegerLifter::write_selector(Segment segment, Value selector) {
    raise_any(ir.call_helper(load_data_helper, {static_cast<u8>(segment), selector}));
    core.has_loaded_segment = true;
}

void IntegerLifter::write_segment_base(Segment segment) {
    const Value base = core.read_unsigned(first);
    core.raise_if(ir.compare(Condition::NotEqual, ir.sar(ir.shl(base, 16), 16), base), Vector::GeneralProtection);
    ir.store_state(Type::I64, 8, segment_offset(segment) + offsetof(SegmentRegister, base), base);
}

// To or from a segment, control or debug register.
void IntegerLifter::move_special() {
    if (first.kind == Operand::Kind::Segment) return write_selector(segment_of(first), core.read(second));
    if (second.kind == Operand::Kind::Segment) return core.write(first, read_selector(segment_of(second)));
    refuse();
}

IntegerLifter::FarPointer IntegerLifter::read_far_pointer() {
    const std::array<i64, 2>& immediates = core.instruction.immediates;
    if (first.is_immediate()) return {ir.constant(immediates[0]), ir.constant(immediates[1])};
    const Value offset = core.load(size, core.address());
    return {offset, core.load(2, core.address(size))};
}

void IntegerLifter::load_far_pointer(Segment segment) {
    const FarPointer pointer = read_far_pointer();
    write_selector(segment, pointer.selector);
    core.write(first, pointer.offset);
}

IntegerLifter::FarPointer IntegerLifter::checked_target(FarPointer target, bool returns) {
    raise_any(ir.call_helper(check_code_helper, {target.selector, target.offset, returns}));
    return target;
}

IntegerLifter::FarPointer IntegerLifter::target_on_stack() {
    const Value offset = load_stack(0, size);
    return checked_target({offset, load_stack(size, 2)}, true);
}

void IntegerLifter::go_far(FarPointer target) {
    core.stop_after(ir::StopReason::Transfer, ir.call_helper(enter_code_helper, {target.selector, target.offset}));
}

void IntegerLifter::far_call() {
    const FarPointer target = checked_target(read_far_pointer(), false);
    const i64 word = size;
    store_stack(-word, size, read_selector(Segment::Cs));
    store_stack(-2 * word, size, core.next_offset());
    adjust_stack(-2 * word);
    go_far(target);
}

void IntegerLifter::far_return() {
    const FarPointer target = target_on_stack();
    adjust_stack(2 * size + core.immediate());
    go_far(target);
}

// Only 64-bit code also takes a stack from the frame.
void IntegerLifter::return_from_interrupt() {
    const Value image = load_stack(2 * size, size);
    const Value stack = core.is_64_bit() ? load_stack(3 * size, size) : stack_pointer_after(3 * size);
    const FarPointer target = target_on_stack();
    if (core.is_64_bit()) write_selector(Segment::Ss, load_stack(4 * size, 2));
    set_rflags(image);
    ir.set(rsp, stack);
    go_far(target);
}

void IntegerLifter::load_descriptor_field(bool wants_limit) {
    const Value description = ir.call_helper(describe_helper, {core.read(second), wants_limit});
    const Value succeeds = ir.compare(Condition::AnyBits, description, is_visible);
    write_if(succeeds, first, ir.zero_extend(description, 32));
    set_zero_flag(succeeds);
}

void IntegerLifter::verify_segment(bool for_writing) {
    const Value description = ir.call_helper(describe_helper, {core.read(first), 0});
    set_zero_flag(ir.compare(Condition::AnyBits, description, for_writing ? is_writable : is_readable));
}

// Memory is written only if it changes.
void IntegerLifter::adjust_privilege() {
    core.instruction.writes_memory = false;
    const Value selector = core.read(first);
    const Value wanted = ir.bit_and(core.read(second), privilege_bits);
    const Value rises = ir.compare(Condition::Below, ir.bit_and(selector, privilege_bits), wanted);
    const Value raised = ir.bit_or(ir.bit_and(selector, ~u64{privilege_bits}), wanted);
    if (first.is_memory()) {
        const ir::Address place = core.at_offset(core.effective_address(), {core.instruction.segment, 2, true, rises});
        core.store(2, only_if(rises, place), raised);
    } else {
        write_if(rises, first, raised);
    }
    set_zero_flag(rises);
}

void IntegerLifter::store_table_register(u64 base) {
    core.store(2, core.address(), 0);
    core.store(core.word_size(), core.address(2), base);
}

}  // namespace transom::guest::x86
