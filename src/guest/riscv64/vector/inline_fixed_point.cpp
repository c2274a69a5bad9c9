// Arithmetic that saturates, or rounds as vxrm says.
#include "guest/riscv64/vector/inline_lifter.h"

namespace transom::guest::riscv64 {

using ir::Value;

// The fraction is the bits that were shifted out, at the top of each lane. Its lowest bit is always clear.
Value InlineLifter::rounded(const Lanes& lanes, Value kept, Value fraction) {
    switch (static_cast<FixedRounding>(facts_.rounding)) {
        case FixedRounding::HalfUp: return lanes(Op::vsub, kept, lanes.is_less(fraction, lanes.each(0), true));
        case FixedRounding::HalfToEven: {
            const Value nudged = lanes(Op::fior, fraction, lanes(Op::fand, kept, lanes.each(1)));
            return lanes(Op::vsub, kept, lanes.is_less(lanes.each(lanes.sign_bit()), nudged, false));
        }
        case FixedRounding::Down: return kept;
        case FixedRounding::ToOdd: {
            const Value is_exact = lanes(Op::vequal, fraction, lanes.each(0));
            return lanes(Op::fior, kept, lanes(Op::fand_not, lanes.each(1), is_exact));
        }
    }
    __builtin_unreachable();
}

// An element has saturated if its lane is not zero.
void InlineLifter::note_saturation(const Inputs& in, Value differences) {
    const Value active = active_lanes_to_end(in.lanes, in.slice);
    const Value any = in.lanes(Op::vtest, differences, active ? active : differences);
    saturated_ = saturated_ ? ir_.bit_or(saturated_, any) : any;
}

Value InlineLifter::fixed_point_result(const Inputs& in) {
    using enum Operation;
    const auto& [lanes, slice, a, b] = in;
    const bool is_signed = vector_.first_is_signed();
    const auto saturated = [&](Value result, Value wrapped) {
        note_saturation(in, in.lanes(Op::fxor, result, wrapped));
        return result;
    };
    switch (operation_) {
        case SaturatingAdd: {
            const Value sum = lanes(is_signed ? Op::vadd_saturate_signed : Op::vadd_saturate_unsigned, a, b);
            return saturated(sum, lanes(Op::vadd, a, b));
        }
        case SaturatingSubtract: {
            const Value difference = lanes(is_signed ? Op::vsub_saturate_signed : Op::vsub_saturate_unsigned, a, b);
            return saturated(difference, lanes(Op::vsub, a, b));
        }
        case AveragingAdd:
        case AveragingSubtract: {
            const bool rounds_up = static_cast<FixedRounding>(facts_.rounding) == FixedRounding::HalfUp;
            if (operation_ == AveragingAdd && rounds_up && !is_signed) return lanes(Op::vaverage, a, b);
            // The bits that differ count half, and the carries or borrows in full.
            const Value differing = lanes(Op::fxor, a, b);
            const Value halves = lanes.shifted_right(differing, 1, is_signed);
            const Value kept = operation_ == AveragingAdd ? lanes(Op::vadd, halves, lanes(Op::fand, a, b))
                                                          : lanes(Op::vsub, halves, lanes(Op::fand_not, b, a));
            return rounded(lanes, kept, lanes(Op::vshl, differing, lanes.bits() - 1));
        }
        case FractionalMultiply: {
            const Value low = lanes(Op::vmul, a, b);
            const Value high = lanes(Op::vmul_high_signed, a, b);
            const Value doubled = lanes(Op::vadd, high, high);
            const Value kept = lanes(Op::fior, doubled, lanes(Op::vshr, low, lanes.bits() - 1));
            const Value result = rounded(lanes, kept, lanes(Op::vadd, low, low));
            // Only the square of the lowest number gives that number.
            return saturated(lanes(Op::fxor, result, lanes(Op::vequal, result, lanes.each(lanes.sign_bit()))), result);
        }
        default: break;
    }
    const Value kept = shifted(in, Op::vshr);
    const bool shifts_by_zero = vector_.source == Source::Immediate && imm() % lanes.bits() == 0;
    const Value result = shifts_by_zero ? kept : rounded(lanes, kept, shifted(in, Op::vshl, true));
    if (operation_ == RoundingShift) return result;
    const u64 highest = low_mask(lanes.bits() / 2 - is_signed);
    const Value capped = lanes(is_signed ? Op::vmin_signed : Op::vmin_unsigned, result, lanes.each(highest));
    return saturated(is_signed ? lanes(Op::vmax_signed, capped, lanes.each(~highest)) : capped, result);
}

}  // namespace transom::guest::riscv64
