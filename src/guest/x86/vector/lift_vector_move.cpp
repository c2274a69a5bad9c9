// Moves of whole vectors, of single lanes, and of the lanes that a mask picks.
#include "guest/x86/vector/vector_lifter.h"

namespace transom::guest::x86 {

using ir::Address;
using Kind = Operand::Kind;

void VectorLifter::move(Alignment alignment) {
    alignment_ = alignment;
    finish(read(operand(1)));
}

void VectorLifter::move_integer(Lane lane) {
    const Value value = read(operand(1));
    const bool clears = operand(0).kind == Kind::Xmm || (operand(0).kind == Kind::Mmx && lane == Lane::I32);
    finish(clears ? ir_.vector(Op::vkeep_low, lane, {value}) : value);
}

void VectorLifter::move_scalar(Lane lane) {
    if (operand(0).is_memory() || operand(1).is_memory()) return move_integer(lane);
    binary(Op::vinsert_low, lane);
}

void VectorLifter::move_low() {
    if (operand(0).is_memory()) return move(Alignment::Any);
    binary(Op::vinsert_low, Lane::F64);
}

void VectorLifter::move_high() {
    if (operand(0).is_memory()) return finish(high_quadword(read(operand(1))));
    binary(Op::vinterleave_low, Lane::F64);
}

void VectorLifter::move_signs(Lane lane) {
    const Value signs = vector(Op::vsigns, lane, {read(operand(1))});
    lifter_.write_gpr(operand(0).number, 8, is_mmx_ ? ir_.zero_extend(signs, 8) : signs);
}

void VectorLifter::insert_lane(Lane lane) {
    const Value value = lifter_.read(second());
    const unsigned position = immediate() % (is_mmx_ ? 4 : count_of(lane));
    finish(ir_.vector(Op::vinsert, lane, {read(first()), value}, position));
}

void VectorLifter::extract_lane(Lane lane) {
    const unsigned position = immediate() % (is_mmx_ ? 4 : count_of(lane));
    const Value value = ir_.vector(Op::vextract, lane, {read(operand(1))}, position);
    if (operand(0).is_memory()) return lifter_.write(operand(0), value);
    lifter_.write_gpr(operand(0).number, 8, value);
}

void VectorLifter::insert_half() {
    map_sources([&](Value a, Value b) {
        return immediate() & 1 ? ir_.join(ir_.low_half(a), b) : ir_.join(b, ir_.upper_half(a));
    });
}

void VectorLifter::extract_half() {
    map_source([&](Value a) { return immediate() & 1 ? ir_.upper_half(a) : ir_.low_half(a); });
}

void VectorLifter::clear_registers(bool wholly) {
    const Value cleared = zero();
    for (unsigned number = 0; number < 16; ++number) {
        if (wholly) ir_.set(slot::xmm(number), cleared);
        ir_.set_upper(slot::xmm(number), cleared);
    }
}

void VectorLifter::masked_move(Lane lane) {
    const ir::Access lanes{.size = static_cast<u8>(size_of(lane)), .ordered = true};
    const Value mask = read(operand(1));
    if (operand(0).is_memory()) return ir_.store_masked(type_, lanes, lifter_.address(), mask, read(operand(2)));
    finish(ir_.load_masked(type_, lanes, lifter_.address(), mask));
}

void VectorLifter::masked_store_bytes() {
    const Value mask = is_mmx_ ? vector(Op::vkeep_low, Lane::I64, {read(operand(1))}) : read(operand(1));
    const Value value = read(operand(0));
    const Address place = lifter_.at_offset({ir_.get(rdi)}, {lifter_.instruction.segment, operand(0).size, true});
    ir_.store_masked(type_, {.size = 1, .ordered = true}, place, mask, value);
}

// For a gather with 32-bit addresses: each lane's offset in the segment, which wraps.
ir::Value VectorLifter::offsets_in_32_bits(Lane index_lane, Value indexes, ir::Type type) {
    const auto apply = [&](Op op, ir::Operand a, ir::Operand b = {}) {
        return ir_.floating(op, type, ir::FloatOptions{.lane = index_lane}, {a, b});
    };
    const Value base = ir_.emit(Op::from_bits, ir::Type::F64, {ir_.address_of(lifter_.effective_address())});
    const Value bases = apply(type == ir::Type::V256 ? Op::vbroadcast : Op::vshuffle, base);
    const Value sums = apply(Op::vadd, apply(Op::vshl, indexes, lifter_.instruction.memory.scale), bases);
    return apply(Op::fand, sums, ir_.float_constant(type, ir::splat(index_lane, 0xffff'ffff)));
}

// A fault leaves the registers as they were, and the instruction starts over.
void VectorLifter::gather_lanes(Lane lane, Lane index_lane) {
    const MemoryReference& memory = lifter_.instruction.memory;
    const bool has_wide_indexes = memory.vector_index_size == 32;
    if (has_wide_indexes) type_ = ir::Type::V256;
    Value indexes = read({has_wide_indexes ? Kind::Ymm : Kind::Xmm, memory.index});
    ir::Access lanes{.size = static_cast<u8>(size_of(lane)), .is_signed = true, .ordered = true, .scale = memory.scale};
    Address start = lifter_.effective_address();
    if (lifter_.instruction.address_size == 4) {
        indexes = offsets_in_32_bits(index_lane, indexes, has_wide_indexes ? ir::Type::V256 : ir::Type::V128);
        lanes.is_signed = false;
        lanes.scale = 0;
        start = {};
    }
    const Value base = ir_.address_of(lifter_.in_segment(start, {lifter_.instruction.segment}));
    const Value mask = read(operand(2));
    finish(ir_.emit(Op::gather, type_, {base, indexes, mask, read(operand(0))}, std::bit_cast<u16>(lanes),
                    size_of(index_lane)));
    write(operand(2), zero());
}

}  // namespace transom::guest::x86
