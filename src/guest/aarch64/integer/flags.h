// NZCV is kept as a tag, which names the operation that set it, and that operation's two operands.
//
// Setting the flags only fills those three slots. A reader looks at what its block has put in the tag's slot: if that
// is known, it tests the operands directly, so that cmp and b.lt make one comparison. Otherwise a helper works them
// out.
#pragma once

#include "ir/builder.h"

namespace transom::guest::aarch64 {

namespace nzcv {
constexpr unsigned overflow = 1, carry = 2, zero = 4, negative = 8, all = 15;
constexpr unsigned shift = 28;  // In the register of that name.
}  // namespace nzcv

enum class FlagOperation : u8 {
    Bits,     // The tag is the flags.
    Compare,  // Of a with b.
    // These two keep the result in a, as the old value has often gone. Logic is an addition of zero.
    Subtract,
    Add,
    // Bit 0 of the tag is the carry or borrow that went in.
    AddWithCarry,
    SubtractWithBorrow,
    FloatRelation,  // a is an ir::float_relation.
};

// The four bits of nzcv.
u64 evaluate_flags(u64 tag, u64 a, u64 b);

class Flags {
public:
    using Value = ir::Value;

    explicit Flags(ir::Builder& builder) : ir_(builder) {}

    // Here a condition or a carry is 0 or 1.
    void set(FlagOperation operation, ir::Type type, Value a, Value b, Value carry = ir::no_value);
    void set_relation(Value relation) { set(FlagOperation::FloatRelation, ir::Type::I64, relation, ir_.constant(0)); }
    void set_bits(Value bits);
    // Keeps what has just been set if the condition holds.
    void otherwise(Value condition, unsigned bits);

    // By its number in an instruction.
    Value condition(unsigned code);
    Value bits();

private:
    // Even codes; each is the negation of the next.
    enum Code : u8 { Eq = 0, Hs = 2, Mi = 4, Vs = 6, Hi = 8, Ge = 10, Gt = 12, Always = 14 };

    Value condition_for(Code code, Value tag);
    Value merged_comparison(Value was_compared, Value if_compared, Value if_not);
    Value known_condition(Code code, i64 tag, Value carry);
    Value comparison_condition(Code code, ir::Type type, Value a, Value b);
    Value relation_condition(Code code, Value relation);
    template <typename Carry, typename Overflow>
    Value result_condition(Code code, ir::Type type, Value result, Carry carry, Overflow overflow);
    Value bits_condition(Code code, Value bits);

    ir::Builder& ir_;
};

}  // namespace transom::guest::aarch64
