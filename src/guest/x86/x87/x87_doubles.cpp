#include "guest/x86/x87/x87_doubles.h"

#include <bit>

#include "guest/x86/vector/mxcsr.h"
#include "guest/x86/x87/x87_words.h"
#include "support/bits.h"
#include "support/float/soft_float.h"

namespace transom::guest::x86::x87 {
namespace {

using namespace soft_float;

// In place of an empty register's value, until one is pushed there. Even an empty one shows in fxsave and to MMX.
constexpr u64 untouched = ~u64{0};

// Giving up costs about as much as this many runs of instructions do in the X87State, so data that keep causing it
// are at most twice as slow as they would be there.
constexpr u8 refusals_after_giving_up = 4;

constexpr unsigned dropped_bits = extended80.precision - binary64.precision;
constexpr i32 bias_difference = extended80.max_exponent() - binary64.max_exponent();
constexpr u64 integer_bit = u64{1} << 63;
constexpr unsigned fraction_bits = binary64.precision - 1;

bool is_double(X87Register value) {
    const i32 biased = value.sign_exponent & 0x7fff;
    if (biased == 0) return value.significand == 0;
    const i32 exponent = biased - extended80.max_exponent();
    const bool is_in_range = exponent >= -doubles_exponent_limit && exponent < doubles_exponent_limit;
    return is_in_range && (value.significand & (integer_bit | low_mask(dropped_bits))) == integer_bit;
}

u64 to_double(X87Register value) {
    const u64 sign = u64{value.sign_exponent} >> 15 << 63;
    if (value.significand == 0) return sign;
    const u64 exponent = (value.sign_exponent & 0x7fff) - bias_difference;
    return sign | exponent << fraction_bits | (value.significand & ~integer_bit) >> dropped_bits;
}

X87Register from_double(u64 bits) {
    const auto sign = static_cast<u16>(bits >> 63 << 15);
    if (bits << 1 == 0) return {0, sign};
    const u64 exponent = bit_field(bits, 62, fraction_bits) + bias_difference;
    return {integer_bit | bits << dropped_bits, static_cast<u16>(sign | exponent)};
}

}  // namespace

bool rounds_up(u64 step, u64 a, u64 b) {
    const Number x = unpack(a, binary64), y = unpack(b, binary64);
    Context context;
    Number exact = x;
    switch (static_cast<RoundingStep>(step & ~to_single)) {
        case RoundingStep::NotUp: return false;
        case RoundingStep::Up: return true;
        case RoundingStep::Add: exact = add(x, y, context); break;
        case RoundingStep::Subtract: exact = subtract(x, y, context); break;
        case RoundingStep::Multiply: exact = multiply(x, y, context); break;
        case RoundingStep::Divide: exact = divide(x, y, context); break;
        case RoundingStep::SquareRoot: exact = square_root(x, context); break;
        case RoundingStep::Copy: break;
        case RoundingStep::ToInteger: to_integer(x, context); return context.rounded_up;
    }
    round(exact, step & to_single ? binary32 : binary64, context);
    return context.rounded_up;
}

bool suits_doubles(const State& state) {
    const X87State& unit = state.x87;
    const bool host_rounds_to_nearest = rounding_of(state.mxcsr >> mxcsr::rounding_shift) == Rounding::NearestEven;
    const bool is_inexact_quietly = (unit.words.status & (status::inexact | status::pending)) == status::inexact;
    if (!host_rounds_to_nearest || !is_inexact_quietly || (unit.control & control::full_precision)) return false;
    for (int place = 0; place < std::popcount(unit.words.valid); ++place) {
        if (unit.words.is_empty(place) || !is_double(unit.registers[unit.words.physical(place)])) return false;
    }
    return true;
}

// The words are left as they would be with the stack empty.
void move_to_doubles(State& state) {
    X87State& unit = state.x87;
    X87Doubles& doubles = state.x87_doubles;
    const int depth = std::popcount(unit.words.valid);
    doubles.stack.fill(untouched);
    for (int height = depth; height-- > 0; unit.words.pop()) {
        doubles.stack[height] = to_double(unit.registers[unit.words.top]);
    }
    doubles.level = depth + 1;
    doubles.rounding = static_cast<u8>(unit.words.status & status::c1 ? RoundingStep::Up : RoundingStep::NotUp);
    unit.words.status &= ~status::c1;
    unit.place = state.mxcsr & mxcsr_flags_of(float_flag::inexact) ? X87Place::Doubles : X87Place::DoublesAlone;
}

void take_from_doubles(State& state) {
    X87State& unit = state.x87;
    X87Doubles& doubles = state.x87_doubles;
    for (unsigned height = 0; height < doubles.stack.size(); ++height) {
        const u64 bits = doubles.stack[height];
        if (bits != untouched) unit.registers[unit.words.physical(7 - height)] = from_double(bits);
    }
    for (u64 level = 1; level < (doubles.level & ~gives_up); ++level) {
        unit.words.top = unit.words.physical(7);
        unit.words.fill(0);
    }
    if (rounds_up(doubles.rounding, doubles.rounded[0], doubles.rounded[1])) unit.words.status |= status::c1;
    if (doubles.level & gives_up) doubles.refusals = refusals_after_giving_up;
    doubles.level = 0;
    unit.place = X87Place::State;
}

}  // namespace transom::guest::x86::x87
