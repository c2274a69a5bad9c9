#include "ir/ties_away.h"

#include "support/bits.h"

namespace transom::ir {
namespace {

// A finite float is significand * 2^exponent.
struct Parts {
    Value bits, sign, significand, exponent, is_finite;  // The sign is 0 or -1.
};

// digits * 2^exponent, where only the low 64 bits of the signed digits are known.
struct Term {
    Value digits, exponent;
};

class TieFinder {
public:
    explicit TieFinder(Builder& ir) : ir_(ir) {}

    Parts split(Value value, Type type) {
        const unsigned fraction_bits = type == Type::F32 ? 23 : 52;
        const i64 highest = type == Type::F32 ? 0xff : 0x7ff;
        const Value bits = ir_.emit(Op::bits_of, type, {value});
        const Value field = ir_.bit_and(ir_.shr(bits, fraction_bits), highest);
        const Value is_normal = ir_.compare(Condition::NotEqual, field, 0);
        const Value fraction = ir_.bit_and(bits, low_mask(fraction_bits));
        return {.bits = bits,
                .sign = ir_.neg(ir_.shr(bits, bits_in(type) - 1)),
                .significand = ir_.bit_or(fraction, ir_.shl(is_normal, fraction_bits)),
                .exponent = ir_.add(ir_.sub(field, is_normal), 1 - highest / 2 - fraction_bits),
                .is_finite = ir_.compare(Condition::NotEqual, field, highest)};
    }

    // With odd digits, the 64 bits that a sum keeps reach as far up as any tie.
    Term term(const Parts& parts) {
        constexpr i64 above_all = 1 << 20;
        const Value zeros = ir_.trailing_zeros(parts.significand);
        const Value digits = with_sign(ir_.shr(parts.significand, zeros), parts.sign);
        return {digits, ir_.select(parts.significand, ir_.add(parts.exponent, zeros), above_all)};
    }

    Term negated_if(bool negates, Term a) { return negates ? Term{ir_.neg(a.digits), a.exponent} : a; }
    Term product(Term a, Term b) { return {ir_.mul(a.digits, b.digits), ir_.add(a.exponent, b.exponent)}; }

    Term sum(Term a, Term b) {
        const Value lowest = ir_.select(ir_.compare(Condition::Less, a.exponent, b.exponent), a.exponent, b.exponent);
        const auto aligned = [&](Term each) {
            const Value distance = ir_.sub(each.exponent, lowest);
            const Value shifted = ir_.shl(each.digits, distance);
            return ir_.select(ir_.compare(Condition::Below, distance, 64), shifted, 0);
        };
        const Value first = aligned(a);
        return {ir_.add(first, aligned(b)), lowest};
    }

    // Whether the exact result's magnitude ends in an even last place and a half.
    Value is_half_above(Term exact, const Parts& result) {
        const Value dropped = ir_.sub(result.exponent, exact.exponent);
        const Value magnitude = with_sign(exact.digits, result.sign);
        const Value ending = ir_.shl(magnitude, ir_.sub(63, dropped));
        return all({ir_.compare(Condition::Below, ir_.sub(dropped, 1), 62),
                    ir_.compare(Condition::Equal, ending, u64{1} << 62), result.is_finite});
    }

    // A quotient has no last bits, so this multiplies back.
    Value is_half_above(const Parts& dividend, const Parts& divisor, const Parts& result) {
        const Term wanted = term(dividend), factor = term(divisor);
        const Value halfway = ir_.bit_or(ir_.shl(result.significand, 1), 1);
        const Value size = with_sign(factor.digits, divisor.sign);
        const Value exponent = ir_.add(factor.exponent, ir_.sub(result.exponent, 1));
        const Value wanted_size = with_sign(wanted.digits, dividend.sign);
        return all({ir_.compare(Condition::Equal, ir_.mul(halfway, size), wanted_size),
                    ir_.compare(Condition::Equal, ir_.mul_high_unsigned(halfway, size), 0),
                    ir_.compare(Condition::Equal, exponent, wanted.exponent), divisor.is_finite, result.is_finite});
    }

private:
    Value with_sign(Value magnitude, Value sign) { return ir_.sub(ir_.bit_xor(magnitude, sign), sign); }

    Value all(std::initializer_list<Value> conditions) {
        Value result = no_value;
        for (const Value condition : conditions) result = result ? ir_.bit_and(result, condition) : condition;
        return result;
    }

    Builder& ir_;
};

}  // namespace

Value break_tie_away(Builder& ir, const Inst& operation, Value nearest_even) {
    TieFinder finder(ir);
    const Op op = operation.op;
    const Type from = op == Op::fconvert ? Type::F64 : operation.type;
    const auto operand = [&](size_t index) { return finder.split(operation.args[index], from); };
    const Parts result = finder.split(nearest_even, operation.type);
    const Parts first = operand(0);

    Value goes_up = no_value;
    if (op == Op::fdiv) {
        goes_up = finder.is_half_above(first, operand(1), result);
    } else {
        Term exact = finder.term(first);
        if (op == Op::fmul || op == Op::fma) exact = finder.product(exact, finder.term(operand(1)));
        if (op == Op::fadd || op == Op::fsub) {
            exact = finder.sum(exact, finder.negated_if(op == Op::fsub, finder.term(operand(1))));
        } else if (op == Op::fma) {
            const Term addend = finder.negated_if(operation.immediate & fma_negate::addend, finder.term(operand(2)));
            exact = finder.sum(finder.negated_if(operation.immediate & fma_negate::product, exact), addend);
        }
        goes_up = finder.is_half_above(exact, result);
    }
    return ir.emit(Op::from_bits, operation.type, {ir.add(result.bits, goes_up)});
}

}  // namespace transom::ir
