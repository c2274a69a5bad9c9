// vmatch_strings without a loop. Each element of the first string is compared with all of the second at once, after
// those past its end have been made harmless. The ends of the strings are then dealt with in the mask of matches.
#include "codegen/lowering/lowerer.h"

namespace transom::codegen {

using ir::Condition;
using ir::Value;
namespace mode = ir::string_match;

std::optional<Value> Lowerer::match_strings(const Inst& inst) {
    const unsigned kind = inst.immediate & mode::kind_mask;
    // Otherwise each step costs so much that evaluate(), which stops at the string's end, is quicker.
    if (kind != mode::each && !host_.has_vector_registers()) return std::nullopt;
    const Lane lane = inst.immediate & mode::wide ? Lane::I16 : Lane::I8;
    const unsigned count = count_of(lane);
    const u64 all = low_mask(count);
    const auto length_of = [&](unsigned which) {
        if (inst.immediate & mode::has_lengths) return inst.args[2 + which];
        const Value zeros = vector(Op::vsigns, lane, {vector(Op::vequal, lane, {inst.args[which], zero()})});
        return ir_.trailing_zeros(ir_.bit_or(zeros, all + 1));
    };
    const auto first_bits = [&](Value length) { return ir_.sub(ir_.shl(1, length), 1); };
    const Value a = inst.args[0];
    const Value b = inst.args[1];
    const Value a_length = length_of(0);
    const Value b_length = length_of(1);
    const Value in_b = first_bits(b_length);

    Value matches = ir::no_value;
    if (kind == mode::each) {
        const Value in_a = first_bits(a_length);
        const Value equal = vector(Op::vsigns, lane, {vector(Op::vequal, lane, {a, b})});
        const Value in_neither = ir_.bit_xor(ir_.bit_or(in_a, in_b), all);
        matches = ir_.bit_or(in_neither, ir_.bit_and(equal, ir_.bit_and(in_a, in_b)));
    } else if (kind == mode::any) {
        matches = ir_.bit_and(match_any(lane, a, a_length, b), ir_.select(a_length, in_b, 0));
    } else if (kind == mode::ranges) {
        matches = ir_.and_not(in_b, miss_ranges(lane, a, a_length, b, inst.immediate & mode::is_signed));
    } else {
        // Unless b fills its vector, a must end within it.
        const Value last_start = ir_.sub(b_length, a_length);
        const Value starts =
            ir_.select(ir_.compare(Condition::Less, last_start, 0), 0, ir_.sub(ir_.shl(2, last_start), 1));
        const Value is_limited = ir_.select(a_length, ir_.bit_xor(b_length, count), 0);
        matches = ir_.bit_and(match_substring(lane, a, a_length, b), ir_.select(is_limited, starts, all));
    }
    if (!(inst.immediate & mode::negate)) return matches;
    return inst.immediate & mode::negate_only_valid ? ir_.bit_xor(matches, in_b) : ir_.bit_xor(matches, all);
}

// Fills the lanes below `length`.
Value Lowerer::lanes_below(Lane lane, Value length) {
    const Value lengths = repeat_integer(lane, length);
    return vector(Op::vgreater, lane, {lengths, literal(ir::vector_of(lane, [](unsigned n) { return n; }))});
}

// Past its end, the set repeats its first element.
Value Lowerer::match_any(Lane lane, Value set, Value length, Value text) {
    const Value first = repeat_lane(lane, set, 0);
    const Value padded = vector(Op::vselect_bits, lane, {first, set, lanes_below(lane, length)});
    Value found = vector(Op::vequal, lane, {first, text});
    for (unsigned n = 1; n < count_of(lane); ++n) {
        found = bitwise(Op::fior, found, vector(Op::vequal, lane, {repeat_lane(lane, padded, n), text}));
    }
    return vector(Op::vsigns, lane, {found});
}

// Past the last whole pair, the ranges are empty.
Value Lowerer::miss_ranges(Lane lane, Value bounds, Value length, Value text, bool is_signed) {
    const Op greater = is_signed ? Op::vgreater : Op::vgreater_unsigned;
    const Value empty = literal(ir::vector_of(lane, [](unsigned n) { return 1 - n % 2; }));
    const Value padded = vector(Op::vselect_bits, lane, {empty, bounds, lanes_below(lane, ir_.bit_and(length, -2))});
    Value missed = ir::no_value;
    for (unsigned n = 0; n < count_of(lane); n += 2) {
        const Value below = vector(greater, lane, {repeat_lane(lane, padded, n), text});
        const Value outside = bitwise(Op::fior, below, vector(greater, lane, {text, repeat_lane(lane, padded, n + 1)}));
        missed = missed ? bitwise(Op::fand, missed, outside) : outside;
    }
    return vector(Op::vsigns, lane, {missed});
}

// From the last element back: lane n is set while some later element differs from the text that far beyond n.
Value Lowerer::match_substring(Lane lane, Value sought, Value length, Value text) {
    const Value counted = lanes_below(lane, length);
    const Value nothing = zero();
    Value differs = nothing;
    for (unsigned n = count_of(lane); n-- > 0;) {
        const Value equal = vector(Op::vequal, lane, {repeat_lane(lane, sought, n), text});
        const Value here = bitwise(Op::fand_not, repeat_lane(lane, counted, n), equal);
        differs = bitwise(Op::fior, here, vector(Op::vslide, Lane::I8, {differs, nothing}, size_of(lane)));
    }
    return ir_.bit_not(vector(Op::vsigns, lane, {differs}));
}

}  // namespace transom::codegen
