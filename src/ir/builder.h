// Appends instructions to a function. It folds constants and identities as it goes, and remembers what each slot
// holds, so a front end can be naive: whatever it builds and does not use disappears.
#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <utility>

#include "ir/function.h"

namespace transom::ir {

// A value, or an integer that becomes a constant.
struct Operand {
    Operand() = default;
    Operand(Value known) : value(known) {}
    template <std::integral T>
    Operand(T integer) : is_number(true), number(static_cast<i64>(integer)) {}

    Value value = no_value;
    bool is_number = false;
    i64 number = 0;
};

// base + (index << scale) + displacement, where the scale is at most 3 and the displacement fits 32 signed bits.
struct Address {
    Value base = no_value;
    i64 displacement = 0;
    Value index = no_value;
    u8 scale = 0;
};

// Of a load, a store or their kin.
inline Address address_in(const Inst& inst) {
    return {inst.args[0], inst.immediate, inst.args[1], inst.access().scale};
}

// The operations that only some hosts have.
struct HostAbilities {
    bool carry_flag = false;           // add_carry, sub_borrow, carry_out and borrow_out.
    bool x87 = false;                  // Those of Family::X87.
    bool static_rounding = false;      // Arithmetic that names a rounding mode.
    bool float_traps = false;          // Those with FloatOptions::traps.
    bool scalars_in_vectors = false;   // A vector's slot may be set to a scalar, which leaves the other lanes open.
    bool wrapping_addresses = false;   // Access::wraps.
    bool canonicalizes_lanes = false;  // canonicalize at a vector type, which saves making every NaN canonical.
    u8 least_masked_store = 0;         // The size of the narrowest lanes for which store_masked is quick, if any.
};

class Builder {
public:
    explicit Builder(Function& function, HostAbilities host = {}) : function_(function), host_(host) {}

    // Empties the function, keeping its memory.
    void start_function(const StateLayout& layout, u64 pc);
    BlockId start_block(u64 pc, Context context = 0);
    // Names the guest instruction that what follows belongs to.
    void set_origin(u64 pc) { origin_ = static_cast<i32>(pc - function_.pc); }

    HostAbilities host() const { return host_; }
    Function& function() { return function_; }
    const Inst& operator[](Value value) const { return function_[value]; }
    std::optional<i64> constant_of(Value value) const {
        return function_[value].op == Op::constant ? std::optional(function_[value].immediate) : std::nullopt;
    }

    // Any operation. The named methods below are shorthands for it.
    // Inlined, since the caller nearly always knows which operands are numbers.
    [[gnu::always_inline]] Value emit(Op op, Type type, const std::array<Operand, 4>& operands = {}, u16 options = 0,
                                      i64 immediate = 0) {
        const auto& [a, b, c, d] = operands;
        return fold_or_append({op, type, options, 0, {value_of(a), value_of(b), value_of(c), value_of(d)}, immediate});
    }

    Value constant(i64 number);
    Value address(u64 guest_address);
    Value float_constant(Type type, u128 bits);

    // The slots that were asked for since the last call, whether or not that built anything.
    struct Touched {
        SlotSet read;  // Before being written.
        SlotSet written;
        SlotSet unboxed;
    };
    Touched take_touched() { return std::exchange(touched_, {}); }

    Value get(Slot slot);
    void set(Slot slot, Operand operand) { set_to_value(slot, value_of(operand)); }
    // For a slot that has an upper one: both as a V256, or the upper half alone.
    Value get_whole(Slot slot);
    void set_whole(Slot slot, Value value);
    void set_upper(Slot slot, Value value) { set(function_.layout->slots[slot].upper, value); }
    // Says that nothing reads the slot before it is next set.
    void discard(Slot slot);
    // What this block has put in a slot or read from it, or no_value.
    Value held(Slot slot) const { return slots_[slot]; }
    // The same, for a front end that acts on the answer: this counts as reading the slot.
    Value peek(Slot slot) {
        touch(slot);
        return slots_[slot];
    }
    // For a guest whose SlotForms have a box: what is in it. A slot that is known to hold one needs no check.
    Value get_unboxed(Slot slot);
    bool holds_box(Slot slot) const {
        return boxes_.contains(slot) || (slots_[slot] && function_[slots_[slot]].is(function_.layout->forms.box));
    }
    void assume_box(Slot slot) { boxes_.add(slot); }
    // Fields of the state that are not slots, at offset + (index << scale).
    Value load_state(Type type, unsigned size, unsigned offset, Value index = no_value, u8 scale = 0);
    void store_state(Type type, unsigned size, unsigned offset, Operand value, Value index = no_value, u8 scale = 0);

#define UNARY(name) \
    Value name(Operand a, Type type = Type::I64) { return emit(Op::name, type, {a}); }
#define BINARY(name) \
    Value name(Operand a, Operand b, Type type = Type::I64) { return emit(Op::name, type, {a, b}); }
    // clang-format off
    BINARY(add) BINARY(sub) UNARY(neg) BINARY(mul) BINARY(mul_high_signed) BINARY(mul_high_unsigned)
    BINARY(div_signed) BINARY(div_unsigned) BINARY(rem_signed) BINARY(rem_unsigned)
    BINARY(bit_and) BINARY(bit_or) BINARY(bit_xor) BINARY(and_not) UNARY(bit_not)
    BINARY(shl) BINARY(shr) BINARY(sar) BINARY(rol) BINARY(ror)
    UNARY(leading_zeros) UNARY(trailing_zeros) UNARY(popcount) UNARY(byte_swap)
    BINARY(deposit_bits) BINARY(extract_bits)
    // clang-format on
#undef UNARY
#undef BINARY

        // A width of 64 bits gives the operand back.
        Value sign_extend(Operand a, unsigned bits, Type type = Type::I64) {
        return emit(Op::sign_extend, type, {a}, bits);
    }
    Value zero_extend(Operand a, unsigned bits) { return emit(Op::zero_extend, Type::I64, {a}, bits); }
    Value insert_low(Operand a, Operand b, unsigned bits) { return emit(Op::insert_low, Type::I64, {a, b}, bits); }
    Value address_of(const Address& address, Type type = Type::I64);
    Value compare(Condition condition, Operand a, Operand b, Type type = Type::I64);
    // An operation from add_carry to borrow_out, or its expansion for a host with no carry flag. The carry is 0 or 1.
    Value with_carry(Op op, Type type, Value a, Value b, Value carry);
    // Here and below, a condition is any integer, and holds unless it is zero.
    Value select(Value condition, Operand if_true, Operand if_false);

    // An operation with FloatOptions.
    Value floating(Op op, Type type, FloatOptions options, std::array<Operand, 4> operands, i64 immediate = 0);
    // Does the work of FloatOptions::traps for the operations without it since float_flags was read.
    void stop_if_trapped(Value flags_before);
    // An integer, bitwise or rearranging operation on vectors.
    Value vector(Op op, Lane lane, std::array<Operand, 4> operands, i64 immediate = 0) {
        return floating(op, Type::V128, FloatOptions{.lane = lane}, operands, immediate);
    }
    Value join(Value low, Value upper) { return emit(Op::vjoin, Type::V256, {low, upper}); }
    // Any value will do as its own low half, but one that was joined is better taken apart.
    Value low_half(Value a) const { return function_[a].op == Op::vjoin ? function_[a].args[0] : a; }
    Value upper_half(Value a) { return emit(Op::vupper, Type::V128, {a}); }

    // That many bytes on.
    Address further(const Address& address, i64 distance);
    Value load(Type type, Access access, const Address& address);
    void store(Type type, Access access, const Address& address, Operand value);
    Value load_masked(Type type, Access lanes, const Address& address, Value mask);
    void store_masked(Type type, Access lanes, const Address& address, Value mask, Value value);
    // For x87_load and x87_store.
    void transfer_x87(Op op, Access access, const Address& address, u16 instruction);
    void move_x87_if(Value condition, unsigned depth);
    Value atomic(AtomicKind kind, u8 size, Value address, Operand value);
    Value compare_exchange(u8 size, Value address, Operand expected, Operand desired);
    void fence(unsigned order) { emit(Op::fence, Type::I64, {}, order); }

    // For a tool that watches memory. While there is a list, a front end makes its accesses one by one, or else shows
    // what its helper accesses, which then stands for the whole instruction.
    struct ShownAccess {
        Address address;
        u16 size;
        bool reads;
        bool writes;
    };
    void show_accesses_in(std::vector<ShownAccess>* list) { shown_accesses_ = list; }
    bool shows_accesses() const { return shown_accesses_ != nullptr; }
    void show_access(const ShownAccess& access) {
        if (shown_accesses_) shown_accesses_->push_back(access);
    }

    Value call_helper(const Helper& helper, std::array<Operand, 4> operands = {});
    Value call_helper_if(Value condition, const Helper& helper, Operand a, Operand b = {}, Operand c = {});

    // Must come before the instruction's first set.
    void stop_if(Value condition, StopReason reason, Operand detail = {});
    void branch(Value condition, const Edge& edge, Value indirect_target = no_value);
    // Ends the block with one of the operations that take an edge.
    void end_block(Op op, const Edge& edge, Operand a = {}, Operand b = {});
    void end_block(Op op, Operand a, i64 immediate = 0);

private:
    // Field by field: copying all of an instruction that was only just put together would stall the processor.
    [[gnu::always_inline]] Value append(const Inst& inst) {
        Inst& added = function_.insts.emplace_back();
        added.op = inst.op;
        added.type = inst.type;
        added.options = inst.options;
        added.origin = origin_;
        added.args = {inst.args[0], inst.args[1], inst.args[2], inst.args[3]};
        added.immediate = inst.immediate;
        return static_cast<Value>(&added - function_.insts.data());
    }
    void set_to_value(Slot slot, Value value);
    void touch(Slot slot) {
        if (!touched_.written.contains(slot)) touched_.read.add(slot);
    }
    void admit(Slot slot);
    void forget_slots() {
        std::fill_n(slots_.begin(), function_.slot_count(), no_value);
        boxes_ = {};
    }
    [[gnu::always_inline]] Value value_of(const Operand& operand) {
        return operand.is_number ? constant(operand.number) : operand.value;
    }
    Inst test_of(Op op, Value condition);
    Value memory_access(Op op, Type type, Access access, Address address, Value c, Value d = no_value);
    i64 add_edge(const Edge& edge);
    u128 literal_of(const Inst& inst) const;

    // In builder_float.cpp.
    Value in_own_mode(Op op, Type type, FloatOptions options, std::array<Operand, 4> operands, i64 immediate);
    Value with_checks(Op op, Type type, FloatOptions options, std::array<Operand, 4> operands, i64 immediate);

    // In folding.cpp.
    Value fold_or_append(Inst&& inst);
    // Each gives a value that can stand for the instruction, or else may simplify it in place.
    Value fold(Inst& inst);
    Value fold_literals(const Inst& inst);
    Value fold_with_constant(Inst& inst, i64 number);
    Value fold_extension(Inst& inst);
    Value fold_comparison(Inst& inst);
    // In folding_vector.cpp.
    Value fold_vector(Inst& inst);
    Value fold_halves(const Inst& inst);

    Function& function_;
    HostAbilities host_;
    i32 origin_ = 0;
    std::array<Value, max_slots> slots_{};
    SlotSet boxes_;
    Touched touched_;
    std::vector<ShownAccess>* shown_accesses_ = nullptr;
};

}  // namespace transom::ir
