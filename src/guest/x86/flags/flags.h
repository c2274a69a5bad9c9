// Builds the IR that sets and reads the lazy status flags.
//
// Setting them only fills the flag slots. A reader looks at what its block has put in the recipe slot: if that is
// known, it tests the operands directly, so that cmp and jcc make one comparison. Otherwise it works the flags out at
// run time.
#pragma once

#include "guest/x86/flags/flag_recipe.h"
#include "ir/builder.h"

namespace transom::guest::x86 {

// As in the low four bits of an opcode. Neighbours are each other's negation.
enum class ConditionCode : u8 { O, No, B, Ae, E, Ne, Be, A, S, Ns, P, Np, L, Ge, Le, G };

class Flags {
public:
    explicit Flags(ir::Builder& builder) : ir_(builder) {}

    // Here a carry, an overflow or a condition is 0 or 1.
    void set(FlagOperation operation, unsigned size, ir::Value a, ir::Value b = ir::no_value);
    void set_logic(unsigned size, ir::Value result);
    void set_with_carry_in(FlagOperation operation, unsigned size, ir::Value a, ir::Value b, ir::Value carry_in);
    // For inc and dec, which keep the carry flag.
    void set_step(FlagOperation operation, unsigned size, ir::Value result);
    // From a word with no bits but the rflag::status ones.
    void set_raw(ir::Value flags) { set(FlagOperation::Raw, 1, flags); }
    void set_carry(ir::Value carry);
    void set_carry_and_overflow(ir::Value carry, ir::Value overflow);

    // Makes the changes of `change` only if `count` is not zero.
    template <typename Change>
    void unless_zero(ir::Value count, const Change& change) {
        if (ir_.constant_of(count) == 0) return;
        if (ir_.constant_of(count)) return change();
        const Slots before = read_slots();
        change();
        restore_if_zero(count, before);
    }

    ir::Value condition(ConditionCode code);
    ir::Value carry() { return condition(ConditionCode::B); }
    // The rflag::status bits.
    ir::Value raw();

private:
    using Slots = std::array<ir::Value, 4>;

    // What is known of the recipe while lifting.
    struct Known {
        u32 word = 0;                        // The bits that are constant.
        bool has_operation = false;          // Otherwise the word tells only of the last amendment.
        ir::Value overrides = ir::no_value;  // The values of recipe::carry and overflow, unless they are in the word.
        ir::Value carry_in = ir::no_value;
    };

    Known known() const;
    i64 store_operands(u32 word, ir::Value a, ir::Value b);
    void amend(u32 cleared, u32 added, ir::Value overrides);
    Slots read_slots();
    void restore_if_zero(ir::Value count, const Slots& before);

    ir::Value overriding_carry(const Known& known);
    ir::Value overriding_overflow(const Known& known);

    // These take the even code of a pair, and give no_value if they have no direct way.
    ir::Value direct_condition(ConditionCode code, const Known& known);
    ir::Value operation_condition(ConditionCode code, const Known& known);
    ir::Value result_condition(ConditionCode code, ir::Value result, unsigned size);
    ir::Value test_condition(ConditionCode code, ir::Value a, ir::Value b, unsigned size);
    ir::Value step_condition(ConditionCode code, ir::Value result, unsigned size, bool down);
    ir::Value carry_in_of(const Known& known);
    ir::Value is_less_with_borrow(const Known& known, ir::Value result, ir::Value source);
    ir::Value arithmetic_carry(const Known& known, ir::Value result, ir::Value source);
    ir::Value arithmetic_overflow(const Known& known, ir::Value result, ir::Value source);
    ir::Value shift_condition(ConditionCode code, const Known& known, ir::Value value, ir::Value count);
    ir::Value product_overflow(const Known& known, ir::Value a, ir::Value b);

    ir::Value raw_condition(ConditionCode code, ir::Value flags);
    ir::Value unknown_carry();
    ir::Value unknown_overflow();
    ir::Value compare(ir::Condition condition, ir::Value a, ir::Value b, unsigned size);

    ir::Builder& ir_;
};

}  // namespace transom::guest::x86
