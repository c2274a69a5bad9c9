// Builds operations on vectors of one size and one kind of lane.
#pragma once

#include "ir/builder.h"
#include "ir/vector.h"

namespace transom::guest::riscv64 {

constexpr unsigned widest_vector = size_of(ir::Type::V256);
constexpr ir::Type type_for(unsigned bytes) {
    return bytes > size_of(ir::Type::V128) ? ir::Type::V256 : ir::Type::V128;
}

class Lanes {
public:
    using Op = ir::Op;
    using Value = ir::Value;

    // For at least so many lanes of that size.
    Lanes(ir::Builder& builder, unsigned lane_size, unsigned count)
        : type(type_for(lane_size * count)), lane(ir::integer_lane(lane_size)), ir_(builder) {}

    unsigned size() const { return size_of(lane); }
    unsigned bits() const { return bits_in(lane); }
    u64 sign_bit() const { return u64{1} << (bits() - 1); }
    Lanes of_size(unsigned lane_size) const { return {ir_, lane_size, size_of(type) / lane_size}; }

    Value operator()(Op op, ir::Operand a, ir::Operand b = {}, ir::Operand c = {}, i64 immediate = 0) const {
        return ir_.floating(op, type, ir::FloatOptions{.lane = lane}, {a, b, c}, immediate);
    }
    Value each(u64 number) const { return ir_.float_constant(type, ir::splat(lane, number)); }
    // Lane n is make(n).
    Value literal(const auto& make) const {
        const auto half = [&](unsigned first) {
            return ir_.float_constant(ir::Type::V128, ir::vector_of(lane, [&](unsigned n) { return make(first + n); }));
        };
        const Value low = half(0);
        return type == ir::Type::V128 ? low : ir_.join(low, half(count_of(lane)));
    }
    // Of an integer, or of a float's or a vector's first lane.
    Value repeated(Value scalar) const;
    Value inverted(Value a) const { return (*this)(Op::fxor, a, each(~u64{0})); }
    // Each lane of the mask is all ones or all zeros.
    Value choose(Value mask, Value if_set, Value if_clear) const {
        return of_size(1)(Op::vselect, if_clear, if_set, mask);
    }
    Value is_less(Value a, Value b, bool is_signed) const {
        return (*this)(is_signed ? Op::vgreater : Op::vgreater_unsigned, b, a);
    }
    Value shifted_right(Value a, ir::Operand count, bool is_signed) const {
        return (*this)(is_signed ? Op::vsar : Op::vshr, a, count);
    }

    // From lanes of another size.
    Value extended(Value a, unsigned from_size, bool is_signed) const;
    // To lanes of half the size, which fit 128 bits.
    Value truncated(Value a) const;
    Value extract(Value a, unsigned n, bool is_signed = false) const;
    // From integers, which may be fewer than the lanes.
    Value assembled(std::span<const Value> elements) const;
    // A mask from the bits of an integer, from bit `first` on.
    Value spread(Value bits, unsigned first, unsigned count) const;

    const ir::Type type;
    const ir::Lane lane;

private:
    Value mask_behind(Value bits, unsigned first, unsigned count) const;

    ir::Builder& ir_;
};

}  // namespace transom::guest::riscv64
