#pragma once

#include <algorithm>
#include <random>

#include "support/bits.h"
#include "support/float/soft_float.h"

namespace transom {

// Seeded floats that crowd around the places where rounding, underflow, overflow and conversion go wrong.
class EdgeFloats {
public:
    explicit EdgeFloats(u64 seed = 1) : random_(seed) {}

    u64 bits() { return random_(); }

    u64 integer() { return one_of<u64>({bits(), bit(), bit() - 1, -bit(), bit() + bit() + 1, bits() >> bits() % 64}); }

    u128 next(soft_float::Format format) {
        const i64 bias = format.max_exponent();
        const i64 top = 2 * bias + 1;
        const i64 limit_of_another_type = one_of<i64>({-149, -126, -24, -14, 15, 31, 63, 127});
        const i64 centre = one_of<i64>({0, 0, top, bias, bias, bias / 2, bias + limit_of_another_type});
        const i64 spread = one_of<i64>({0, 1, 2, format.precision + 2});
        const u64 exponent = std::clamp<i64>(centre - spread + bits() % (2 * spread + 1), 0, top);

        const unsigned width = format.precision - !format.stores_leading_bit;
        const u64 leading = u64{format.stores_leading_bit && exponent != 0} << (format.precision - 1);
        const u64 fraction = one_of<u64>({0, ~u64{0}, integer(), integer()}) & low_mask(format.precision - 1);
        return u128{(bits() & 1) << format.exponent_bits | exponent} << width | leading | fraction;
    }

private:
    u64 bit() { return u64{1} << bits() % 64; }

    template <typename T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[bits() % choices.size()];
    }

    std::mt19937_64 random_;
};

}  // namespace transom
