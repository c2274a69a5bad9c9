// What each operation of jit.h means, in plain C++ that shares nothing with the library.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "transom/jit.h"

namespace transom::jit {

// Any value, zero-extended.
using Bits = std::uint64_t;

template <typename T>
T from_bits(Bits bits) {
    if constexpr (sizeof(T) == 8) return std::bit_cast<T>(bits);
    if constexpr (sizeof(T) == 4) return std::bit_cast<T>(static_cast<std::uint32_t>(bits));
}

template <typename T>
Bits to_bits(T value) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 8, Bits, std::uint32_t>>(value);
}

inline bool is_real(Type type) { return type == Type::F32 || type == Type::F64; }

// Calls `visit` with a zero of the C++ type.
inline Bits with_type(Type type, bool is_signed, auto visit) {
    switch (type) {
        case Type::I32: return is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
        case Type::I64: return is_signed ? visit(std::int64_t{}) : visit(std::uint64_t{});
        case Type::F32: return visit(float{});
        default: return visit(double{});
    }
}

struct Binary {
    Value (Function::*describe)(Operand, Operand);
    bool is_signed;
    char symbol;
};

// Floats have the first four.
constexpr std::array<Binary, 17> binaries{{
    {&Function::add, false, '+'},
    {&Function::sub, false, '-'},
    {&Function::mul, false, '*'},
    {&Function::div, true, '/'},
    {&Function::rem, true, '%'},
    {&Function::div_unsigned, false, '/'},
    {&Function::rem_unsigned, false, '%'},
    {&Function::bit_and, false, '&'},
    {&Function::bit_or, false, '|'},
    {&Function::bit_xor, false, '^'},
    {&Function::shift_left, false, '<'},
    {&Function::shift_right, true, '>'},
    {&Function::shift_right_unsigned, false, '>'},
    {&Function::rotate_left, false, 'l'},
    {&Function::rotate_right, false, 'r'},
    {&Function::mul_high, true, 'h'},
    {&Function::mul_high_unsigned, false, 'h'},
}};

// Wide enough for any sum or product of two of T.
template <typename T>
using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;

template <typename T>
T apply(char symbol, T a, T b) {
    if constexpr (std::is_integral_v<T>) {
        const bool overflows = std::is_signed_v<T> && a == std::numeric_limits<T>::min() && b == T(-1);
        const unsigned count = b & (8 * sizeof(T) - 1);
        switch (symbol) {
            case '/': return b == 0 ? T(-1) : overflows ? a : a / b;
            case '%': return b == 0 ? a : overflows ? 0 : a % b;
            case '&': return a & b;
            case '|': return a | b;
            case '^': return a ^ b;
            case '<': return a << count;
            case '>': return a >> count;
            case 'l': return std::rotl<std::make_unsigned_t<T>>(a, count);
            case 'r': return std::rotr<std::make_unsigned_t<T>>(a, count);
            case 'h': return Wide<T>{a} * b >> 8 * sizeof(T);
            default: break;
        }
    }
    return symbol == '+' ? a + b : symbol == '-' ? a - b : symbol == '*' ? a * b : a / b;
}

inline Bits meaning(const Binary& binary, Type type, Bits a, Bits b) {
    return with_type(type, binary.is_signed,
                     [&]<typename T>(T) { return to_bits(apply(binary.symbol, from_bits<T>(a), from_bits<T>(b))); });
}

struct CheckedBinary {
    Function::Checked (Function::*describe)(Operand, Operand);
    bool is_signed;
    char symbol;
};

constexpr std::array<CheckedBinary, 6> checked_binaries{{
    {&Function::add_checked, true, '+'},
    {&Function::sub_checked, true, '-'},
    {&Function::mul_checked, true, '*'},
    {&Function::add_checked_unsigned, false, '+'},
    {&Function::sub_checked_unsigned, false, '-'},
    {&Function::mul_checked_unsigned, false, '*'},
}};

inline Bits overflows(const CheckedBinary& checked, Type type, Bits left, Bits right) {
    return with_type(type, checked.is_signed, [&]<typename T>(T) -> Bits {
        if constexpr (std::is_integral_v<T>) {
            const Wide<T> a = from_bits<T>(left), b = from_bits<T>(right);
            const Wide<T> exact = checked.symbol == '+' ? a + b : checked.symbol == '-' ? a - b : a * b;
            return exact != static_cast<T>(exact);
        }
        return 0;
    });
}

struct Unary {
    Value (Function::*describe)(Value);
    char symbol;
};

constexpr std::array<Unary, 5> integer_unaries{{{&Function::neg, '-'},
                                                {&Function::leading_zeros, 'l'},
                                                {&Function::trailing_zeros, 't'},
                                                {&Function::count_ones, '1'},
                                                {&Function::swap_bytes, 's'}}};
constexpr std::array<Unary, 6> float_unaries{{{&Function::neg, '-'},
                                              {&Function::sqrt, 'r'},
                                              {&Function::floor, 'f'},
                                              {&Function::ceil, 'c'},
                                              {&Function::trunc, 't'},
                                              {&Function::round_even, 'e'}}};

inline Bits meaning(const Unary& unary, Type type, Bits bits) {
    return with_type(type, false, [&]<typename T>(T) -> Bits {
        const T a = from_bits<T>(bits);
        if constexpr (std::is_integral_v<T>) {
            switch (unary.symbol) {
                case 'l': return std::countl_zero<std::make_unsigned_t<T>>(a);
                case 't': return std::countr_zero<std::make_unsigned_t<T>>(a);
                case '1': return std::popcount<std::make_unsigned_t<T>>(a);
                case 's': return __builtin_bswap64(a) >> (64 - 8 * sizeof a);
                default: break;
            }
        } else {
            switch (unary.symbol) {
                case 'r': return to_bits(std::sqrt(a));
                case 'f': return to_bits(std::floor(a));
                case 'c': return to_bits(std::ceil(a));
                case 't': return to_bits(std::trunc(a));
                case 'e': return to_bits(std::nearbyint(a));
                default: break;
            }
        }
        return to_bits<T>(-a);
    });
}

inline Bits fused(Type type, Bits a, Bits b, Bits c) {
    if (type == Type::F32) return to_bits(std::fma(from_bits<float>(a), from_bits<float>(b), from_bits<float>(c)));
    return to_bits(std::fma(from_bits<double>(a), from_bits<double>(b), from_bits<double>(c)));
}

inline Bits meaning(AtomicOperation operation, Bits old, Bits operand) {
    return std::array{operand, old + operand, old & operand, old | operand, old ^ operand}[static_cast<int>(operation)];
}

inline Bits meaning(Condition condition, Type type, Bits left, Bits right) {
    return with_type(type, condition < Condition::Below, [&]<typename T>(T) -> Bits {
        const T a = from_bits<T>(left), b = from_bits<T>(right);
        const std::array outcomes{a == b, a != b, (a < b), a >= b, (a > b), a <= b, (a < b), a >= b, (a > b), a <= b};
        return outcomes[static_cast<int>(condition)];
    });
}

inline Bits converted(Type to, Type from, bool is_signed, Bits bits) {
    return with_type(from, is_signed, [&]<typename From>(From) {
        return with_type(to, is_signed, [&]<typename To>(To) {
            const From value = from_bits<From>(bits);
            if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
                using Limits = std::numeric_limits<To>;
                if (std::isnan(value) || value >= std::ldexp(1.0, Limits::digits)) return to_bits(Limits::max());
                if (value <= static_cast<double>(Limits::min())) return to_bits(Limits::min());
            }
            return to_bits(static_cast<To>(value));
        });
    });
}

}  // namespace transom::jit
