// Integer operations, element by element.
#include "guest/riscv64/vector/cryptography.h"
#include "guest/riscv64/vector/inline_lifter.h"

namespace transom::guest::riscv64 {

using ir::Value;
using enum Operation;

Value InlineLifter::integer_operand(const Lanes& lanes, Slice slice, bool is_second) {
    const Group& group = is_second ? operands_.second : first_;
    if (group.count == 0) return is_second && vector_.source != Source::Unused ? repeated_scalar(lanes) : ir::no_value;
    return lanes.extended(read(group, slice), group.element_size,
                          is_second ? vector_.second_is_signed() : vector_.first_is_signed());
}

Value InlineLifter::integer_slice(Slice slice) {
    const Lanes lanes = lanes_of(widest_size_, slice);
    const Inputs inputs{lanes, slice, integer_operand(lanes, slice, false), integer_operand(lanes, slice, true)};
    if (vector_.shape == Shape::Comparing) return comparison(inputs);
    const Value result = integer_result(inputs);
    return vector_.shape == Shape::Narrowing ? lanes.truncated(result) : result;
}

// Hosts multiply 32 bits by 32 more readily than 64 by 64.
Value InlineLifter::product(const Lanes& lanes, Value a, Value b) {
    const bool has_like_halves =
        vector_.shape == Shape::Widening && vector_.first_is_signed() == vector_.second_is_signed();
    if (lanes.size() != 8 || !has_like_halves) return lanes(Op::vmul, a, b);
    return lanes.of_size(4)(vector_.first_is_signed() ? Op::vmul_even_signed : Op::vmul_even_unsigned, a, b);
}

Value InlineLifter::high_product(const Inputs& in) {
    const auto& [lanes, slice, a, b] = in;
    if (vector_.numbers == Numbers::Signed) return lanes(Op::vmul_high_signed, a, b);
    const Value high = lanes(Op::vmul_high_unsigned, a, b);
    if (vector_.numbers == Numbers::Unsigned) return high;
    // Taken as unsigned, a negative factor is too large by one unit of the upper half.
    return lanes(Op::vsub, high, lanes(Op::fand, b, lanes.is_less(a, lanes.each(0), true)));
}

// An integer if the operand is a scalar. The complement is what it lacks of the lanes' width.
Value InlineLifter::shift_count(const Inputs& in, bool is_complement) {
    const Lanes& lanes = in.lanes;
    if (vector_.source != Source::Vector) {
        const Value count = ir_.bit_and(scalar(), lanes.bits() - 1);
        return is_complement ? ir_.sub(lanes.bits(), count) : count;
    }
    const Value counts = lanes(Op::fand, in.b, lanes.each(lanes.bits() - 1));
    return is_complement ? lanes(Op::vsub, lanes.each(lanes.bits()), counts) : counts;
}

Value InlineLifter::shifted(const Inputs& in, Op op, bool by_complement) {
    if (op == Op::vshr && vector_.first_is_signed()) op = Op::vsar;
    if (vector_.source == Source::Vector)
        op = op == Op::vshl ? Op::vshl_each : op == Op::vshr ? Op::vshr_each : Op::vsar_each;
    return in.lanes(op, in.a, shift_count(in, by_complement));
}

Value InlineLifter::integer_result(const Inputs& in) {
    const auto& [lanes, slice, a, b] = in;
    if (const std::optional<Fusion> fusion = fusion_of(operation_)) {
        const Value old = read(destination_, slice);
        const Value term = product(lanes, fusion->multiplies_destination ? old : a, b);
        return lanes(fusion->negates_product ? Op::vsub : Op::vadd, fusion->multiplies_destination ? a : old, term);
    }
    const bool is_signed = vector_.first_is_signed();
    switch (operation_) {
        case Move: return b;
        case Copy: return a;
        case Merge: return lanes.choose(v0_lanes(lanes, slice), b, a);
        case Add: return lanes(Op::vadd, a, b);
        case Subtract: return lanes(Op::vsub, a, b);
        case ReverseSubtract: return lanes(Op::vsub, b, a);
        // A mask's lanes are -1.
        case AddCarry: return lanes(Op::vsub, lanes(Op::vadd, a, b), v0_lanes(lanes, slice));
        case SubtractBorrow: return lanes(Op::vadd, lanes(Op::vsub, a, b), v0_lanes(lanes, slice));
        case Minimum: return lanes(is_signed ? Op::vmin_signed : Op::vmin_unsigned, a, b);
        case Maximum: return lanes(is_signed ? Op::vmax_signed : Op::vmax_unsigned, a, b);
        case Multiply: return product(lanes, a, b);
        case MultiplyHigh: return high_product(in);
        case Divide:
        case Remainder:
        case LeadingZeros:
        case TrailingZeros: return by_elements(in);
        case SaturatingAdd:
        case SaturatingSubtract: return fixed_point_result(in);
        default: return vector_.rounds_fixed() ? fixed_point_result(in) : bitwise_result(in);
    }
}

Value InlineLifter::bitwise_result(const Inputs& in) {
    const auto& [lanes, slice, a, b] = in;
    const auto reversed_bytes = [&] {
        const u64 pattern = ir::shuffle_pattern(ir::Lane::I8, [&](unsigned n) { return n ^ (in.lanes.size() - 1); });
        return in.lanes.of_size(1)(Op::vshuffle, in.a, {}, {}, static_cast<i64>(pattern));
    };
    Cryptography bits(StepBuilder{ir_, lanes.type});
    switch (operation_) {
        case And: return lanes(Op::fand, a, b);
        case Or: return lanes(Op::fior, a, b);
        case Xor: return lanes(Op::fxor, a, b);
        case AndNot: return lanes(Op::fand_not, a, b);
        case ShiftLeft: return shifted(in, Op::vshl);
        case ShiftRight: return shifted(in, Op::vshr);
        case RotateLeft:
        case RotateRight: {
            const Value raised = shifted(in, Op::vshl, operation_ == RotateRight);
            return lanes(Op::fior, raised, shifted(in, Op::vshr, operation_ == RotateLeft));
        }
        case ReverseBytes: return reversed_bytes();
        case ReverseBitsOfBytes: return bits.reversed_bits_of_bytes(a);
        case ReverseBits: return bits.reversed_bits_of_bytes(reversed_bytes());
        case Popcount: return lanes(Op::vpopcount, a);
        default: {
            const Value of_even = lanes(Op::vmul_carryless, a, b);
            const Value of_odd = lanes(Op::vmul_carryless, a, b, {}, 0x11);
            return lanes(operation_ == CarrylessLow ? Op::vinterleave_low : Op::vinterleave_high, of_even, of_odd);
        }
    }
}

Value InlineLifter::comparison(const Inputs& in) {
    const auto& [lanes, slice, a, b] = in;
    const bool is_signed = vector_.first_is_signed();
    switch (operation_) {
        case IsEqual: return lanes(Op::vequal, a, b);
        case IsUnequal: return lanes.inverted(lanes(Op::vequal, a, b));
        case IsLess: return lanes.is_less(a, b, is_signed);
        case IsGreater: return lanes.is_less(b, a, is_signed);
        case IsAtMost: return lanes.inverted(lanes.is_less(b, a, is_signed));
        default: break;
    }
    // A sum carries if the second term is above what the first leaves, and with a carry also if it is just that.
    const Value room = operation_ == CarryOut ? lanes.inverted(a) : a;
    const Value overflows = lanes.is_less(room, b, false);
    if (!vector_.uses_v0) return overflows;
    const Value is_at_limit = lanes(Op::vequal, room, b);
    return lanes(Op::fior, overflows, lanes(Op::fand, is_at_limit, v0_lanes(lanes, slice)));
}

Value InlineLifter::by_elements(const Inputs& in) {
    const Lanes& lanes = in.lanes;
    const bool is_signed = vector_.first_is_signed();
    const Type type = lanes.size() == 8 ? Type::I64 : Type::I32;
    std::vector<Value> results;
    for (unsigned n = 0; n < in.slice.count; ++n) {
        const Value a = lanes.extract(in.a, n, is_signed);
        if (operation_ == LeadingZeros) {
            results.push_back(ir_.sub(ir_.leading_zeros(a), 64 - lanes.bits()));
        } else if (operation_ == TrailingZeros) {
            results.push_back(ir_.trailing_zeros(ir_.bit_or(a, ~low_mask(lanes.bits()))));
        } else {
            const Op of_signed = operation_ == Divide ? Op::div_signed : Op::rem_signed;
            const Op of_unsigned = operation_ == Divide ? Op::div_unsigned : Op::rem_unsigned;
            results.push_back(
                ir_.emit(is_signed ? of_signed : of_unsigned, type, {a, lanes.extract(in.b, n, is_signed)}));
        }
    }
    return lanes.assembled(results);
}

}  // namespace transom::guest::riscv64
