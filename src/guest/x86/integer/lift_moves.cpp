// Moves, the stack, and near control flow.
#include "guest/x86/integer/integer_lifter.h"
#include "support/bits.h"

namespace transom::guest::x86 {

using ir::Address;
using ir::Value;

void IntegerLifter::move() {
    if (first.kind >= Operand::Kind::Segment || second.kind >= Operand::Kind::Segment) return move_special();
    core.write(first, core.read(second));
}

void IntegerLifter::move_swapped() {
    const Value swapped = ir.byte_swap(core.read(core.instruction.operand_count == 1 ? first : second), type);
    core.write(first, size == 2 ? ir.shr(swapped, 16, type) : swapped);
}

void IntegerLifter::move_if() {
    const Value source = core.read(second);
    core.write(first, ir.select(opcode_condition(), source, core.read(first)));
}

// Otherwise the access goes to a place where it does no harm.
Address IntegerLifter::only_if(Value condition, const Address& address) {
    if (ir.constant_of(condition) == 1) return address;
    const Value scratch = ir.add(ir.emit(Op::state_address, Type::I64), offsetof(State, scratch));
    return {ir.select(condition, ir.address_of(address), scratch)};
}

// Unlike cmov, leaves even the upper half of a register alone if the condition fails.
void IntegerLifter::write_if(Value condition, const Operand& destination, Value value) {
    const Value before = ir.get(destination.number);
    core.write(destination, value);
    ir.set(destination.number, ir.select(condition, ir.get(destination.number), before));
}

void IntegerLifter::load_address() {
    const unsigned width = core.instruction.address_size;
    const Value address = ir.address_of(core.effective_address(), width == 8 ? type : Type::I32);
    core.write(first, width == 2 ? ir.zero_extend(address, 16) : address);
}

void IntegerLifter::exchange() {
    const Operand& other = second.is_memory() ? first : second;
    const Value value = core.read(other);
    if (first.is_memory() || second.is_memory()) {
        return core.write(other, ir.atomic(ir::AtomicKind::Swap, size, core.address_value(), value));
    }
    core.write(second, core.read(first));
    core.write(first, value);
}

void IntegerLifter::translate_byte() {
    const Address entry{.base = ir.get(rbx), .index = ir.zero_extend(ir.get(rax), 8)};
    core.write_gpr(rax, 1, core.load(1, core.operand_at(entry)));
}

void IntegerLifter::spread_sign() {
    const Value value = size == 2 ? ir.sign_extend(ir.get(rax), 16, type) : ir.get(rax);
    core.write_gpr(rdx, size, ir.sar(value, bits - 1, type));
}

Value IntegerLifter::stack_mask() { return core.segment_field(Segment::Ss, offsetof(SegmentRegister, offset_mask), 4); }

Address IntegerLifter::in_stack(const Address& offset, unsigned bytes, bool writes) {
    if (!core.is_segmented()) return core.wrapped(offset, core.word_size());
    return core.in_segment({ir.bit_and(ir.address_of(offset), stack_mask())}, {Segment::Ss, bytes, writes});
}

// A 16-bit stack leaves the rest of esp alone.
Value IntegerLifter::stack_pointer_at(const Address& offset) {
    const Value moved = ir.address_of(offset, integer_type(core.word_size()));
    if (!core.is_segmented()) return moved;
    const Value before = ir.get(rsp);
    return ir.bit_xor(before, ir.bit_and(ir.bit_xor(before, moved), stack_mask()));
}

void IntegerLifter::push(Value value, unsigned bytes) {
    store_stack(-i64{bytes}, bytes, value);
    adjust_stack(-i64{bytes});
}

void IntegerLifter::push_operand() {
    push(first.kind == Operand::Kind::Segment ? read_selector(static_cast<Segment>(first.number)) : core.read(first),
         size);
}

void IntegerLifter::pop_operand() {
    const Value value = load_stack(0, size);
    const Value after = stack_pointer_after(size);
    if (first.is_memory()) {
        // An address that involves rsp sees it after the pop.
        Address destination = core.effective_address();
        if (core.instruction.memory.base == rsp) {
            destination.base = after;
            destination.displacement = core.instruction.memory.displacement;
        }
        core.store(size, core.operand_at(destination), value);
    } else if (first.kind == Operand::Kind::Segment) {
        write_selector(static_cast<Segment>(first.number), value);
    }
    ir.set(rsp, after);
    if (first.kind == Operand::Kind::Gpr) core.write(first, value);
}

void IntegerLifter::enter() {
    const i64 locals = core.instruction.immediates[0] & 0xffff;
    const i64 depth = core.instruction.immediates[1] & 31;
    const i64 word = size;
    const Value outer_frame = ir.get(rbp);
    const Value frame = stack_pointer_after(-word);
    store_stack(-word, size, outer_frame);
    for (i64 level = 1; level <= depth; ++level) {
        store_stack(-word * (level + 1), size,
                    level < depth ? core.load(size, in_stack({outer_frame, -word * level}, size, false)) : frame);
    }
    // The processor checks that the new top of the stack can be written.
    const Address top = core.stack_offset(-word * (depth + 1) - locals);
    if (locals != 0) ir.atomic(ir::AtomicKind::Add, 1, ir.address_of(in_stack(top, 1, true)), 0);
    ir.set(rsp, stack_pointer_at(top));
    core.write_gpr(rbp, size, frame);
}

void IntegerLifter::leave() {
    const Value frame = ir.get(rbp);
    const Value outer_frame = core.load(size, in_stack({frame}, size, false));
    ir.set(rsp, stack_pointer_at({frame, size}));
    core.write_gpr(rbp, size, outer_frame);
}

void IntegerLifter::branch_to(u64 target, Value condition) {
    core.flow.kind = Flow::Kind::Branch;
    core.flow.value = condition;
    core.flow.target = target;
}

// Otherwise it depends on the code segment's base, or on wrapping at 64 KiB.
std::optional<u64> IntegerLifter::direct_target() const {
    const u64 target = core.next_pc() + core.immediate();
    if (core.is_64_bit()) return target;
    return core.is_segmented() || size == 2 ? std::nullopt : std::optional<u64>(static_cast<u32>(target));
}

Value IntegerLifter::branch_target(Value condition) {
    if (!first.is_immediate()) return core.code_at(core.read_unsigned(first));
    if (const std::optional<u64> target = direct_target()) return ir.address(*target);
    return core.code_at(ir.zero_extend(ir.add(core.next_offset(), core.immediate(), Type::I32), bits), condition);
}

void IntegerLifter::branch_if(Value condition) {
    if (const std::optional<u64> target = direct_target()) return branch_to(*target, condition);
    transfer(Flow::Kind::Jump, ir.select(condition, branch_target(condition), ir.address(core.next_pc())));
}

void IntegerLifter::branch_if_no_count() { branch_if(ir.compare(Condition::Equal, string_register(rcx), 0)); }

void IntegerLifter::loop(std::optional<ConditionCode> code) {
    const Value has_more = ir.compare(Condition::NotEqual, string_register(rcx), 1);
    branch_if(code ? ir.bit_and(has_more, flags.condition(*code)) : has_more);
    advance(rcx, ir.constant(-1));
}

void IntegerLifter::transfer(Flow::Kind kind, Value target) {
    core.flow.kind = kind;
    core.flow.value = target;
}

void IntegerLifter::jump() {
    if (core.instruction.is_far) return go_far(checked_target(read_far_pointer(), false));
    transfer(Flow::Kind::Jump, branch_target());
}

void IntegerLifter::call() {
    if (core.instruction.is_far) return far_call();
    const Value target = branch_target();
    push(core.next_offset(), core.is_64_bit() ? 8 : size);
    // A call to the next instruction only wants its address, and never returns.
    if (!first.is_immediate() || direct_target() != core.next_pc()) transfer(Flow::Kind::Call, target);
}

void IntegerLifter::return_to_caller() {
    if (core.instruction.is_far) return far_return();
    const unsigned bytes = core.is_64_bit() ? 8 : size;
    const Value target = core.code_at(load_stack(0, bytes));
    adjust_stack(bytes + core.immediate());
    transfer(Flow::Kind::Return, target);
}

}  // namespace transom::guest::x86
