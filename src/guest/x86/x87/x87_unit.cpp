// Exceptions come in two rounds. An invalid operation, a division by zero or a denormal operand is found first, and if
// it is unmasked the instruction changes nothing but the status word. Overflow, underflow and inexactness come from
// rounding, and a register gets its result even if they are unmasked.
#include "guest/x86/x87/x87_unit.h"

#include <optional>
#include <tuple>

#include "guest/x86/x87/x87_math.h"
#include "guest/x86/x87/x87_words.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"

namespace transom::guest::x86::x87 {
namespace {

using namespace soft_float;

constexpr u16 sign_bit = 0x8000;
constexpr u16 conditions = status::c0 | status::c2 | status::c3;
constexpr u16 early_exceptions = status::invalid | status::denormal | status::divide_by_zero;
constexpr X87Register indefinite{u64{3} << 62, 0xffff};
constexpr unsigned decimal_digits = 18;
constexpr i32 largest_angle_exponent = 62;

// An unmasked overflow or underflow brings the exponent back into range by this much.
constexpr i32 exponent_wrap = 3 << 13;

constexpr u128 bits_of(X87Register value) { return u128{value.sign_exponent} << 64 | value.significand; }
constexpr X87Register register_of(u128 bits) { return {static_cast<u64>(bits), static_cast<u16>(bits >> 64)}; }
X87Register register_of(const Number& number) { return register_of(pack(number, extended80)); }
constexpr Format format_of(unsigned size) { return size == 4 ? binary32 : size == 8 ? binary64 : extended80; }

struct Input : Number {
    enum class Flaw : u8 { None, Denormal, Unsupported, Missing } flaw = Flaw::None;
};

Input input_of(X87Register value) {
    const bool has_exponent = (value.sign_exponent & ~sign_bit) != 0;
    if (has_exponent && value.significand >> 63 == 0) return {default_nan, Input::Flaw::Unsupported};
    return {unpack(bits_of(value), extended80),
            has_exponent || value.significand == 0 ? Input::Flaw::None : Input::Flaw::Denormal};
}

Number from_decimal(u128 bits) {
    u64 magnitude = 0;
    for (unsigned i = decimal_digits; i-- > 0;) magnitude = 10 * magnitude + (bits >> 4 * i & 15);
    return from_integer(bits >> 79 & 1, magnitude);
}

std::optional<u128> to_decimal(i128 integer, bool negative) {
    u128 magnitude = negative ? -integer : integer;
    u128 bits = u128{negative} << 79;
    for (unsigned i = 0; i < decimal_digits; ++i, magnitude /= 10) bits |= magnitude % 10 << 4 * i;
    return magnitude == 0 ? std::optional(bits) : std::nullopt;
}

// One instruction's work.
class Execution {
public:
    Execution(X87State& unit, Command command) : unit_(unit), command_(command), words_(unit.words) {
        words_.status &= ~status::c1;
        constexpr std::array roundings{Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::TowardZero};
        context_.rounding = roundings[unit_.control >> 10 & 3];
    }

    u64 run(u128 memory);
    void prepare_store(u64 address);

    X87Words retire() {
        for (unsigned i = 0; i < command_.pops && !is_abandoned_; ++i) words_.pop();
        if (is_unmasked(words_.status)) words_.status |= status::pending;
        return words_;
    }

private:
    bool is_unmasked(u16 flags) const { return (flags & ~unit_.control & status::exceptions) != 0; }
    void keep_c1() { words_.status |= unit_.words.status & status::c1; }
    void set_conditions(u16 bits) { words_.status = (words_.status & ~conditions) | bits; }

    void raise(u16 flags) {
        words_.status |= flags;
        is_abandoned_ |= is_unmasked(flags & early_exceptions);
    }

    void write(unsigned place, X87Register value) {
        if (is_abandoned_) return;
        unit_.registers[words_.physical(place)] = value;
        words_.fill(place);
    }

    void push(X87Register value) {
        if (is_abandoned_) return;
        words_.top = words_.physical(7);
        write(0, value);
    }

    // Pushing onto a full stack is an invalid operation, which C1 tells from using an empty register.
    bool overflows() {
        if (words_.is_empty(7)) return false;
        raise(status::invalid | status::stack_fault | status::c1);
        return true;
    }

    X87Register read_bits(unsigned place) {
        if (!words_.is_empty(place)) return unit_.registers[words_.physical(place)];
        raise(status::invalid | status::stack_fault);
        return indefinite;
    }

    Input read(unsigned place) const {
        return words_.is_empty(place) ? Input{default_nan, Input::Flaw::Missing}
                                      : input_of(unit_.registers[words_.physical(place)]);
    }

    Input source(u128 memory) const {
        if (command_.data == Data::None) return read(command_.source);
        if (command_.data == Data::Integer) return {from_signed(sign_extend(memory, 8 * command_.size))};
        if (command_.data == Data::Decimal) return {from_decimal(memory)};
        const Format format = format_of(command_.size);
        const Number number = unpack(memory, format);
        return {number, number.is_subnormal(format) ? Input::Flaw::Denormal : Input::Flaw::None};
    }

    Format controlled_precision() const {
        constexpr std::array<u8, 4> precisions{24, 64, 53, 64};
        return {extended80.exponent_bits, precisions[unit_.control >> 8 & 3], true};
    }

    // The result, where an operand is no number.
    Number choose_nan(const Input& a, const Input& b) {
        const Input::Flaw flaw = std::max(a.flaw, b.flaw);
        if (flaw >= Input::Flaw::Unsupported) {
            raise(status::invalid | (flaw == Input::Flaw::Missing ? status::stack_fault : 0));
            return default_nan;
        }
        if (a.is_signaling() || b.is_signaling()) raise(status::invalid);
        const auto rank = [](const Number& nan) { return std::tuple(nan.is_nan(), nan.significand, !nan.negative); };
        Number nan = rank(a) > rank(b) ? a : b;
        nan.significand |= quiet_bit;
        return nan;
    }

    // Applies a function of numbers, and raises the early exceptions.
    Number apply(const Input& a, const Input& b, const auto& function) {
        if (a.is_nan() || b.is_nan()) return choose_nan(a, b);
        const Number result = function();
        if (context_.flags & float_flag::invalid) {
            raise(status::invalid);
        } else if (context_.flags & float_flag::divide_by_zero) {
            raise(status::divide_by_zero);
        } else if (std::max(a.flaw, b.flaw) == Input::Flaw::Denormal) {
            raise(status::denormal);
        }
        return result;
    }

    void raise_rounding_flags() {
        const auto flag = [&](u8 soft, u16 hard) { return context_.flags & soft ? hard : 0; };
        raise(flag(float_flag::inexact, status::inexact) | flag(float_flag::underflow, status::underflow) |
              flag(float_flag::overflow, status::overflow) | (context_.rounded_up ? status::c1 : 0));
    }

    // Overflow and underflow are judged after this rounding.
    Number with_any_exponent(const Number& number, Format format) const {
        Context trial = context_;
        return round(number, {.exponent_bits = 24, .precision = format.precision}, trial);
    }

    // The overflow or underflow that is unmasked and that this number causes, which it may do even if it is exact.
    u16 trapped_range_error(const Number& number, Format format) const {
        if (!is_unmasked(status::overflow | status::underflow) || number.kind != Kind::Finite) return 0;
        const Number unbounded = with_any_exponent(number, format);
        const bool is_huge = unbounded.exponent > format.max_exponent();
        return (is_huge ? status::overflow : unbounded.is_subnormal(format) ? status::underflow : 0) & ~unit_.control;
    }

    X87Register rounded(Number number, Format format = extended80) {
        if (is_abandoned_) return {};
        if (const u16 error = trapped_range_error(number, format)) {
            raise(error);
            number.exponent += error == status::overflow ? -exponent_wrap : exponent_wrap;
            // Only fscale gets so far out.
            if (trapped_range_error(number, format) != 0) {
                number.exponent *= 2;
                context_.rounding = Rounding::NearestEven;
            }
        }
        const Number result = round(number, format, context_);
        raise_rounding_flags();
        return register_of(result);
    }

    // A transcendental result counts as inexact even if it is not.
    X87Register approximated(const Number& number) {
        if (number.kind == Kind::Finite) context_.flags |= float_flag::inexact;
        if (with_any_exponent(number, extended80).is_subnormal(extended80)) context_.flags |= float_flag::underflow;
        return rounded(number);
    }

    void arithmetic(Number (&function)(const Number&, const Number&, Context&), const Input& a, const Input& b) {
        write(command_.destination,
              rounded(apply(a, b, [&] { return function(a, b, context_); }), controlled_precision()));
    }

    void of_two(Number (*function)(const Number& y, const Number& x, Context&)) {
        const Input x = read(0), y = read(1);
        write(1, approximated(apply(x, y, [&] { return function(y, x, context_); })));
    }

    Number of_top(const auto& function) {
        const Input x = read(0);
        return apply(x, x, [&] { return function(x, context_); });
    }

    void load(u128 memory);
    void load_constant();
    void exchange();
    void move_if(bool condition);
    void change_sign(u16 kept, u16 flipped);
    void round_to_integral();
    void scale();
    void extract();
    void remainder(bool to_nearest);
    void trigonometry();
    u16 compare(const Input& b, bool is_quiet);
    void examine();
    bool pushes_second_result();
    u128 convert_to_float(const Input& value);
    u128 convert_to_integer(const Input& value);

    X87State& unit_;
    const Command command_;
    X87Words words_;
    bool is_abandoned_ = false;
    Context context_;
};

void Execution::load(u128 memory) {
    if (command_.data == Data::None && words_.is_empty(command_.source)) return push(read_bits(command_.source));
    if (overflows()) return push(indefinite);
    if (command_.data == Data::None) return push(read_bits(command_.source));
    if (command_.data == Data::Float && command_.size == 10) return push(register_of(memory));
    const Input value = source(memory);
    // A denormal is loaded even if the exception is unmasked.
    if (value.flaw == Input::Flaw::Denormal) words_.status |= status::denormal;
    push(register_of(value.is_nan() ? choose_nan(value, value) : Number(value)));
}

void Execution::load_constant() {
    static constexpr std::array constants{one, log2_10, log2_e, pi, log10_2, ln_2, Number{}};
    push(overflows() ? indefinite : register_of(round(constants[command_.source], extended80, context_)));
}

void Execution::exchange() {
    const X87Register top = read_bits(0), other = read_bits(command_.source);
    write(0, other);
    write(command_.source, top);
}

void Execution::move_if(bool condition) {
    if (words_.is_empty(0) || words_.is_empty(command_.source))
        return write(0, read_bits(words_.is_empty(0) ? 0 : command_.source));
    keep_c1();
    if (condition) write(0, read_bits(command_.source));
}

void Execution::change_sign(u16 kept, u16 flipped) {
    X87Register value = read_bits(0);
    if (!words_.is_empty(0)) value.sign_exponent = (value.sign_exponent & kept) ^ flipped;
    write(0, value);
}

void Execution::round_to_integral() {
    const Number whole = of_top(soft_float::round_to_integral);
    if (!is_abandoned_) raise_rounding_flags();
    write(0, register_of(whole));
}

void Execution::scale() {
    const Input x = read(0), n = read(1);
    write(0, rounded(apply(x, n, [&] { return x87::scale(x, n, context_); })));
}

// After a stack fault, both results are indefinite.
bool Execution::pushes_second_result() {
    if (!words_.is_empty(0) && !overflows()) return true;
    read_bits(0);
    write(0, indefinite);
    push(indefinite);
    return false;
}

void Execution::extract() {
    if (!pushes_second_result()) return;
    Number significand = read(0);
    const Number exponent = of_top([](const Number& x, Context& context) {
        if (x.kind == Kind::Zero) return divide(-one, {}, context);
        return x.kind == Kind::Finite ? from_signed(x.exponent) : multiply(x, x, context);
    });
    significand.exponent = 0;
    write(0, register_of(exponent));
    push(register_of(exponent.is_nan() ? exponent : significand));
}

void Execution::remainder(bool to_nearest) {
    const Input dividend = read(0), divisor = read(1);
    PartialRemainder partial;
    const Number value = apply(dividend, divisor, [&] {
        partial = partial_remainder(dividend, divisor, to_nearest, context_);
        return partial.value;
    });
    words_.status &= ~status::c2;
    write(0, rounded(value));
    if (is_abandoned_ || value.is_nan()) return;
    const u64 quotient = partial.quotient;
    set_conditions((quotient & 1 ? status::c1 : 0) | (quotient & 2 ? status::c3 : 0) | (quotient & 4 ? status::c0 : 0) |
                   (partial.is_complete ? 0 : status::c2));
}

void Execution::trigonometry() {
    using enum Operation;
    const Operation operation = command_.operation;
    words_.status &= ~status::c2;
    if ((operation == SineAndCosine || operation == Tangent) && !pushes_second_result()) return;
    const Input angle = read(0);
    if (angle.kind == Kind::Finite && angle.exponent > largest_angle_exponent) return raise(status::c2);

    const Number first = of_top(operation == Cosine ? cosine : operation == Tangent ? tangent : sine);
    write(0, angle.kind == Kind::Zero ? register_of(first) : approximated(first));
    if (operation == Tangent) push(register_of(first.is_nan() ? first : one));
    if (operation == SineAndCosine) push(rounded(first.is_nan() ? first : cosine(angle, context_)));
}

// Gives C3, C2 and C0.
u16 Execution::compare(const Input& b, bool is_quiet) {
    const Input a = read(0);
    if (apply(a, b, [] { return Number{}; }).is_nan()) {
        if (!is_quiet) raise(status::invalid);
        return conditions;
    }
    const auto order = soft_float::compare(a, b);
    return order < 0 ? status::c0 : order > 0 ? 0 : status::c3;
}

void Execution::examine() {
    using namespace status;
    constexpr std::array<u16, 4> by_kind{c3, c2, c2 | c0, c0};
    const Input value = read(0);
    const std::array<u16, 4> by_flaw{by_kind[static_cast<u8>(value.kind)], c3 | c2, 0, c3 | c0};
    set_conditions(by_flaw[static_cast<u8>(value.flaw)] |
                   (unit_.registers[words_.top].sign_exponent & sign_bit ? c1 : 0));
}

u64 Execution::run(u128 memory) {
    using enum Operation;
    const auto destination = [&] { return read(command_.destination); };
    switch (const Operation operation = command_.operation) {
        case Load: load(memory); break;
        case LoadConstant: load_constant(); break;
        case Store:
        case StoreTruncated: write(command_.destination, read_bits(0)); break;
        case StoreUnchecked:
            if (!words_.is_empty(0)) write(command_.source, read_bits(0));
            break;
        case Exchange: exchange(); break;
        case MoveIf: move_if(memory != 0); break;
        case Add: arithmetic(add, destination(), source(memory)); break;
        case Subtract: arithmetic(subtract, destination(), source(memory)); break;
        case SubtractFrom: arithmetic(subtract, source(memory), destination()); break;
        case Multiply: arithmetic(multiply, destination(), source(memory)); break;
        case Divide: arithmetic(divide, destination(), source(memory)); break;
        case DivideInto: arithmetic(divide, source(memory), destination()); break;
        case Negate: change_sign(0xffff, sign_bit); break;
        case Absolute: change_sign(0x7fff, 0); break;
        case SquareRoot: write(0, rounded(of_top(square_root), controlled_precision())); break;
        case RoundToIntegral: round_to_integral(); break;
        case Scale: scale(); break;
        case Extract: extract(); break;
        case Remainder:
        case NearestRemainder: remainder(operation == NearestRemainder); break;
        case Sine:
        case Cosine:
        case SineAndCosine:
        case Tangent: trigonometry(); break;
        case Arctangent: of_two([](const Number& y, const Number& x, Context&) { return arctangent(y, x); }); break;
        case PowerOfTwo: {
            const Number power = of_top([](const Number& x, Context&) { return power_of_two(x); });
            write(0, read(0).kind == Kind::Finite ? approximated(power) : register_of(power));
            break;
        }
        case Logarithm: of_two(logarithm); break;
        case LogarithmNearOne: of_two(logarithm_near_one); break;
        case Compare:
        case CompareQuietly: set_conditions(compare(source(memory), operation == CompareQuietly)); break;
        case CompareWithZero: set_conditions(compare({}, false)); break;
        case Relate:
        case RelateQuietly:
            if (!words_.is_empty(0) && !words_.is_empty(command_.source)) keep_c1();
            return compare(source(memory), operation == RelateQuietly) >> 8;
        case Examine: examine(); break;
        case Free: words_.free(command_.source); break;
        case IncrementTop: words_.top = words_.physical(1); break;
        case DecrementTop: words_.top = words_.physical(7); break;
        case Nothing: keep_c1(); break;
    }
    return 0;
}

u128 Execution::convert_to_float(const Input& value) {
    const Format format = format_of(command_.size);
    if (value.is_nan()) return pack(choose_nan(value, value), format);
    if (const u16 error = trapped_range_error(value, format)) {
        raise(error);
        return 0;
    }
    const Number result = round(value, format, context_);
    raise_rounding_flags();
    return pack(result, format);
}

u128 Execution::convert_to_integer(const Input& value) {
    if (command_.operation == Operation::StoreTruncated) context_.rounding = Rounding::TowardZero;
    const bool is_decimal = command_.data == Data::Decimal;
    const unsigned width = 8 * command_.size;
    std::optional<u128> bits;
    if (value.is_nan()) {
        choose_nan(value, value);
    } else if (const i128 integer = to_integer(value, context_); is_decimal) {
        bits = to_decimal(integer, value.negative);
    } else if (sign_extend(integer, width) == integer) {
        bits = integer;
    }
    if (bits) {
        raise_rounding_flags();
        return *bits;
    }
    raise(status::invalid);
    return is_decimal ? bits_of(indefinite) : u128{1} << (width - 1);
}

void Execution::prepare_store(u64 address) {
    if (command_.data != Data::Float) {
        unit_.outgoing = register_of(convert_to_integer(read(0)));
    } else {
        unit_.outgoing = command_.size == 10 ? read_bits(0) : register_of(convert_to_float(read(0)));
    }

    // No unmasked flag was set when the instruction began, or it would not have.
    is_abandoned_ = is_unmasked(words_.status & ~status::inexact);
    // If this fails, the store will fault as it should.
    if (is_abandoned_) std::ignore = try_copy(&unit_.outgoing, reinterpret_cast<void*>(address), command_.size);
}

}  // namespace

u64 execute_fully(X87State& unit, Command command, u128 memory) {
    Execution execution(unit, command);
    const u64 result = execution.run(memory);
    unit.words = execution.retire();
    return result;
}

void prepare_store_fully(X87State& unit, Command command, u64 address) {
    Execution execution(unit, command);
    execution.prepare_store(address);
    unit.outgoing_words = execution.retire();
}

}  // namespace transom::guest::x86::x87
