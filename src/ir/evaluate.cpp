#include "ir/evaluate.h"

#include "ir/vector.h"
#include "support/bits.h"
#include "support/check.h"

namespace transom::ir {
namespace {

u64 deposit_bits(u64 value, u64 mask) {
    u64 result = 0;
    for (; mask != 0; mask &= mask - 1, value >>= 1) result |= (value & 1) * (mask & -mask);
    return result;
}

u64 extract_bits(u64 value, u64 mask) {
    u64 result = 0;
    for (unsigned next = 0; mask != 0; mask &= mask - 1, ++next) result |= u64{(value & mask & -mask) != 0} << next;
    return result;
}

u32 crc32c(u32 crc, u64 data, unsigned bits) {
    constexpr u32 reflected_polynomial = 0x82f6'3b78;
    for (; bits > 0; --bits, data >>= 1) crc = crc >> 1 ^ ((crc ^ data) & 1 ? reflected_polynomial : 0);
    return crc;
}

template <typename Unsigned>
Unsigned evaluate_at_width(const Inst& inst, Unsigned a, Unsigned b, Unsigned c, Unsigned d) {
    using Signed = std::make_signed_t<Unsigned>;
    const auto addend = [&] { return u128{b} + (c < d); };
    constexpr unsigned width = 8 * sizeof(Unsigned);
    const auto signed_a = static_cast<Signed>(a);
    const auto signed_b = static_cast<Signed>(b);
    const int count = b % width;
    switch (inst.op) {
        case Op::add: return a + b;
        case Op::add_scaled: return a + (b << inst.options) + inst.immediate;
        case Op::sub: return a - b;
        case Op::neg: return -a;
        case Op::mul: return a * b;
        case Op::mul_high_signed: return i128{signed_a} * signed_b >> width;
        case Op::mul_high_unsigned: return u128{a} * b >> width;
        case Op::div_signed:
            return b == 0 ? ~Unsigned{0} : signed_b == -1 ? -a : static_cast<Unsigned>(signed_a / signed_b);
        case Op::div_unsigned: return b == 0 ? ~Unsigned{0} : a / b;
        case Op::rem_signed: return b == 0 ? a : signed_b == -1 ? 0 : static_cast<Unsigned>(signed_a % signed_b);
        case Op::rem_unsigned: return b == 0 ? a : a % b;
        case Op::div_wide: return (u128{a} << width | b) / c;
        case Op::bit_and: return a & b;
        case Op::bit_or: return a | b;
        case Op::bit_xor: return a ^ b;
        case Op::and_not: return a & ~b;
        case Op::bit_not: return ~a;
        case Op::shl: return a << count;
        case Op::shr: return a >> count;
        case Op::sar: return signed_a >> count;
        case Op::rol: return std::rotl(a, count);
        case Op::ror: return std::rotr(a, count);
        case Op::leading_zeros: return std::countl_zero(a);
        case Op::trailing_zeros: return std::countr_zero(a);
        case Op::popcount: return std::popcount(a);
        case Op::byte_swap: return __builtin_bswap64(a) >> (64 - width);
        case Op::deposit_bits: return deposit_bits(a, b);
        case Op::extract_bits: return extract_bits(a, b);
        case Op::sign_extend: return sign_extend(a, inst.options);
        case Op::zero_extend: return a & low_mask(inst.options);
        case Op::insert_low: return (a & ~low_mask(inst.options)) | (b & low_mask(inst.options));
        case Op::crc32c: return crc32c(a, b, inst.options);
        case Op::add_carry: return a + addend();
        case Op::sub_borrow: return a - addend();
        case Op::carry_out: return addend() > static_cast<Unsigned>(~a);
        case Op::borrow_out: return addend() > a;
        case Op::compare: return holds(inst.condition(), inst.type, a, b);
        default: internal_error("not an integer operation");
    }
}

u128 canonical_lanes(const Inst& inst, u128 a) {
    const Lane lane = lane_of(inst);
    const u64 nan = canonical_nan_of(lane);
    return vector_of(lane, [&](unsigned n) {
        const u64 bits = n == 0 || is_vector(inst.type) ? lane_at(a, lane, n) : 0;
        return (bits & nan) == nan ? nan : bits;
    });
}

}  // namespace

bool holds(Condition condition, Type type, u64 a, u64 b) {
    // Sign extension keeps the unsigned order too.
    const i64 signed_a = sign_extend(a, bits_in(type));
    const i64 signed_b = sign_extend(b, bits_in(type));
    switch (condition) {
        case Condition::Equal: return signed_a == signed_b;
        case Condition::Less: return signed_a < signed_b;
        case Condition::Greater: return signed_a > signed_b;
        case Condition::Below: return static_cast<u64>(signed_a) < static_cast<u64>(signed_b);
        case Condition::Above: return static_cast<u64>(signed_a) > static_cast<u64>(signed_b);
        case Condition::NoBits: return (signed_a & signed_b) == 0;
        default: return !holds(negate(condition), type, a, b);
    }
}

u64 evaluate_integer(const Inst& inst, u64 a, u64 b, u64 c, u64 d) {
    if (inst.op == Op::select) return holds(inst.condition(), inst.type, a, b) ? c : d;
    return inst.type == Type::I32 ? evaluate_at_width<u32>(inst, a, b, c, d) : evaluate_at_width<u64>(inst, a, b, c, d);
}

u128 evaluate(const Inst& inst, const Operands& operands, FloatEnvironment& environment) {
    const auto& [a, b, c, d] = operands;
    if (is_in(inst.op, Family::Integer)) return evaluate_integer(inst, a, b, c, d);
    if (is_vector(inst.op)) return evaluate_vector(inst, operands, environment);

    const u64 lane_mask = low_mask(bits_in(inst.type));
    switch (inst.op) {
        case Op::canonicalize: return canonical_lanes(inst, a);
        case Op::nan_box: return static_cast<u64>(a) | nan_box_bits;
        case Op::nan_unbox: return (a & nan_box_bits) == nan_box_bits ? a & lane_mask : canonical_nan_32;
        case Op::bits_of:
        case Op::from_bits: return a & lane_mask;
        case Op::fand: return a & b;
        case Op::fior: return a | b;
        case Op::fxor: return a ^ b;
        case Op::fand_not: return a & ~b;
        default: break;
    }
    return (inst.type == Type::V128 ? evaluate_vector : evaluate_float)(inst, operands, environment);
}

bool has_trapped(FloatEnvironment& environment, u8 earlier_flags) {
    const u8 trapped = environment.flags & environment.control >> float_control::traps_shift;
    if (trapped & float_flag::of_operands) environment.flags &= float_flag::of_operands;
    environment.flags |= earlier_flags;
    return trapped != 0;
}

}  // namespace transom::ir
