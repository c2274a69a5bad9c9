// Lifts the general-purpose instructions, which integer_instructions.inc lists.
//
// Arithmetic of fewer than eight bytes is done at I32. As with Lifter::read, the bits of a value above the operand size
// are unspecified, so a value is extended only where those bits would show.
#pragma once

#include "guest/x86/lifter.h"

namespace transom::guest::x86 {

class IntegerLifter {
public:
    explicit IntegerLifter(Lifter& lifter)
        : core(lifter), ir(lifter.ir), flags(lifter.flags), size(lifter.instruction.operand_size) {}

    bool lift();

private:
    using Op = ir::Op;
    using Type = ir::Type;
    using Value = ir::Value;
    using Condition = ir::Condition;
    enum class StringOperation : u8 { Move, Store, Load, Compare, Scan };

    // lift_moves.cpp
    void move();
    void move_unsigned() { core.write(first, core.read_unsigned(second)); }
    void move_signed() { core.write(first, core.read_signed(second, type)); }
    void move_swapped();
    void move_if();
    void set_if() { core.write(first, opcode_condition()); }
    void load_address();
    void exchange();
    void translate_byte();
    void widen_accumulator() { core.write_gpr(rax, size, ir.sign_extend(ir.get(rax), bits / 2, type)); }
    void spread_sign();
    ir::Address only_if(Value condition, const ir::Address& address);
    void write_if(Value condition, const Operand& destination, Value value);

    ir::Address in_stack(const ir::Address& offset, unsigned bytes, bool writes);
    Value stack_mask();
    Value stack_pointer_at(const ir::Address& offset);
    Value stack_pointer_after(i64 offset) { return stack_pointer_at(core.stack_offset(offset)); }
    void adjust_stack(i64 offset) { ir.set(rsp, stack_pointer_after(offset)); }
    Value load_stack(i64 offset, unsigned bytes) {
        return core.load(bytes, in_stack(core.stack_offset(offset), bytes, false));
    }
    void store_stack(i64 offset, unsigned bytes, Value value) {
        core.store(bytes, in_stack(core.stack_offset(offset), bytes, true), value);
    }
    void push(Value value, unsigned bytes);
    void push_operand();
    void pop_operand();
    void enter();
    void leave();

    Value opcode_condition() { return flags.condition(static_cast<ConditionCode>(core.instruction.opcode & 15)); }
    std::optional<u64> direct_target() const;
    Value branch_target(Value condition = ir::no_value);
    void branch_if(Value condition);
    void branch_to(u64 target, Value condition);
    void branch() { branch_if(opcode_condition()); }
    void branch_if_no_count();
    void loop(std::optional<ConditionCode> code);
    void transfer(Flow::Kind kind, Value target);
    void jump();
    void call();
    void return_to_caller();

    // lift_arithmetic.cpp
    struct Update {
        Value before;
        Value after;
    };
    Update update(Op op, Value source);
    Value write_result(Value result);
    void add_or_subtract(Op op);
    void with_carry(Op op);
    void add_in_chain(ConditionCode flag);
    void step(Op op);
    void logic(Op op) { flags.set_logic(size, update(op, core.read(second)).after); }
    void invert() { update(Op::bit_xor, ir.constant(-1)); }
    void negate();
    void compare();
    void test();
    void exchange_and_add();
    void compare_and_exchange();
    void compare_and_exchange_8();
    void compare_and_exchange_16();
    void multiply_accumulator(bool is_signed);
    void multiply_signed();
    void multiply_without_flags();
    Value wide_accumulator();
    void write_pair(Value low, Value high);
    void write_division(Value dividend, Value divisor, Value quotient);
    bool is_sign_spread(Value high, Value low) const;
    void divide_unsigned();
    void divide_signed();
    void divide_wide_signed(Value divisor);

    // lift_bits.cpp
    Value shift_count(const Operand& count) { return ir.bit_and(core.read(count), size == 8 ? 63 : 31); }
    Value bit(Value value, ir::Operand index);
    Value is_zero(Value value);
    void shift(Op op);
    void without_flags(Op op);
    void double_shift(Op op);
    void rotate(Op op);
    void rotate_through_carry(Op op);
    void set_rotation_flags(Op op, Value count, Value result, Value carry);
    void bit_test(Op op);
    void bit_scan(Op op);
    void count_zeros(Op op);
    void count_ones();
    void and_not();
    void lowest_bit(Op op);
    Value keep_low_bits(Value value, Value count);
    void extract_field();
    void clear_high_bits();
    void crc32();

    // lift_strings.cpp
    void string(StringOperation operation);
    ir::Value string_stride();
    void string_element(StringOperation operation, Value count);
    void string_in_bulk(StringOperation operation);
    Value string_register(Gpr number) { return ir.zero_extend(ir.get(number), 8 * core.instruction.address_size); }
    void advance(Gpr number, Value amount);

    // lift_system.cpp
    static void ignore() {}
    void refuse() { core.raise(Vector::GeneralProtection); }
    Value control_flags() { return ir.load_state(Type::I64, 4, offsetof(State, control_flags)); }
    void set_control_flags(Value value) { ir.store_state(Type::I64, 4, offsetof(State, control_flags), value); }
    Value rflags();
    void set_rflags(Value image);
    void set_direction(bool backwards);
    void load_flags();
    void store_flags();
    void pop_flags();
    void enter_kernel(bool by_gate);
    void system_call();
    void trap(Vector vector);
    void interrupt(u8 number);
    void read_time_stamp();
    void read_time_stamp_and_processor();
    void read_processor_number();
    void read_random();
    void flush_line() { core.load(1, core.at_offset(core.effective_address(), {core.instruction.segment, 1})); }
    void set_zero_flag(Value is_set);

    // lift_segments.cpp
    struct FarPointer {
        Value offset;
        Value selector;
    };
    Value read_selector(Segment segment);
    void raise_any(Value detail);
    void write_selector(Segment segment, Value selector);
    void write_segment_base(Segment segment);
    void move_special();
    FarPointer read_far_pointer();
    void load_far_pointer(Segment segment);
    FarPointer checked_target(FarPointer target, bool returns);
    FarPointer target_on_stack();
    void go_far(FarPointer target);
    void far_call();
    void far_return();
    void return_from_interrupt();
    void load_descriptor_field(bool wants_limit);
    void verify_segment(bool for_writing);
    void adjust_privilege();
    void store_table_register(u64 base);

    // lift_legacy.cpp
    void decimal();
    void push_all();
    void pop_all();
    void check_bounds();
    void trap_on_overflow();

    Lifter& core;
    ir::Builder& ir;
    Flags& flags;
    const unsigned size;
    const unsigned bits = 8 * size;
    const Type type = integer_type(size);
    const Operand first = core.operand(0);
    const Operand second = core.operand(1);
    const Operand third = core.operand(2);
};

}  // namespace transom::guest::x86
