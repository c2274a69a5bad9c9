// Vectors of 256 bits.
//
// An operation of type V256 is the V128 one on each half. Those that change the width of their lanes are the exception:
// their narrower side is one run of lanes from the bottom, and zeros fill a result. One that gives an integer looks at
// all lanes. An operation of any other type reads the low end of a V256 operand, so the low half needs no operation of
// its own.
#pragma once

#include "ir/evaluate.h"
#include "ir/vector.h"

namespace transom::ir {

// A value of any type.
struct Wide {
    u128 low = 0;
    u128 upper = 0;

    u128 half(unsigned which) const { return which == 0 ? low : upper; }
    u64 at(Lane lane, unsigned n) const { return lane_at(half(n / count_of(lane)), lane, n % count_of(lane)); }
    // The lane must be zero so far.
    void put(Lane lane, unsigned n, u64 bits) {
        (n < count_of(lane) ? low : upper) |= u128{bits} << (n % count_of(lane) * bits_in(lane));
    }
    bool operator==(const Wide&) const = default;
};
using WideOperands = std::array<Wide, 4>;

// The sizes of the lanes that an operation reads and writes. They differ only for the exception above.
struct Resizing {
    unsigned from;
    unsigned to;

    bool widens() const { return from < to; }
    bool narrows() const { return from > to; }
};
Resizing resizing_of(const Inst& inst);

// The V128 operation that makes one half of a V256 one. It has the same args.
Inst half_of(const Inst& inst, unsigned which);

// As evaluate(), for any type.
Wide evaluate_wide(const Inst& inst, const WideOperands& operands, FloatEnvironment& environment);

}  // namespace transom::ir
