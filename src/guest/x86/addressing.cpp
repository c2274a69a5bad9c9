// How the Lifter gets from an instruction's memory operand to an address: wrapping, segments and their limits.
#include <algorithm>

#include "guest/x86/lifter.h"
#include "support/bits.h"

namespace transom::guest::x86 {

using ir::Address;
using ir::Condition;
using ir::Type;
using ir::Value;

// A function's pushes, pops and locals all work from the stack pointer that its block began with, so that only the last
// adjustment is needed.
Address Lifter::stack_offset(i64 offset) {
    const Type type = is_64_bit() ? Type::I64 : Type::I32;
    Address found{ir.get(rsp), offset};
    for (Address place = found; !is_segmented() && ir[place.base].op == ir::Op::add && ir[place.base].type == type;) {
        const std::optional<i64> distance = ir.constant_of(ir[place.base].args[1]);
        if (!distance || !fits_signed(*distance, 16) || !fits_signed(place.displacement + *distance, 16)) break;
        place = {ir[place.base].args[0], place.displacement + *distance};
        // Only a register is sure to have no upper half.
        if (is_64_bit() || ir[place.base].op == ir::Op::get) found = place;
    }
    return found;
}

Address Lifter::effective_address() {
    const MemoryReference& memory = instruction.memory;
    if (memory.base == MemoryReference::next_instruction) return {ir.address(next_pc() + memory.displacement)};
    if (!fits_signed(memory.displacement, 32)) return {ir.constant(memory.displacement)};
    Address address{.displacement = memory.displacement};
    if (memory.base == rsp && !is_64_bit()) {
        address = stack_offset(memory.displacement);
    } else if (memory.base != MemoryReference::none) {
        address.base = ir.get(memory.base);
    }
    if (memory.index != MemoryReference::none && !memory.vector_index_size) {
        address.index = ir.get(memory.index);
        address.scale = memory.scale;
    }
    return address;
}

// In a 32-bit process no register has an upper half, and nothing is mapped just outside its 4 GiB. So a register and a
// small displacement need no wrapping: where they would wrap the access faults, and the interpreter makes it instead.
Address Lifter::wrapped(const Address& offset, unsigned bytes) {
    if (bytes == 8) return offset;
    const bool wraps_by_fault = is_narrow_process && has_context && kind == CodeKind::Flat32 && bytes == 4;
    if (wraps_by_fault && offset.base && !offset.index && fits_signed(offset.displacement, 16)) return offset;
    return {ir.zero_extend(ir.address_of(offset, Type::I32), 8 * bytes)};
}

Value Lifter::segment_field(Segment segment, unsigned offset, unsigned size) {
    return ir.load_state(Type::I64, size, segment_offset(segment) + offset);
}

void Lifter::check_segment(Value offset, const Use& use) {
    const auto field = [&](unsigned place, unsigned size = 8) { return segment_field(use.segment, place, size); };
    Value refuses = ir.compare(Condition::Below, field(offsetof(SegmentRegister, end)), ir.add(offset, use.size));
    if (is_segmented()) {
        const unsigned right = use.writes ? offsetof(SegmentRegister, can_write) : offsetof(SegmentRegister, can_read);
        refuses = ir.bit_or(ir.bit_or(refuses, ir.bit_xor(field(right, 1), 1)),
                            ir.compare(Condition::Below, offset, field(offsetof(SegmentRegister, start))));
    }
    raise_if(use.condition ? ir.bit_and(refuses, use.condition) : refuses,
             use.segment == Segment::Ss ? Vector::StackFault : Vector::GeneralProtection);
}

Address Lifter::in_segment(Address offset, const Use& use) {
    const bool has_base = is_segmented() || use.segment == Segment::Fs || use.segment == Segment::Gs;
    if (!is_64_bit() && (has_base || (use.segment == Segment::Cs && use.writes))) {
        const Value exact = ir.address_of(offset, Type::I32);
        if (use.segment == Segment::Cs && use.writes)
            raise_if(use.condition ? use.condition : ir.constant(1), Vector::GeneralProtection);
        if (use.size != 0) check_segment(exact, use);
        return {ir.add(segment_base(use.segment), exact, Type::I32)};
    }
    if (!has_base) return offset;
    const Value base = segment_base(use.segment);
    if (!offset.base) return {base, offset.displacement, offset.index, offset.scale};
    if (!offset.index) return {base, offset.displacement, offset.base};
    return {ir.add(base, offset.base), offset.displacement, offset.index, offset.scale};
}

Address Lifter::operand_at(const Address& offset) {
    const auto operand = std::ranges::find_if(instruction.operands, &Operand::is_memory);
    const unsigned size = operand == instruction.operands.end() ? 1 : operand->size;
    return at_offset(offset, {instruction.segment, size, instruction.writes_memory});
}

Address Lifter::address(i32 offset) {
    if (!address_) {
        address_ = operand_at(effective_address());
        if (mode & mode_bit::checked) {
            for (const Operand& each : instruction.operands)
                check_alignment(each.is_memory() ? each.size : 0, *address_);
        }
    }
    if (!fits_signed(address_->displacement + offset, 32)) return {ir.address_of(*address_), offset};
    return {address_->base, address_->displacement + offset, address_->index, address_->scale};
}

Value Lifter::next_offset() {
    const Value next = ir.address(next_pc());
    return is_segmented() ? ir.sub(next, segment_base(Segment::Cs), Type::I32) : next;
}

Value Lifter::code_at(Value offset, Value condition) {
    if (!is_segmented()) return offset;
    const Value end = segment_field(Segment::Cs, offsetof(SegmentRegister, end));
    const Value is_outside = ir.compare(Condition::Below, end, ir.add(offset, 1));
    raise_if(condition ? ir.select(condition, is_outside, 0) : is_outside, Vector::GeneralProtection);
    return ir.add(segment_base(Segment::Cs), offset, Type::I32);
}

}  // namespace transom::guest::x86
