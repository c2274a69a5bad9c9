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
    const Value value = read_low(operand(1));
    const bool clears = operand(0).kind == Kind::Xmm || (operand(0).kind == Kind::Mmx && lane == Lane::I32);
    finish({clears ? ir_.vector(Op::vkeep_low, lane, {value}) : value});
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
    if (operand(0).is_memory()) return finish({bytes_from(read_low(operand(1)), 8)});
    binary(Op::vinterleave_low, Lane::F64);
}

void VectorLifter::move_signs(Lane lane) { lifter_.write_gpr(operand(0).number, 8, signs_of(lane, read(operand(1)))); }

void VectorLifter::insert_lane(Lane lane) {
    const Value value = lifter_.read(second());
    const unsigned position = immediate() % (is_mmx_ ? 4 : count_of(lane));
    finish({ir_.vector(Op::vinsert, lane, {read_low(first()), value}, position)});
}

void VectorLifter::extract_lane(Lane lane) {
    const unsigned position = immediate() % (is_mmx_ ? 4 : count_of(lane));
    const Value value = ir_.vector(Op::vextract, lane, {read_low(operand(1))}, position);
    if (operand(0).is_memory()) return lifter_.write(operand(0), value);
    lifter_.write_gpr(operand(0).number, 8, value);
}

void VectorLifter::insert_half() {
    const Value half = read_low(second());
    Halves result = read(first());
    result[immediate() & 1] = half;
    finish(result);
}

void VectorLifter::extract_half() { finish({read(operand(1))[immediate() & 1]}); }

void VectorLifter::clear_registers(bool low_halves_too) {
    const Value cleared = zero();
    for (unsigned number = 0; number < 16; ++number) {
        if (low_halves_too) ir_.set(slot::xmm(number), cleared);
        ir_.set(slot::ymm_high(number), cleared);
    }
}

// A lane that is masked off must not fault, so its access goes to a spare word of the state instead.
Address VectorLifter::address_if(Value signs, u64 lanes, const Address& address) {
    const Value spare = ir_.add(ir_.emit(Op::state_address, ir::Type::I64), offsetof(State, masked_lane));
    return {ir_.select(ir_.compare(ir::Condition::AnyBits, signs, lanes), ir_.address_of(address), spare)};
}

template <typename AddressOf>
VectorLifter::Halves VectorLifter::load_lanes(Lane lane, unsigned count, Halves mask, Halves others,
                                              AddressOf address_of) {
    const Value signs = signs_of(lane, mask);
    Halves loaded{zero(), zero()};
    for (unsigned n = 0; n < count; ++n) {
        const Value element = lifter_.load(size_of(lane), address_if(signs, 1 << n, address_of(n)));
        Value& half = loaded[n / count_of(lane)];
        half = ir_.vector(Op::vinsert, lane, {half, element}, n % count_of(lane));
    }
    for (unsigned half = 0; half < 2 && mask[half]; ++half) {
        loaded[half] = ir_.vector(Op::vselect, lane, {others[half], loaded[half], mask[half]});
    }
    return loaded;
}

void VectorLifter::store_lanes(Lane lane, unsigned count, Halves mask, Halves value, const Address& start) {
    const Value signs = signs_of(lane, mask);
    const Value base = ir_.address_of(start);
    for (unsigned n = 0; n < count; ++n) {
        const Value element = ir_.vector(Op::vextract, lane, {value[n / count_of(lane)]}, n % count_of(lane));
        lifter_.store(size_of(lane), address_if(signs, 1 << n, {base, n * size_of(lane)}), element);
    }
}

// Tries the first byte to be stored, and the first from the one place on where another page may start.
void VectorLifter::try_lanes(Lane lane, Value signs) {
    const u8 scale = std::countr_zero(size_of(lane));
    const Value start = lifter_.address_value();
    for (const Value offset : {ir_.constant(0), ir_.bit_and(ir_.neg(start), 31)}) {
        const Value remaining = ir_.bit_and(signs, ir_.shl(-1, ir_.shr(offset, scale)));
        const Value next_lane = ir_.shl(ir_.trailing_zeros(remaining), scale);
        const Value byte = ir_.select(ir_.compare(ir::Condition::Below, next_lane, offset), offset, next_lane);
        try_store(address_if(remaining, 0xff, {start, 0, byte}));
    }
}

void VectorLifter::masked_move(Lane lane) {
    const unsigned count = (is_wide_ ? 2 : 1) * count_of(lane);
    const Halves mask = read(operand(1));
    if (operand(0).is_memory()) {
        try_lanes(lane, signs_of(lane, mask));
        return store_lanes(lane, count, mask, read(operand(2)), lifter_.address());
    }
    const auto address_of = [&](unsigned n) { return lifter_.address(static_cast<i32>(n * size_of(lane))); };
    finish(load_lanes(lane, count, mask, {zero(), zero()}, address_of));
}

void VectorLifter::masked_store_bytes() {
    const Halves mask = read(operand(1));
    const Halves value = read(operand(0));
    store_lanes(Lane::I8, is_mmx_ ? 8 : 16, mask, value, lifter_.in_segment({ir_.get(rdi)}));
}

// A fault leaves the registers as they were, and the instruction starts over.
void VectorLifter::gather(Lane lane, Lane index_lane) {
    const MemoryReference& memory = lifter_.instruction.memory;
    const Halves indexes = read({memory.vector_index_size == 32 ? Kind::Ymm : Kind::Xmm, memory.index});
    const unsigned lanes = (operand(0).kind == Kind::Ymm ? 2 : 1) * count_of(lane);
    const unsigned count = std::min(lanes, memory.vector_index_size / size_of(index_lane));
    const Halves mask = read(operand(2));
    Halves result = load_lanes(lane, count, mask, read(operand(0)), [&](unsigned n) {
        const unsigned per_half = count_of(index_lane);
        const Value index = ir_.vector(Op::vextract, index_lane, {indexes[n / per_half]}, n % per_half);
        Address address = lifter_.effective_address();
        address.index = ir_.sign_extend(index, bits_in(index_lane));
        address.scale = memory.scale;
        return lifter_.in_segment(address);
    });
    if (count < lanes) result[0] = ir_.vector(Op::vkeep_low, Lane::I64, {result[0]});
    finish(result);
    write(operand(2), {zero(), zero()});
}

}  // namespace transom::guest::x86
