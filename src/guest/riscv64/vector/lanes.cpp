#include "guest/riscv64/vector/lanes.h"

#include "ir/masked.h"

namespace transom::guest::riscv64 {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

// Those that may be set. It looks only at what VectorFile builds for a mask.
u64 possible_bits(const ir::Builder& ir, Value value, unsigned depth = 12) {
    const ir::Inst& inst = ir[value];
    if (inst.op == Op::constant) return inst.immediate;
    if (inst.op == Op::vsigns) return low_mask(count_of(lane_of(inst), inst.type));
    if (inst.op == Op::zero_extend) return low_mask(inst.options);
    if (depth == 0 || inst.type != Type::I64) return ~u64{0};
    const auto of = [&](size_t position) { return possible_bits(ir, inst.args[position], depth - 1); };
    const std::optional<i64> number = ir.constant_of(inst.args[1]);
    if (inst.op == Op::bit_and && number) return *number;
    if (inst.op == Op::shl && number) return of(0) << (*number & 63);
    return inst.op == Op::bit_or ? of(0) | of(1) : ~u64{0};
}

}  // namespace

Value Lanes::repeated(Value scalar) const {
    if (const std::optional<i64> number = ir_.constant_of(scalar)) return each(*number);
    if (!ir_[scalar].gives_float()) scalar = ir_.emit(Op::from_bits, Type::F64, {scalar});
    return (*this)(type == Type::V256 ? Op::vbroadcast : Op::vshuffle, scalar);
}

Value Lanes::extended(Value a, unsigned from_size, bool is_signed) const {
    if (from_size == size()) return a;
    return ir_.floating(is_signed ? Op::vextend_signed : Op::vextend_unsigned, type,
                        ir::FloatOptions{.lane = ir::integer_lane(from_size)}, {ir_.low_half(a)},
                        static_cast<i64>(lane));
}

// The halves of a V256 each gather their own, and then those are put side by side.
Value Lanes::truncated(Value a) const {
    const Lanes halves = of_size(size() / 2);
    const u64 evens = ir::shuffle_pattern(halves.lane, [&](unsigned n) { return 2 * n % count_of(halves.lane); }, type);
    const Value gathered = halves(Op::vshuffle, a, {}, {}, static_cast<i64>(evens));
    return type == Type::V128 ? gathered : of_size(8)(Op::vshuffle_whole, gathered, {}, {}, 0x2020);
}

Value Lanes::extract(Value a, unsigned n, bool is_signed) const {
    const Value element = extract_lane(ir_, lane, a, n);
    return is_signed ? ir_.sign_extend(element, bits()) : element;
}

Value Lanes::assembled(std::span<const Value> elements) const {
    const auto half = [&](unsigned first) {
        Value vector = ir_.float_constant(Type::V128, 0);
        for (unsigned n = 0; n < count_of(lane) && first + n < elements.size(); ++n) {
            vector = ir_.vector(Op::vinsert, lane, {vector, elements[first + n]}, n);
        }
        return vector;
    };
    const Value low = half(0);
    return type == Type::V128 ? low : ir_.join(low, half(count_of(lane)));
}

// The comparison that those bits were gathered from, if this block has made it.
Value Lanes::mask_behind(Value bits, unsigned first, unsigned count) const {
    const ir::Inst inst = ir_[bits];
    const u64 wanted = low_mask(count) << first;
    if (inst.op == Op::vsigns) {
        return first == 0 && inst.type == type && as_integer(lane_of(inst)) == lane ? inst.args[0] : ir::no_value;
    }
    const auto [a, b, c, d] = inst.args;
    if (inst.op == Op::zero_extend && (wanted & ~low_mask(inst.options)) == 0) return mask_behind(a, first, count);
    if (inst.type != Type::I64) return ir::no_value;
    const std::optional<i64> number = ir_.constant_of(b);
    if (inst.op == Op::bit_and && number && (wanted & ~*number) == 0) return mask_behind(a, first, count);
    if (inst.op == Op::shl && number && static_cast<u64>(*number) <= first)
        return mask_behind(a, first - *number, count);
    if (inst.op != Op::bit_or) return ir::no_value;
    if ((possible_bits(ir_, b) & wanted) == 0) return mask_behind(a, first, count);
    return (possible_bits(ir_, a) & wanted) == 0 ? mask_behind(b, first, count) : ir::no_value;
}

// Every lane gets the bits, and looks for its own.
Value Lanes::spread(Value bits, unsigned first, unsigned count) const {
    if (const Value known = mask_behind(bits, first, count)) return known;
    Value copies = of_size(size() == 1 ? 4 : size()).repeated(ir_.shr(bits, first));
    if (size() == 1) copies = (*this)(Op::vlookup, copies, literal([](unsigned n) { return n / 8; }));
    const Value own_bits = literal([&](unsigned n) { return u64{1} << n % this->bits(); });
    return (*this)(Op::vequal, (*this)(Op::fand, copies, own_bits), own_bits);
}

}  // namespace transom::guest::riscv64
