// Writes a Program's instructions, and random expressions within them.
#pragma once

#include "program.h"
#include "support/edge_floats.h"

namespace transom::random_ir {

class Writer {
public:
    Writer(Program& program, u64 seed);

protected:
    using Value = ir::Value;
    using Type = ir::Type;
    using Op = ir::Op;

    unsigned below(unsigned limit) { return random_.bits() % limit; }
    bool one_in(unsigned count) { return below(count) == 0; }
    template <typename T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }
    Type integer_type() { return one_of({Type::I64, Type::I32}); }
    Type float_type() { return one_of({Type::F64, Type::F32}); }
    u16 condition() { return below(static_cast<unsigned>(ir::Condition::AnyBits) + 1); }
    ir::Slot slot_for(Type type);

    void start_instruction(u64 pc);
    void end_instruction(Op op, Value a = {}, Value b = {}, i64 immediate = 0);
    // Perhaps ends the instruction, and hands the value to the next one in a slot. No other value survives.
    Value hand_over(Value value, Type type = Type::I64);
    i64 edge_to(u64 pc);

    // Unlike the builder's, these fold nothing.
    Value emit(Op op, Type type, std::array<Value, 4> args = {}, u16 options = 0, i64 immediate = 0);
    Value emit(Op op, Value a, Value b = {}) { return emit(op, Type::I64, {a, b}); }
    Value number(u64 value) { return emit(Op::constant, Type::I64, {}, 0, static_cast<i64>(value)); }
    Value address(u64 value) { return emit(Op::address, Type::I64, {}, 0, static_cast<i64>(value)); }
    Value get(ir::Slot slot) { return emit(Op::get, state_layout().slots[slot].type, {}, slot); }
    void set(ir::Slot slot, Value value) { emit(Op::set, state_layout().slots[slot].type, {value}, slot); }
    Value vector(Op op, Type type, ir::Lane lane, std::array<Value, 4> args, i64 immediate = 0) {
        return emit(op, type, args, std::bit_cast<u16>(ir::FloatOptions{.lane = lane}), immediate);
    }
    Value literal(Type type, u128 bits);
    // To any slot that can take it.
    void put(Value value, Type type);

    // Expressions. They neither stop nor change a slot, and they reuse the instruction's earlier values.
    Value expression(Type type, unsigned depth) { return is_integer(type) ? integer(depth) : floating(type, depth); }
    Value integer(unsigned depth);
    Value floating(Type type, unsigned depth);
    // The first two operands of a comparison.
    std::array<Value, 2> comparands(unsigned depth);

    Program& program_;
    u64 pc_ = 0;
    ir::Function* function_ = nullptr;
    // Raising flags changes the state, so it must wait until the instruction can no longer stop.
    bool may_raise_flags_ = true;
    unsigned float_rarity_ = 0;

private:
    Value integer_leaf();
    Value integer_operation(unsigned depth);
    Value carry_chain(Op op, std::array<Value, 4> args);
    Value integer_idiom(unsigned depth);
    Value integer_from_float(unsigned depth);
    Value float_leaf(Type type);
    Value float_operation(Type type, unsigned depth);
    Value float_bits(Type type, unsigned depth);
    Value wide_operation(unsigned depth);
    ir::FloatOptions float_options();
    Value remember(Value value, Type type);
    Value recall(Type type);

    EdgeFloats random_;
    // Few slots make instructions depend on each other, and many make the allocator spill.
    std::map<Type, std::vector<ir::Slot>> slots_;
    std::map<Type, std::vector<Value>> values_;
    std::map<Type, ir::Slot> last_written_;
};

}  // namespace transom::random_ir
