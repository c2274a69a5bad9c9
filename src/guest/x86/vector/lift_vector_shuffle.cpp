// Instructions that rearrange lanes. Most work within each 128-bit half; the last three cross between them.
#include "guest/x86/vector/vector_lifter.h"

namespace transom::guest::x86 {

void VectorLifter::interleave(Op op, Lane lane) {
    if (!is_mmx_ || op == Op::vinterleave_low) return binary(op, lane);
    map_sources(
        [&](Value a, Value b, unsigned) { return bytes_from(ir_.vector(Op::vinterleave_low, lane, {a, b}), 8); });
}

void VectorLifter::shuffle_fixed(Lane lane, u64 pattern) {
    map_source([&](Value a, unsigned) { return ir_.vector(Op::vshuffle, lane, {a}, static_cast<i64>(pattern)); });
}

// The immediate rearranges the four lanes from `start` on.
void VectorLifter::shuffle_four(Lane lane, unsigned start) {
    shuffle_fixed(lane, ir::shuffle_pattern(lane, [&](unsigned n) {
                      return n - start < 4 ? start + (immediate() >> 2 * (n - start) & 3) : n;
                  }));
}

void VectorLifter::shuffle_singles() {
    map_sources([&](Value a, Value b, unsigned) {
        return shuffle(Lane::F32, a, b, [&](unsigned n) { return n / 2 * 4 + (immediate() >> 2 * n & 3); });
    });
}

void VectorLifter::shuffle_doubles() {
    map_sources([&](Value a, Value b, unsigned half) {
        return shuffle(Lane::F64, a, b, [&](unsigned n) { return 2 * n + (immediate() >> (2 * half + n) & 1); });
    });
}

void VectorLifter::move_high_to_low() {
    map_sources([&](Value a, Value b, unsigned) { return ir_.vector(Op::vshuffle, Lane::F64, {a, b}, 0x13); });
}

void VectorLifter::blend(Lane lane) {
    const unsigned count = count_of(lane);
    map_sources([&](Value a, Value b, unsigned half) {
        return shuffle(lane, a, b, [&](unsigned n) { return n + count * (immediate() >> (half * count + n) % 8 & 1); });
    });
}

void VectorLifter::blend_by_signs(Lane lane) {
    const Halves mask = read(is_vex_ ? operand(3) : Operand{Operand::Kind::Xmm, 0});
    map_sources([&](Value a, Value b, unsigned half) { return ir_.vector(Op::vselect, lane, {a, b, mask[half]}); });
}

void VectorLifter::insert_single() {
    const unsigned from = second().is_memory() ? 0 : immediate() >> 6;
    const unsigned to = immediate() >> 4 & 3;
    map_sources([&](Value a, Value b, unsigned) {
        const Value inserted = shuffle(Lane::F32, a, b, [&](unsigned n) { return n == to ? 4 + from : n; });
        return keep_lanes(Lane::F32, inserted, ~immediate());
    });
}

void VectorLifter::broadcast(Lane lane) {
    const Value all = ir_.vector(Op::vshuffle, lane, {read_low(operand(1))});
    finish({all, all});
}

void VectorLifter::broadcast_half() {
    const Value half = read_low(operand(1));
    finish({half, half});
}

void VectorLifter::look_up_bytes() {
    if (!is_mmx_) return binary(Op::vlookup);
    map_sources([&](Value a, Value b, unsigned) {
        return ir_.vector(Op::vlookup, Lane::I8, {a, bitwise(Op::fand, b, constant(ir::splat(Lane::I8, 0x87)))});
    });
}

// Sixteen bytes of low, high and then zeros.
ir::Value VectorLifter::slide(Value low, Value high, unsigned start) {
    if (start >= 16) return start >= 32 ? zero() : slide(high, zero(), start - 16);
    return start == 0 ? low : ir_.vector(Op::vslide, Lane::I8, {low, high}, start);
}

void VectorLifter::align_bytes() {
    map_sources([&](Value a, Value b, unsigned) {
        return is_mmx_ ? slide(join_low_halves(b, a), zero(), immediate()) : slide(b, a, immediate());
    });
}

void VectorLifter::shift_bytes(bool left) {
    const Halves a = read(first());
    const unsigned count = std::min<unsigned>(immediate(), 16);
    finish(each_half(
        [&](unsigned half) { return left ? slide(zero(), a[half], 16 - count) : slide(a[half], zero(), count); }));
}

void VectorLifter::permute_in_halves(Lane lane) {
    if (!second().is_immediate()) {
        // A double's index is in bit 1.
        return map_sources([&](Value a, Value b, unsigned) {
            const Value indexes = lane == Lane::F64 ? ir_.vector(Op::vshr, Lane::I64, {b, 1}) : b;
            return ir_.vector(Op::vpermute, lane, {a, indexes});
        });
    }
    if (lane == Lane::F32) return shuffle_four(lane, 0);
    map_source([&](Value a, unsigned half) {
        return shuffle(lane, a, a, [&](unsigned n) { return immediate() >> (2 * half + n) & 1; });
    });
}

void VectorLifter::permute_halves() {
    const Halves b = read(second());
    const Halves a = read(first());
    finish(each_half([&](unsigned half) {
        const unsigned choice = immediate() >> 4 * half;
        return choice & 8 ? zero() : (choice & 2 ? b : a)[choice & 1];
    }));
}

void VectorLifter::permute_quadwords() {
    const Halves a = read(operand(1));
    finish(each_half([&](unsigned half) {
        const unsigned low = immediate() >> 4 * half & 3;
        const unsigned high = immediate() >> (4 * half + 2) & 3;
        return shuffle(Lane::I64, a[low / 2], a[high / 2], [&](unsigned n) { return n ? 2 + high % 2 : low % 2; });
    }));
}

void VectorLifter::permute_doublewords() {
    const Halves table = read(second());
    const Halves indexes = read(first());
    finish(each_half([&](unsigned half) {
        const Value from_low = ir_.vector(Op::vpermute, Lane::I32, {table[0], indexes[half]});
        const Value from_high = ir_.vector(Op::vpermute, Lane::I32, {table[1], indexes[half]});
        const Value is_high = ir_.vector(Op::vshl, Lane::I32, {indexes[half], 29});
        return ir_.vector(Op::vselect, Lane::I32, {from_low, from_high, is_high});
    }));
}

}  // namespace transom::guest::x86
