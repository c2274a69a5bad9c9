// Short cuts for the commonest instructions with the commonest operands: normal numbers, the default rounding and
// precision, and no exception but a masked inexact one. Each gives way to the whole unit on anything else.
#include <bit>
#include <optional>

#include "guest/x86/x87/x87_unit.h"
#include "guest/x86/x87/x87_words.h"
#include "support/bits.h"

namespace transom::guest::x86::x87 {
namespace {

constexpr i32 bias = 0x3fff;
constexpr u64 integer_bit = u64{1} << 63;

struct Unpacked {
    u64 significand;
    i32 exponent;  // Biased.
    bool negative;

    bool is_normal() const { return (significand & integer_bit) && exponent > 0 && exponent <= 2 * bias; }
    bool is_zero() const { return significand == 0 && exponent == 0; }
    X87Register packed() const { return {significand, static_cast<u16>(negative << 15 | exponent)}; }
};

Unpacked unpack(X87Register value) {
    return {value.significand, value.sign_exponent & 0x7fff, value.sign_exponent >> 15 != 0};
}

struct Narrow {
    unsigned fraction_bits;
    i32 bias;
};
constexpr Narrow narrow_format(unsigned size) { return size == 4 ? Narrow{23, 127} : Narrow{52, 1023}; }

// With more bits than a register holds, of which the lowest is set if any were lost.
struct Unrounded {
    u128 significand;  // Not zero, and with its point below bit 127.
    i32 exponent;
    bool negative;
};

std::optional<Unrounded> sum(Unpacked a, Unpacked b) {
    if (std::pair(a.exponent, a.significand) < std::pair(b.exponent, b.significand)) std::swap(a, b);
    const i32 gap = a.exponent - b.exponent;
    if (gap > 63) return std::nullopt;
    const u128 large = u128{a.significand} << 63, small = u128{b.significand} << (63 - gap);
    const u128 total = a.negative == b.negative ? large + small : large - small;
    return total != 0 ? std::optional(Unrounded{total, a.exponent + 1, a.negative}) : std::nullopt;
}

Unrounded product(Unpacked a, Unpacked b) {
    return {u128{a.significand} * b.significand, a.exponent + b.exponent - bias + 1, a.negative != b.negative};
}

Unrounded quotient(Unpacked a, Unpacked b) {
    const bool is_small = a.significand < b.significand;
    const u128 dividend = u128{a.significand} << (63 + is_small);
    const u64 whole = dividend / b.significand;
    const u64 rest = dividend - u128{whole} * b.significand;
    // A quotient is never a tie.
    const u64 fraction = rest > b.significand - rest ? ~u64{0} : rest != 0;
    return {u128{whole} << 64 | fraction, a.exponent - b.exponent + bias - is_small, a.negative != b.negative};
}

class Shortcut {
public:
    Shortcut(void* state, u64 command)
        : unit_(static_cast<State*>(state)->x87), command_(std::bit_cast<Command>(command)), words_(unit_.words) {
        words_.status &= ~status::c1;
    }

    std::optional<Unpacked> source() {
        return words_.is_empty(command_.source) ? std::nullopt : std::optional(unpack(at(command_.source)));
    }

    std::optional<Unpacked> convert(u64 low, u64 high) const {
        if (command_.data == Data::Decimal) return std::nullopt;
        if (command_.size == 10) return unpack({low, static_cast<u16>(high)});
        if (low == 0) return Unpacked{};
        const i64 extended = sign_extend(low, 8 * command_.size);
        if (command_.data == Data::Integer) {
            const u64 magnitude = extended < 0 ? -static_cast<u64>(extended) : extended;
            const int shift = std::countl_zero(magnitude);
            return Unpacked{magnitude << shift, bias + 63 - shift, extended < 0};
        }
        const auto [fraction_bits, narrow_bias] = narrow_format(command_.size);
        const auto exponent = static_cast<i32>(low >> fraction_bits & (2 * narrow_bias + 1));
        if (exponent == 0 || exponent > 2 * narrow_bias) return std::nullopt;
        return Unpacked{integer_bit | low << (63 - fraction_bits), exponent - narrow_bias + bias, extended < 0};
    }

    bool load(Unpacked value) {
        if (!words_.is_empty(7)) return false;
        words_.top = words_.physical(7);
        return finish(0, value.packed());
    }

    bool copy() { return !words_.is_empty(0) && finish(command_.destination, at(0)); }

    bool exchange() {
        if (words_.is_empty(0) || words_.is_empty(command_.source)) return false;
        std::swap(at(0), at(command_.source));
        return finish(unit_.words);
    }

    bool calculate(Operation operation, Unpacked b) {
        if (words_.is_empty(command_.destination) || !rounds_by_default()) return false;
        Unpacked a = unpack(at(command_.destination));
        if (!a.is_normal() || !b.is_normal()) return false;

        using enum Operation;
        if (operation == SubtractFrom || operation == DivideInto) std::swap(a, b);
        b.negative ^= operation == Subtract || operation == SubtractFrom;
        const auto exact = operation < Multiply ? sum(a, b) : operation == Multiply ? product(a, b) : quotient(a, b);
        if (!exact) return false;
        const auto high_half = static_cast<u64>(exact->significand >> 64);
        if (high_half == 0) return false;
        const int shift = std::countl_zero(high_half);
        const u128 normalized = exact->significand << shift;
        // A carry out of the significand leaves zero, which is not normal.
        const Unpacked result{round(normalized >> 64, normalized), exact->exponent - shift, exact->negative};
        return result.is_normal() && finish(command_.destination, result.packed());
    }

    // Gives ZF and CF.
    std::optional<u64> relate() {
        if (words_.is_empty(0) || words_.is_empty(command_.source)) return std::nullopt;
        const Unpacked a = unpack(at(0)), b = unpack(at(command_.source));
        const auto rank = [](Unpacked value) {
            const i128 magnitude = i128{value.exponent} << 64 | value.significand;
            return value.negative ? -magnitude : magnitude;
        };
        if (!(a.is_normal() || a.is_zero()) || !(b.is_normal() || b.is_zero())) return std::nullopt;
        words_.status = unit_.words.status;
        finish(unit_.words);
        return rank(a) < rank(b) ? rflag::carry : rank(a) == rank(b) ? rflag::zero : 0;
    }

    bool prepare_store() {
        if (words_.is_empty(0) || command_.data != Data::Float) return false;
        unit_.outgoing = at(0);
        if (command_.size < 10) {
            const auto [fraction_bits, narrow_bias] = narrow_format(command_.size);
            const Unpacked value = unpack(at(0));
            const i64 exponent = value.exponent - bias + narrow_bias;
            if (!value.is_normal() || !rounds_by_default() || exponent < 1 || exponent >= 2 * narrow_bias) return false;
            // The integer bit, and any carry out of the fraction, add to the exponent.
            const u64 rounded =
                round(value.significand >> (63 - fraction_bits), value.significand << (fraction_bits + 1));
            unit_.outgoing.significand =
                u64{value.negative} << (8 * command_.size - 1) | (((exponent - 1) << fraction_bits) + rounded);
        }
        return finish(unit_.outgoing_words);
    }

private:
    X87Register& at(unsigned place) { return unit_.registers[words_.physical(place)]; }
    bool rounds_by_default() const {
        constexpr u16 relevant = 0xf00 | status::inexact;
        return (unit_.control & relevant) == (initial_control & relevant);
    }

    u64 round(u64 kept, u64 fraction) {
        const bool goes_up = fraction > integer_bit - (kept & 1);
        words_.status |= (fraction != 0 ? status::inexact : 0) | (goes_up ? status::c1 : 0);
        return kept + goes_up;
    }

    bool finish(unsigned place, X87Register result) {
        at(place) = result;
        words_.fill(place);
        return finish(unit_.words);
    }

    bool finish(X87Words& to) {
        if (command_.pops != 0) words_.pop();
        to = words_;
        return true;
    }

    X87State& unit_;
    const Command command_;
    X87Words words_;
};

u64 execute(void* state, u64 command, u64 low, u64 high, u64) {
    return execute_fully(static_cast<State*>(state)->x87, std::bit_cast<Command>(command), u128{high} << 64 | low);
}

// One function for each operation and kind of operand, so that it has little to decide.
template <Operation operation, bool in_memory>
[[gnu::flatten]] u64 execute_quickly(void* state, u64 command, u64 low, u64 high, u64) {
    using enum Operation;
    Shortcut shortcut(state, command);
    if constexpr (operation == Relate) {
        if (const auto flags = shortcut.relate()) return *flags;
    } else if constexpr (operation == Store || operation == Exchange) {
        if (operation == Store ? shortcut.copy() : shortcut.exchange()) return 0;
    } else if (const auto source = in_memory ? shortcut.convert(low, high) : shortcut.source()) {
        if (operation == Load ? shortcut.load(*source) : shortcut.calculate(operation, *source)) return 0;
    }
    return execute(state, command, low, high, 0);
}

template <Operation operation, bool in_memory = false>
constexpr ir::Helper quick_helper{"x87", execute_quickly<operation, in_memory>, ir::Helper::Reach::PlainState};
constexpr ir::Helper full_helper{"x87", execute, ir::Helper::Reach::PlainState};

template <Operation operation>
const ir::Helper& helper_by_source(Command command) {
    return command.data == Data::None ? quick_helper<operation> : quick_helper<operation, true>;
}

}  // namespace

const ir::Helper& helper_for(Command command) {
    using enum Operation;
    switch (command.operation) {
        case Load: return helper_by_source<Load>(command);
        case Add: return helper_by_source<Add>(command);
        case Subtract: return helper_by_source<Subtract>(command);
        case SubtractFrom: return helper_by_source<SubtractFrom>(command);
        case Multiply: return helper_by_source<Multiply>(command);
        case Divide: return helper_by_source<Divide>(command);
        case DivideInto: return helper_by_source<DivideInto>(command);
        case Store: return quick_helper<Store>;
        case Exchange: return quick_helper<Exchange>;
        case Relate:
        case RelateQuietly: return quick_helper<Relate>;
        default: return full_helper;
    }
}

[[gnu::flatten]] u64 prepare_store(void* state, u64 command, u64 address, u64, u64) {
    if (!Shortcut(state, command).prepare_store()) {
        prepare_store_fully(static_cast<State*>(state)->x87, std::bit_cast<Command>(command), address);
    }
    return 0;
}

}  // namespace transom::guest::x86::x87
