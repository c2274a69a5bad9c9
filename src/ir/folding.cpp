// The builder's simplifications. They look at an instruction and its direct operands only, and never make a value
// live for longer; rewrites that may do so belong to passes/fuse.cpp.
#include "ir/folding.h"

#include <algorithm>

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/vector.h"
#include "support/bits.h"

namespace transom::ir {
namespace {

constexpr int search_depth = 3;

unsigned constant_count(const Function& function, const Inst& shift) {
    const Inst& count = function[shift.args[1]];
    return count.op == Op::constant ? count.immediate & (bits_in(shift.type) - 1) : 0;
}

unsigned unsigned_width(const Function& function, Value value, int depth) {
    const Inst& inst = function[value];
    const unsigned full = bits_in(inst.type);
    const auto of = [&](int arg) { return depth ? unsigned_width(function, inst.args[arg], depth - 1) : 64; };
    switch (inst.op) {
        case Op::constant: return std::bit_width(static_cast<u64>(inst.immediate));
        case Op::carry_out:
        case Op::borrow_out:
        case Op::compare:
        case Op::vtest:
        case Op::fcompare: return 1;
        case Op::vsigns: return count_of(lane_of(inst), inst.type);
        case Op::vextract: return bits_in(lane_of(inst));
        case Op::float_control:
        case Op::vmatch_strings: return 16;
        case Op::frelation:
        case Op::float_flags:
        case Op::leading_zeros:
        case Op::trailing_zeros:
        case Op::popcount: return 7;
        case Op::zero_extend: return inst.options;
        case Op::load: return inst.access().is_signed ? full : 8 * inst.access().size;
        case Op::bit_and: return std::min({full, of(0), of(1)});
        case Op::bit_or:
        case Op::bit_xor: return std::min(full, std::max(of(0), of(1)));
        case Op::add: return std::min(full, std::max(of(0), of(1)) + 1);
        case Op::shl:
            return constant_count(function, inst) ? std::min(full, of(0) + constant_count(function, inst)) : full;
        case Op::shr: return std::min(full - constant_count(function, inst), of(0));
        case Op::select: return std::max(of(2), of(3));
        case Op::float_to_int: return 64;
        default: return is_in(inst.op, Family::VectorAcross) ? bits_in(lane_of(inst)) : full;
    }
}

unsigned signed_width(const Function& function, Value value, int depth) {
    const Inst& inst = function[value];
    const auto of = [&](int arg) { return depth ? signed_width(function, inst.args[arg], depth - 1) : 64; };
    const unsigned as_unsigned = std::min(64U, unsigned_width(function, value, depth) + 1);
    if (inst.type != Type::I64) return as_unsigned;
    switch (inst.op) {
        case Op::constant: return std::bit_width(static_cast<u64>(inst.immediate ^ (inst.immediate >> 63))) + 1;
        case Op::sign_extend: return inst.options;
        case Op::load: return inst.access().is_signed ? 8 * inst.access().size : as_unsigned;
        case Op::bit_and:
        case Op::bit_or:
        case Op::bit_xor: return std::min(as_unsigned, std::max(of(0), of(1)));
        case Op::sar: return 64 - constant_count(function, inst);
        default: return as_unsigned;
    }
}

bool is_extension_width(u64 bits) { return bits == 8 || bits == 16 || bits == 32; }

}  // namespace

unsigned unsigned_width(const Function& function, Value value) { return unsigned_width(function, value, search_depth); }
unsigned signed_width(const Function& function, Value value) { return signed_width(function, value, search_depth); }

unsigned bits_read(const Function& function, const Inst& inst, size_t position) {
    switch (inst.op) {
        case Op::store: return position == 2 ? 8 * inst.access().size : 64;
        case Op::sign_extend:
        case Op::zero_extend: return inst.options;
        case Op::insert_low: return position == 1 ? inst.options : 64;
        case Op::shl:
        case Op::shr:
        case Op::sar: return position == 1 ? 8 : bits_in(inst.type);
        case Op::bit_and:
            if (const Inst& mask = function[inst.args[1]]; mask.op == Op::constant) {
                return std::min<unsigned>(std::bit_width(static_cast<u64>(mask.immediate)), bits_in(inst.type));
            }
            return bits_in(inst.type);
        case Op::select:
        case Op::stop_if:
        case Op::branch: return position < 2 ? bits_in(inst.type) : 64;
        case Op::crc32c: return 64;
        default: return !does_work(inst.op) || is_in(inst.op, Family::Integer) ? bits_in(inst.type) : 64;
    }
}

Value Builder::fold_or_append(Inst&& inst) {
    const Value folded = is_pure(inst.op) ? fold(inst) : no_value;
    return folded ? folded : append(inst);
}

Value Builder::fold(Inst& inst) {
    auto& [a, b, c, d] = inst.args;
    if (inst.op == Op::nan_unbox && function_[a].op == Op::nan_box) return a;
    if (inst.op == Op::nan_box && function_[a].op == Op::nan_box) return a;
    if (!a && !b) return no_value;
    if (inst.type == Type::V256 || inst.op == Op::vupper) return fold_vector(inst);
    const auto is_known = [this](Value arg) {
        return !arg || function_[arg].op == Op::constant || function_[arg].op == Op::float_constant;
    };
    if (is_known(a) && is_known(b) && is_known(c) && is_known(d)) return fold_literals(inst);
    if (inst.gives_float() || !is_integer(inst.type)) return fold_vector(inst);

    if (has(inst.op, Commutes) && is_literal(function_[a].op) && function_[b].op != Op::constant) std::swap(a, b);
    switch (inst.op) {
        case Op::sign_extend:
        case Op::zero_extend: return fold_extension(inst);
        case Op::compare: return fold_comparison(inst);
        case Op::sub:
            if (constant_of(a) == 0) return neg(b, inst.type);
            [[fallthrough]];
        case Op::bit_xor:
        case Op::and_not:
            if (a == b) return constant(0);
            break;
        case Op::bit_and:
        case Op::bit_or:
            if (a == b) return zero_extend(a, bits_in(inst.type));
            break;
        default: break;
    }
    const auto number = constant_of(b);
    return number ? fold_with_constant(inst, transom::sign_extend(*number, bits_in(inst.type))) : no_value;
}

Value Builder::fold_literals(const Inst& inst) {
    Operands operands{};
    for (size_t i = 0; i < operands.size(); ++i) operands[i] = literal_of(function_[inst.args[i]]);
    FloatEnvironment unused;
    const u128 result = evaluate(inst, operands, unused);
    return inst.gives_float() ? float_constant(inst.type, result) : constant(static_cast<i64>(result));
}

Value Builder::fold_with_constant(Inst& inst, i64 number) {
    const Value a = inst.args[0];
    const Inst first = function_[a];
    const unsigned width = bits_in(inst.type);
    const auto unchanged = [&] { return zero_extend(a, width); };
    const bool is_address = first.op == Op::address && inst.type == Type::I64;
    const unsigned count = number & (width - 1);
    switch (inst.op) {
        case Op::sub: return add(a, -static_cast<u64>(number), inst.type);
        case Op::add:
            if (is_address) return address(static_cast<u64>(first.immediate) + number);
            return number == 0 ? unchanged() : no_value;
        case Op::add_scaled:
            return add(a ? Operand(a) : 0, (static_cast<u64>(number) << inst.options) + inst.immediate, inst.type);
        case Op::bit_xor:
            if (number == -1) return bit_not(a, inst.type);
            if (number == 1 && first.op == Op::compare) {
                return compare(negate(first.condition()), first.args[0], first.args[1], first.type);
            }
            [[fallthrough]];
        case Op::bit_or: return number == 0 ? unchanged() : no_value;
        case Op::bit_and: {
            const u64 mask = number & low_mask(width);
            if (mask == 0) return constant(0);
            // Code moves by whole pages, so the bits within a page are known.
            if (is_address && ~mask < 4096) return address(first.immediate & mask);
            if ((low_mask(unsigned_width(function_, a)) & ~mask) == 0) return a;
            const unsigned ones = std::countr_one(mask);
            return mask == low_mask(ones) && is_extension_width(ones) ? zero_extend(a, ones) : no_value;
        }
        case Op::mul:
            return std::has_single_bit(static_cast<u64>(number))
                       ? shl(a, std::countr_zero(static_cast<u64>(number)), inst.type)
                       : no_value;
        case Op::shr:
        case Op::sar:
            // A shift up and back down is how a guest without extensions extends.
            if (const unsigned up =
                    first.op == Op::shl && first.type == inst.type ? constant_count(function_, first) : 0;
                up >= count && count > 0 && is_extension_width(width - up)) {
                const Value extended = inst.op == Op::shr ? zero_extend(first.args[0], width - up)
                                                          : sign_extend(first.args[0], width - up, inst.type);
                return shl(extended, up - count, inst.type);
            }
            [[fallthrough]];
        case Op::shl:
        case Op::rol:
        case Op::ror: return count == 0 ? unchanged() : no_value;
        default: return no_value;
    }
}

Value Builder::fold_extension(Inst& inst) {
    const Value a = inst.args[0];
    if (inst.op == Op::zero_extend) return unsigned_width(function_, a) <= inst.options ? a : no_value;
    if (inst.options >= bits_in(inst.type)) return zero_extend(a, bits_in(inst.type));
    const bool is_extended = inst.type == Type::I64 ? signed_width(function_, a) <= inst.options
                                                    : unsigned_width(function_, a) < inst.options;
    return is_extended ? a : no_value;
}

Value Builder::fold_comparison(Inst& inst) {
    using enum Condition;
    auto& [a, b, c, d] = inst.args;
    Condition condition = inst.condition();
    if (function_[a].op == Op::constant) {
        std::swap(a, b);
        condition = mirror(condition);
    }
    const Inst& first = function_[a];
    const Inst& second = function_[b];
    if (condition < NoBits && first.op == Op::address && second.op == Op::address && condition <= NotEqual &&
        inst.type == Type::I64) {
        return constant(holds(condition, inst.type, first.immediate, second.immediate));
    }
    if (condition < NoBits && a == b) return constant(holds(condition, inst.type, 0, 0));

    const auto number = constant_of(b);
    // Code moves by whole pages, so the bits within a page are known.
    if (condition >= NoBits && first.op == Op::address && number >= 0 && number < 4096) {
        return constant(holds(condition, inst.type, first.immediate, *number));
    }
    if (number == 0 && (condition == Below || condition == AboveEqual)) return constant(condition == AboveEqual);
    const bool tests_zero = (number == 0 && (condition == Equal || condition == BelowEqual)) ||
                            (number == 1 && condition == Below) || (a == b && condition == NoBits);
    const bool tests_nonzero = (number == 0 && (condition == NotEqual || condition == Above)) ||
                               (number == 1 && condition == AboveEqual) || (a == b && condition == AnyBits);
    if (tests_zero || tests_nonzero) {
        if (first.op == Op::compare) {
            return tests_nonzero ? a : compare(negate(first.condition()), first.args[0], first.args[1], first.type);
        }
        condition = tests_zero ? Equal : NotEqual;
        if (number != 0) b = constant(0);
    }
    inst.options = static_cast<u16>(condition);
    return no_value;
}

}  // namespace transom::ir
