#include "guest/riscv64/vector/file.h"

#include "guest/riscv64/registers.h"
#include "guest/riscv64/state.h"

namespace transom::guest::riscv64 {
namespace {

using ir::Lane;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr bool is_slot(unsigned byte) { return byte / chunk_size < chunk_slot_count; }
constexpr ir::Slot slot_at(unsigned byte) { return chunk_slot(byte / chunk_size); }
constexpr unsigned offset_of(unsigned byte) { return offsetof(State, vector.file) + place_in_file(byte); }

// The narrowest that holds so many bits.
Lane lane_for_bits(unsigned count) { return ir::integer_lane(std::bit_ceil((count + 7) / 8)); }

}  // namespace

Value VectorFile::chunk(unsigned start) {
    return is_slot(start) ? ir_.get(slot_at(start)) : ir_.load_state(Type::V128, chunk_size, offset_of(start));
}

void VectorFile::set_chunk(unsigned start, Value value) {
    is_slot(start) ? ir_.set(slot_at(start), value) : ir_.store_state(Type::V128, chunk_size, offset_of(start), value);
}

Value VectorFile::read(unsigned start, unsigned size) {
    if (size > chunk_size) {
        if (start >= paired_size) return ir_.load_state(Type::V256, widest_vector, offset_of(start));
        const Value low = chunk(start);
        return ir_.join(low, chunk(start + chunk_size));
    }
    const unsigned skipped = start % chunk_size;
    const Value whole = chunk(start - skipped);
    if (skipped != 0) return ir_.vector(Op::vslide, Lane::I8, {whole, ir_.float_constant(Type::V128, 0)}, skipped);
    // What has just been merged into a register is there sooner by itself.
    const ir::Inst& last_step = ir_[whole];
    const bool was_merged = last_step.op == Op::vinsert_low && size <= size_of(lane_of(last_step));
    return was_merged && is_vector(ir_[last_step.args[1]].type) ? last_step.args[1] : whole;
}

void VectorFile::write(unsigned start, unsigned size, Value value) {
    if (size == widest_vector && start >= paired_size)
        return ir_.store_state(Type::V256, size, offset_of(start), value);
    if (size > chunk_size) {
        set_chunk(start, ir_.low_half(value));
        return write(start + chunk_size, size - chunk_size, ir_.upper_half(value));
    }
    value = ir_.low_half(value);
    if (size == chunk_size) return set_chunk(start, value);
    const unsigned skipped = start % chunk_size;
    const Value old = chunk(start - skipped);
    if (skipped == 0 && (size == 4 || size == 8)) {
        return set_chunk(start, ir_.vector(Op::vinsert_low, ir::integer_lane(size), {old, value}));
    }
    if (skipped != 0)
        value = ir_.vector(Op::vslide, Lane::I8, {ir_.float_constant(Type::V128, 0), value}, chunk_size - skipped);
    const Lanes bytes(ir_, 1, chunk_size);
    const Value written = bytes.literal([&](unsigned n) { return n - skipped < size ? 0xff : 0; });
    set_chunk(start - skipped, bytes.choose(written, value, old));
}

Value VectorFile::read_bits(const Group& mask, unsigned element, unsigned count) {
    const unsigned byte = mask.start + element / 8;
    const Value whole = chunk(align_down(byte, chunk_size));
    const ir::Inst last_step = ir_[whole];
    if (last_step.op == Op::vinsert && count <= bits_in(lane_of(last_step)) &&
        static_cast<unsigned>(last_step.immediate) * size_of(lane_of(last_step)) == byte % chunk_size) {
        return last_step.args[1];
    }
    const Lane lane = lane_for_bits(count);
    return ir_.vector(Op::vextract, lane, {whole}, byte % chunk_size / size_of(lane));
}

void VectorFile::write_bits(const Group& mask, unsigned element, unsigned count, Value bits, Value changed) {
    const Lane lane = lane_for_bits(count);
    if (!changed && count != bits_in(lane)) changed = ir_.constant(static_cast<i64>(low_mask(count)));
    if (changed) {
        const Value kept = ir_.bit_and(read_bits(mask, element, bits_in(lane)), ir_.bit_not(changed));
        bits = ir_.bit_or(kept, ir_.bit_and(bits, changed));
    }
    const unsigned byte = mask.start + element / 8;
    const unsigned start = align_down(byte, chunk_size);
    set_chunk(start, ir_.vector(Op::vinsert, lane, {chunk(start), bits}, byte % chunk_size / size_of(lane)));
}

Value VectorFile::lanes_below(const Lanes& lanes, unsigned first, ir::Operand limit) {
    const unsigned last_ones = offsetof(State, vector.ramp) + VectorState::largest_group;
    return ir_.load_state(lanes.type, size_of(lanes.type), last_ones + first * lanes.size(), ir_.neg(limit),
                          std::countr_zero(lanes.size()));
}

}  // namespace transom::guest::riscv64
