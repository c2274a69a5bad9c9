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

// Unlike cmov, leaves even the upper half of a register alone if the condition fails.
void IntegerLifter::write_if(Value condition, const Operand& destination, Value value) {
    const Value before = ir.get(destination.number);
    core.write(destination, value);
    ir.set(destination.number, ir.select(condition, ir.get(destination.number), before));
}

void IntegerLifter::load_address() {
    const Type narrowest = core.instruction.address_size == 4 ? Type::I32 : type;
    core.write(first, ir.address_of(core.effective_address(), narrowest));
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
    core.write_gpr(rax, 1, core.load(1, core.in_segment(entry)));
}

void IntegerLifter::spread_sign() {
    const Value value = size == 2 ? ir.sign_extend(ir.get(rax), 16, type) : ir.get(rax);
    core.write_gpr(rdx, size, ir.sar(value, bits - 1, type));
}

// A run of pushes or pops works from the stack pointer that it began with, so only its last adjustment is needed.
Address IntegerLifter::stack_at(i64 offset) {
    const Value pointer = ir.get(rsp);
    const ir::Inst& last = ir[pointer];
    if (last.op == Op::add && last.type == Type::I64) {
        const auto distance = ir.constant_of(last.args[1]);
        if (distance && fits_signed(*distance, 8)) return {last.args[0], *distance + offset};
    }
    return {pointer, offset};
}

void IntegerLifter::push(Value value, unsigned bytes) {
    store_stack(-i64{bytes}, bytes, value);
    adjust_stack(-i64{bytes});
}

void IntegerLifter::push_operand() {
    push(first.kind == Operand::Kind::Segment ? read_selector(first) : core.read(first), size);
}

void IntegerLifter::pop_operand() {
    const Value value = load_stack(0, size);
    if (first.is_memory()) {
        // An address that involves rsp sees it after the pop.
        Address destination = core.effective_address();
        if (core.instruction.memory.base == rsp) destination.base = ir.add(destination.base, size);
        core.store(size, core.in_segment(destination), value);
    } else if (first.kind == Operand::Kind::Segment) {
        write_selector(static_cast<Segment>(first.number), value);
    }
    adjust_stack(size);
    if (first.kind == Operand::Kind::Gpr) core.write(first, value);
}

void IntegerLifter::enter() {
    const i64 locals = core.instruction.immediates[0] & 0xffff;
    const i64 depth = core.instruction.immediates[1] & 31;
    const i64 word = size;
    const Value outer_frame = ir.get(rbp);
    const Value frame = ir.address_of(stack_at(-word));
    store_stack(-word, size, outer_frame);
    for (i64 level = 1; level <= depth; ++level) {
        store_stack(-word * (level + 1), size, level < depth ? core.load(size, {outer_frame, -word * level}) : frame);
    }
    // The processor checks that the new top of the stack can be written.
    const Value top = ir.address_of(stack_at(-word * (depth + 1) - locals));
    if (locals != 0) ir.atomic(ir::AtomicKind::Add, 1, top, 0);
    core.write_gpr(rbp, size, frame);
    ir.set(rsp, top);
}

void IntegerLifter::leave() {
    const Value frame = ir.get(rbp);
    const Value outer_frame = core.load(size, {frame});
    ir.set(rsp, ir.add(frame, size));
    core.write_gpr(rbp, size, outer_frame);
}

void IntegerLifter::branch_to(u64 target, Value condition) {
    core.flow.kind = Flow::Kind::Branch;
    core.flow.value = condition;
    core.flow.target = target;
}

void IntegerLifter::branch_if_no_count() {
    branch_to(core.next_pc() + core.immediate(),
              ir.compare(Condition::Equal, ir.get(rcx), 0, integer_type(core.instruction.address_size)));
}

void IntegerLifter::loop(std::optional<ConditionCode> code) {
    advance(rcx, ir.constant(-1));
    const Value has_more = ir.compare(Condition::NotEqual, ir.get(rcx), 0);
    branch_to(core.next_pc() + core.immediate(), code ? ir.bit_and(has_more, flags.condition(*code)) : has_more);
}

Value IntegerLifter::branch_target() {
    return first.is_immediate() ? ir.address(core.next_pc() + core.immediate()) : core.read(first);
}

void IntegerLifter::transfer(Flow::Kind kind, Value target) {
    core.flow.kind = kind;
    core.flow.value = target;
}

void IntegerLifter::jump() { transfer(Flow::Kind::Jump, core.instruction.is_far ? far_target() : branch_target()); }

void IntegerLifter::call() {
    if (core.instruction.is_far) return far_call();
    const Value target = branch_target();
    push(ir.address(core.next_pc()), 8);
    // A call to the next instruction only wants its address, and never returns.
    if (!first.is_immediate() || core.immediate() != 0) transfer(Flow::Kind::Call, target);
}

void IntegerLifter::return_to_caller() {
    if (core.instruction.is_far) return far_return();
    const Value target = load_stack(0, 8);
    adjust_stack(8 + core.immediate());
    transfer(Flow::Kind::Return, target);
}

}  // namespace transom::guest::x86
