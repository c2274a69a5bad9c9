// Instructions that rearrange lanes.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::no_value;
using ir::Value;

void Lifter::insert_lane(Value integer) { ir_.set(slot::v(instruction_.d), with_lane(whole_vd(), index(), integer)); }

void Lifter::copy_lane(unsigned from) {
    // A shuffle can name only sixteen lanes.
    if (lane() == Lane::I8) return insert_lane(lane_of(whole_vn(), from));
    const auto pick = [&](unsigned n) { return n == index() ? count_of(lane()) + from : n; };
    ir_.set(slot::v(instruction_.d), shuffled(lane(), whole_vd(), whole_vn(), pick));
}

// For an operation that takes its lanes from all of one operand and then all of the other.
Value Lifter::pairwise(Op op) {
    if (instruction_.is_wide) return lanes(op, vn(), vm());
    const Value both = low_halves(vn(), vm());
    return lanes(op, both, both);
}

Value Lifter::transposed(unsigned part) {
    if (size() >= 2) {
        return shuffled(lane(), vn(), vm(),
                        [&](unsigned n) { return (n % 2 == 0 ? n : count_of(lane()) + n - 1) + part; });
    }
    const Value even_lanes = literal(ir::splat(wide_lane(), low_mask(lane_bits())));
    if (part == 0)
        return bitwise(Op::fior, bitwise(Op::fand, vn(), even_lanes), wide_lanes(Op::vshl, vm(), lane_bits()));
    return bitwise(Op::fior, wide_lanes(Op::vshr, vn(), lane_bits()), bitwise(Op::fand_not, vm(), even_lanes));
}

Value Lifter::zipped_upper_halves() {
    return instruction_.is_wide ? lanes(Op::vinterleave_high, vn(), vm())
                                : upper_half(lanes(Op::vinterleave_low, vn(), vm()));
}

Value Lifter::slid() {
    if (amount() == 0) return vn();
    const Value low = instruction_.is_wide ? vn() : low_halves(vn(), vm());
    return ir_.vector(Op::vslide, Lane::I8, {low, instruction_.is_wide ? vm() : low}, amount());
}

Value Lifter::reversed_within(unsigned bytes) {
    return shuffled(lane(), vn(), no_value, [&](unsigned n) { return n ^ ((bytes >> size()) - 1); });
}

Value Lifter::looked_up() {
    Value found = lanes(Op::vlookup_bounded, whole_vn(), vm());
    for (unsigned i = 1; i < register_count(); ++i) {
        const Value indexes = lanes(Op::vsub, vm(), splat(u64{16} * i));
        found = bitwise(Op::fior, found, lanes(Op::vlookup_bounded, whole(instruction_.n + i), indexes));
    }
    return found;
}

void Lifter::look_up_or_keep() {
    const Value is_beyond = lanes(Op::vgreater_unsigned, vm(), splat(16 * register_count() - 1));
    set_vd(bitwise(Op::fior, looked_up(), bitwise(Op::fand, vd(), is_beyond)));
}

}  // namespace transom::guest::aarch64
