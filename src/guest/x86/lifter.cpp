#include "guest/x86/lifter.h"

#include "support/bits.h"

namespace transom::guest::x86 {

using ir::Address;
using ir::Condition;
using ir::Type;
using ir::Value;

Flow Lifter::lift(std::span<const u8> bytes) {
    const Decoding decoding = decode(bytes, model, kind, instruction);
    if (decoding == Decoding::Truncated) return {.kind = Flow::Kind::Truncated};
    const bool is_valid = decoding == Decoding::Valid;
    // Whether the bytes are illegal may depend on any of them.
    flow.length = is_valid ? instruction.length : std::min<size_t>(bytes.size(), 15);
    if (mode & mode_bit::checked) take_owed_trap();
    if (is_segmented() && is_valid) code_at(ir.sub(next_offset(), 1, Type::I32));

    if (decoding == Decoding::TooLong) {
        raise(Vector::GeneralProtection);
    } else if (!is_valid || !(lift_integer(*this) || prepare_x87(*this) || lift_vector(*this) || lift_x87(*this) ||
                              lift_processor_state(*this))) {
        reject();
    }

    if (mode & mode_bit::checked) owe_trap();
    if (has_loaded_segment && !is_64_bit()) follow_segments();
    if (has_context && facts.context() != 0) hand_on_facts();
    return flow;
}

void Lifter::hand_on_facts() {
    facts.is_repeating = false;
    const bool goes_straight_on = flow.kind == Flow::Kind::Next || flow.is_prelude;
    flow.next_context = (goes_straight_on ? facts : facts.after_jump()).context();
    if (flow.target_context == 0) flow.target_context = facts.after_jump().context();
}

void Lifter::start_over_if(Value condition, Facts if_true) {
    start_over();
    flow.kind = Flow::Kind::Branch;
    flow.value = condition;
    flow.target = pc;
    flow.target_context = if_true.context();
}

// The instruction is complete, so the stop belongs to the next.
void Lifter::follow_segments() {
    ir.set_origin(next_pc());
    const Value present = ir.load_state(Type::I64, 1, offsetof(State, code_kind));
    ir.stop_if(ir.compare(Condition::NotEqual, present, static_cast<u8>(kind)), ir::StopReason::Redispatch);
}

// The trap after an instruction is taken at the start of the next one, wherever that is.
void Lifter::take_owed_trap() {
    const Value is_owed = ir.load_state(Type::I64, 1, offsetof(State, owes_trap));
    ir.store_state(Type::I64, 1, offsetof(State, owes_trap), 0);
    raise_if(is_owed, Vector::Debug, after_step);
    const Value control = ir.load_state(Type::I64, 4, offsetof(State, control_flags));
    traps_afterwards_ = ir.compare(Condition::AnyBits, control, rflag::trap);
}

void Lifter::owe_trap() {
    const bool enters_kernel =
        flow.kind == Flow::Kind::StopAt || (flow.kind == Flow::Kind::StopAfter && ir::leaves_engine(flow.reason));
    // This one holds off its trap, so that the next instruction can load the stack pointer.
    const bool loads_ss = has_loaded_segment && operand(0).kind == Operand::Kind::Segment &&
                          static_cast<Segment>(operand(0).number) == Segment::Ss;
    if (!enters_kernel && !loads_ss) ir.store_state(Type::I64, 1, offsetof(State, owes_trap), traps_afterwards_);
}

// The manuals leave it to the processor whether whole vectors and saved states are checked.
void Lifter::check_alignment(unsigned size, const Address& address) {
    constexpr unsigned largest_checked = 10;
    if (!(mode & mode_bit::checked) || size < 2 || size > largest_checked) return;
    const Value control = ir.load_state(Type::I64, 4, offsetof(State, control_flags));
    const Value excess = ir.bit_and(ir.address_of(address), std::bit_floor(size) - 1);
    raise_if(ir.select(ir.bit_and(control, rflag::alignment_check), excess, 0), Vector::AlignmentCheck);
}

Value Lifter::read(const Operand& source) {
    switch (source.kind) {
        case Operand::Kind::Gpr: return ir.get(source.number);
        case Operand::Kind::HighByte: return ir.shr(ir.get(source.number), 8, Type::I32);
        case Operand::Kind::Memory: return load(source.size, address());
        default: return ir.constant(instruction.immediates[source.number]);
    }
}

Value Lifter::read_signed(const Operand& source, Type type) {
    if (!source.is_memory()) return ir.sign_extend(read(source), 8 * source.size, type);
    const auto size = static_cast<u8>(source.size);
    return ir.load(type, {.size = size, .is_signed = size < ir::size_of(type), .ordered = true}, address());
}

void Lifter::write(const Operand& destination, Value value) {
    if (destination.kind == Operand::Kind::Gpr) return write_gpr(destination.number, destination.size, value);
    if (destination.is_memory()) return store(destination.size, address(), value);
    const Value rest = ir.bit_and(ir.get(destination.number), ~u64{0xff00});
    ir.set(destination.number, ir.bit_or(rest, ir.shl(ir.zero_extend(value, 8), 8)));
}

void Lifter::write_gpr(u8 number, unsigned size, Value value) {
    if (size == 8) return ir.set(number, value);
    if (size == 4) return ir.set(number, ir.zero_extend(value, 32));
    const Value old = ir.get(number);
    // Compilers clear a register before they set its low byte.
    ir.set(number, ir.constant_of(old) == 0 ? ir.zero_extend(value, 8 * size) : ir.insert_low(old, value, 8 * size));
}

Value Lifter::load(unsigned size, const Address& from) {
    check_alignment(size, from);
    const bool may_be_pushed = size == 4 && kind == CodeKind::Flat32 && has_context;
    if (const Value pushed = may_be_pushed ? recently_pushed(from) : ir::no_value) return pushed;
    return ir.load(Type::I64, {.size = static_cast<u8>(size), .ordered = true}, from);
}

void Lifter::store(unsigned size, const Address& to, ir::Operand value) {
    check_alignment(size, to);
    ir.store(Type::I64, {.size = static_cast<u8>(size), .ordered = true}, to, value);
}

void Lifter::raise(Vector vector, u32 error_code) {
    flow.kind = Flow::Kind::StopAt;
    flow.reason = ir::StopReason::Exception;
    flow.value = ir.constant(static_cast<i64>(exception_detail(vector, error_code)));
}

void Lifter::stop_after(ir::StopReason reason, Value detail) {
    flow.kind = Flow::Kind::StopAfter;
    flow.reason = reason;
    flow.value = detail;
}

void Lifter::raise_if(Value condition, Vector vector, u32 error_code) {
    ir.stop_if(condition, ir::StopReason::Exception, exception_detail(vector, error_code));
}

}  // namespace transom::guest::x86
