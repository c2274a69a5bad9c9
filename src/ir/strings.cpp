// Hosts without a vector unit call this from translated code. So it compares an element of the first string with all of
// the second at once, in integer arithmetic, and stops at the first string's end.
#include "ir/strings.h"

#include "ir/vector.h"

namespace transom::ir {
namespace {

namespace mode = string_match;

// Sets of lanes, each as the top bits of a vector.
template <Lane lane>
class Matcher {
public:
    static u64 match(unsigned options, const Operands& operands) {
        const auto length_of = [&](unsigned which) -> unsigned {
            if (options & mode::has_lengths) return std::min<unsigned>(operands[2 + which], count);
            return std::countr_zero(to_bits(equal(operands[which], 0)) | 1U << count);
        };
        const unsigned a_length = length_of(0);
        const unsigned b_length = length_of(1);
        // Flipping the signs turns the signed order into the unsigned one.
        const u128 bias = options & mode::is_signed ? tops : 0;
        const u64 matches =
            compare(options & mode::kind_mask, operands[0] ^ bias, a_length, operands[1] ^ bias, b_length);
        if (!(options & mode::negate)) return matches;
        return matches ^ low_mask(options & mode::negate_only_valid ? b_length : count);
    }

private:
    static constexpr unsigned bits = bits_in(lane);
    static constexpr unsigned count = count_of(lane);
    static constexpr u128 tops = splat(lane, 1U << (bits - 1));

    static u128 equal(u128 a, u128 b) { return ~((((a ^ b) & ~tops) + ~tops) | (a ^ b)) & tops; }
    // By the top bits where they differ, and else by the rest.
    static u128 at_least(u128 a, u128 b) { return ((a & ~b) | (~(a ^ b) & ((a | tops) - (b & ~tops)))) & tops; }

    // Removes the first element, and gives it in every lane.
    static u128 take(u128& string) {
        const u64 word = (static_cast<u64>(string) & low_mask(bits)) * static_cast<u64>(splat(lane, 1));
        string >>= bits;
        return u128{word} << 64 | word;
    }

    // A product gathers each word's top bits at its own top.
    static u64 to_bits(u128 lanes) {
        constexpr unsigned per_word = count / 2;
        constexpr u64 gatherer = low_mask(per_word * (bits - 1)) / low_mask(bits - 1);
        const auto gather = [](u64 word) { return word * gatherer >> (64 - per_word); };
        return gather(lanes) | gather(lanes >> 64) << per_word;
    }

    static u64 compare(unsigned kind, u128 a, unsigned a_length, u128 b, unsigned b_length) {
        const u64 in_a = low_mask(a_length);
        const u64 in_b = low_mask(b_length);
        u128 found = 0;
        switch (kind) {
            case mode::each: return (to_bits(equal(a, b)) & in_a & in_b) | (low_mask(count) & ~(in_a | in_b));
            case mode::any:
                for (unsigned k = 0; k < a_length; ++k) found |= equal(take(a), b);
                return to_bits(found) & in_b;
            case mode::ranges:
                for (unsigned k = 0; k + 1 < a_length; k += 2) {
                    const u128 lowest = take(a);
                    found |= at_least(b, lowest) & at_least(take(a), b);
                }
                return to_bits(found) & in_b;
            default:
                u64 missed = 0;
                for (unsigned k = 0; k < a_length; ++k)
                    missed |= (low_mask(count) & ~(to_bits(equal(take(a), b)) & in_b)) >> k;
                return low_mask(count) ^ missed;
        }
    }
};

}  // namespace

u64 match_strings(unsigned options, const Operands& operands) {
    return (options & mode::wide ? Matcher<Lane::I16>::match : Matcher<Lane::I8>::match)(options, operands);
}

}  // namespace transom::ir
