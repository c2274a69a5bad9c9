// Instructions that rearrange lanes. Most work within each 128-bit half; the last three cross between them.
#include "guest/x86/vector/vector_lifter.h"

namespace transom::guest::x86 {

void VectorLifter::interleave(Op op, Lane lane) {
    if (!is_mmx_ || op == Op::vinterleave_low) return binary(op, lane);
    map_sources([&](Value a, Value b) { return high_quadword(vector(Op::vinterleave_low, lane, {a, b})); });
}

void VectorLifter::shuffle_fixed(Lane lane, u64 pattern) {
    map_source([&](Value a) {
        return shuffle(lane, a, ir::no_value, [&](unsigned n) { return ir::picked_lane(pattern, n); });
    });
}

// The immediate rearranges the four lanes from `start` on.
void VectorLifter::shuffle_four(Lane lane, unsigned start) {
    shuffle_fixed(lane, ir::shuffle_pattern(lane, [&](unsigned n) {
                      return n - start < 4 ? start + (immediate() >> 2 * (n - start) & 3) : n;
                  }));
}

void VectorLifter::shuffle_singles() {
    map_sources([&](Value a, Value b) {
        return shuffle(Lane::F32, a, b, [&](unsigned n) { return n / 2 * 4 + (immediate() >> 2 * n & 3); });
    });
}

void VectorLifter::shuffle_doubles() {
    map_sources([&](Value a, Value b) {
        return shuffle_each(Lane::F64, a, b, [&](unsigned n) { return n % 2 * 2 + (immediate() >> n & 1); });
    });
}

void VectorLifter::move_high_to_low() {
    map_sources([&](Value a, Value b) { return vector(Op::vshuffle, Lane::F64, {a, b}, 0x13); });
}

void VectorLifter::blend(Lane lane) {
    const unsigned count = count_of(lane);
    map_sources([&](Value a, Value b) {
        return shuffle_each(lane, a, b, [&](unsigned n) { return n % count + count * (immediate() >> n % 8 & 1); });
    });
}

void VectorLifter::blend_by_signs(Lane lane) {
    const Value mask = read(is_vex_ ? operand(3) : Operand{Operand::Kind::Xmm, 0});
    map_sources([&](Value a, Value b) { return vector(Op::vselect, lane, {a, b, mask}); });
}

void VectorLifter::insert_single() {
    const unsigned from = second().is_memory() ? 0 : immediate() >> 6;
    const unsigned to = immediate() >> 4 & 3;
    map_sources([&](Value a, Value b) {
        const Value inserted = shuffle(Lane::F32, a, b, [&](unsigned n) { return n == to ? 4 + from : n; });
        return keep_lanes(Lane::F32, inserted, ~immediate());
    });
}

void VectorLifter::broadcast(Lane lane) {
    finish(vector(type_ == ir::Type::V256 ? Op::vbroadcast : Op::vshuffle, lane, {read(operand(1))}));
}

void VectorLifter::broadcast_half() {
    map_source([&](Value a) { return ir_.join(a, a); });
}

void VectorLifter::look_up_bytes() {
    if (!is_mmx_) return binary(Op::vlookup);
    map_sources([&](Value a, Value b) {
        return vector(Op::vlookup, Lane::I8, {a, bitwise(Op::fand, b, constant(ir::splat(Lane::I8, 0x87)))});
    });
}

// Sixteen bytes of low, high and then zeros.
ir::Value VectorLifter::slide(Value low, Value high, unsigned start) {
    if (start >= 16) return start >= 32 ? zero() : slide(high, zero(), start - 16);
    return start == 0 ? low : vector(Op::vslide, Lane::I8, {low, high}, start);
}

void VectorLifter::align_bytes() {
    map_sources([&](Value a, Value b) {
        return is_mmx_ ? slide(join_low_halves(b, a), zero(), immediate()) : slide(b, a, immediate());
    });
}

void VectorLifter::shift_bytes(bool left) {
    const Value a = read(first());
    const unsigned count = std::min<unsigned>(immediate(), 16);
    finish(left ? slide(zero(), a, 16 - count) : slide(a, zero(), count));
}

void VectorLifter::permute_in_halves(Lane lane) {
    if (!second().is_immediate()) {
        // A double's index is in bit 1.
        return map_sources([&](Value a, Value b) {
            const Value indexes = lane == Lane::F64 ? vector(Op::vshr, Lane::I64, {b, 1}) : b;
            return vector(Op::vpermute, lane, {a, indexes});
        });
    }
    if (lane == Lane::F32) return shuffle_four(lane, 0);
    map_source([&](Value a) { return shuffle_each(lane, a, a, [&](unsigned n) { return immediate() >> n & 1; }); });
}

void VectorLifter::permute_halves() {
    const auto choice = [&](unsigned n) { return immediate() >> n / 2 * 4; };
    const auto pick = [&](unsigned n) { return n / 2 * 4 + choice(n) % 2 * 2 + n % 2; };
    map_sources([&](Value a, Value b) {
        const auto source = [&](unsigned n) { return choice(n) & 8 ? zero() : choice(n) & 2 ? b : a; };
        const auto pattern = static_cast<i64>(ir::shuffle_pattern(Lane::I64, pick, type_));
        return vector(Op::vshuffle_whole, Lane::I64, {source(0), source(2)}, pattern);
    });
}

void VectorLifter::permute_quadwords() {
    const u64 pattern = ir::shuffle_pattern(Lane::I64, [&](unsigned n) { return immediate() >> 2 * n & 3; }, type_);
    map_source([&](Value a) { return vector(Op::vshuffle_whole, Lane::I64, {a}, static_cast<i64>(pattern)); });
}

void VectorLifter::permute_doublewords() {
    map_sources([&](Value indexes, Value table) { return vector(Op::vpermute_whole, Lane::I32, {table, indexes}); });
}

}  // namespace transom::guest::x86
