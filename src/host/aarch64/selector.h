// Chooses AArch64 instructions for IR operations, one at a time. Each family has a file.
#pragma once

#include "host/aarch64/assembler.h"
#include "ir/vector.h"

namespace transom::host::aarch64 {

extern const codegen::RegisterFile register_file;

// The floats for which the host's instruction does just what the IR asks: those with a biased exponent from `low` to
// below `high`, and perhaps the zeros.
struct FloatRange {
    unsigned low;
    unsigned high;
    bool has_zeros = true;
    bool has_negatives = true;
    bool has_quiet_nans = false;
    bool operator==(const FloatRange&) const = default;
};

// `width` bits from bit `low` of a register, moved to bit `position` among zeros.
struct BitRun {
    unsigned low;
    unsigned width;
    unsigned position;
};

class Selector final : public codegen::Selector {
public:
    Selector(Assembler& as, const codegen::Routines& runtime, const codegen::Assignment& convention)
        : codegen::Selector(register_file, convention), as_(as), runtime_(runtime) {}

    void start_function(const ir::Function& function, codegen::CompileOptions options);
    void finish_function(std::span<codegen::Crossing> exits);

    bool has_code_for(const ir::Function& function, const ir::Inst& inst) const override;
    bool has_vector_registers() const override { return true; }

    u32 offset() const override { return as_.offset(); }
    void start_block(bool) override {
        flags_ = {};
        cleared_until_ = {};
    }
    void move(codegen::Location to, codegen::Location from, ir::Type type) override;
    void test(const ir::Inst& branch) override;
    Site jump_if(bool outcome, codegen::Destination destination) override;
    Site jump(codegen::Destination destination) override;
    void bind(Site site, u32 destination) override {
        cleared_until_ = {};
        as_.bind(site, destination);
    }
    void push_return(codegen::Location guest_address) override;
    Site call() override;
    void jump_indirect(Register target, bool is_call) override;
    void return_to(Register target) override;
    void stop(u64 pc, ir::StopReason reason, codegen::Location detail) override;

private:
    using Location = codegen::Location;
    using Registers = std::array<Register, 4>;

    // The comparison whose outcome is in the host's flags.
    struct KnownFlags {
        ir::Value a = ir::no_value;
        ir::Value b = ir::no_value;
        ir::Type type = ir::Type::I64;
        bool tests_bits = false;
        // Or else the sum that has set the carry flag, and the value that holds its carry. A borrow clears the flag.
        ir::Value sum = ir::no_value;
        ir::Value carry = ir::no_value;
        bool is_borrow = false;
        bool operator==(const KnownFlags&) const = default;
    };
    // A comparison whose operands are in place. The second is a register, or else a number that fits the instruction.
    struct Comparison {
        KnownFlags operands;
        ir::Condition condition;
        Register a;
        Register b;
        i64 number;
    };
    // What a float operation works on: the low lane, the low half, or all lanes.
    struct FloatShape {
        enum class Extent : u8 { Scalar, Half, Whole };
        bool is_double;
        Extent extent = Extent::Scalar;
        bool is_packed() const { return extent != Extent::Scalar; }
    };
    struct Guard {
        Register reg;
        FloatRange range;
    };

    // selector.cpp: operands, and ways out of line.
    void start_operation(const ir::Inst& inst) override;
    void load_from_state(Register to, i32 offset, ir::Type type) override;
    void store_in_state(i32 offset, Location from, ir::Type type) override;
    void store_number(i32 offset, u64 number) override;
    Site jump_unless_zero(ir::Value value) override;
    void call_helper(i64 function, Register result, codegen::Kept kept) override;
    void write_stop_stub(u32 key) override;
    void place_state(i32 distance) override { state_start_ = {sp, distance}; }
    void move_stack(i32 distance) override { as_.add_constant(x, sp, sp, distance); }
    void call_native(Register target) override;
    void jump_native(Register target) override { as_.emit(Form::br, target); }
    void return_native() override { as_.emit(Form::ret); }
    void trap() override { as_.emit(Form::udf); }
    Address in_state(i64 offset) const { return {state_start_.base, state_start_.offset + offset}; }
    Register use(ir::Value value) { return allocator_.use(value); }
    Register use_or_zero(ir::Value value) { return constant_of(value) == 0 ? zero : use(value); }
    Registers use_all(const ir::Inst& inst);
    Register result() { return allocator_.result(); }
    // Brings a value that is not in a register to x16 or v31.
    Register in_register(Location from, ir::Type type);
    void load_literal(Register to, const ir::Inst& literal) override;
    void on_rare(Test test, std::function<void()> emit) { add_slow_path(as_.jump_later(test), std::move(emit)); }

    bool select_integer(const ir::Inst& inst) override;
    void select_sum(const ir::Inst& inst);
    void select_add_scaled(const ir::Inst& inst);
    bool knows_carry(const ir::Inst& inst) const;
    void select_with_carry(const ir::Inst& inst);
    void select_logic(const ir::Inst& inst);
    void select_product(const ir::Inst& inst);
    void select_division(const ir::Inst& inst);
    void select_shift(const ir::Inst& inst);
    void select_unary(const ir::Inst& inst);
    void select_insert(const ir::Inst& inst);
    void select_choice(const ir::Inst& inst);
    Comparison prepare_comparison(const ir::Inst& inst);
    Flag compare(const Comparison& comparison);
    Test test_of(const Comparison& comparison);

    // In merging.cpp. Each follows all calls to the allocator, and tells whether it has written the operation.
    bool is_wanted_on_exit(ir::Value value) const;
    std::optional<Site> producer_of(ir::Value value, Register reg) const;
    bool merge_operand(Form form, bool is_wide, Register to, Register a, ir::Value value, Register b);
    bool merge_either(const ir::Inst& inst, Form form, Register to, Register a, Register b);
    bool merge_bits(const ir::Inst& inst, Register to, Register a, BitRun taken);

    bool select_float(const ir::Inst& inst) override;
    bool select_float_arithmetic(const ir::Inst& inst);
    void write_arithmetic(const ir::Inst& inst, FloatShape shape, Register to, Registers operands);
    void write_extremum(const ir::Inst& inst, FloatShape shape, Register to, Register a, Register b);
    void write_packed_comparison(unsigned orders, bool is_double, Register to, Register a, Register b);
    void write_scalar_comparison(const ir::Inst& inst, bool is_double, Register to, Register a, Register b);
    void write_rounding(FloatShape shape, Rounding rounding, bool raises_inexact, Register to, Register from);
    void select_float_compare(const ir::Inst& inst);
    void order_floats(const ir::Inst& inst);
    Test test_floats(const ir::Inst& branch);
    void select_float_to_int(const ir::Inst& inst);
    void select_int_to_float(const ir::Inst& inst);
    void select_float_bits(const ir::Inst& inst);
    void select_float_state(const ir::Inst& inst);
    // In float_guards.cpp. Unless the operands are within their ranges, `otherwise` runs in place of what follows.
    void guard_operands(const ir::Inst& inst, FloatShape shape, std::function<void()> otherwise);
    void guard_scalars(std::span<const Guard> guards, bool is_double, std::function<void()> otherwise);
    void guard_lanes(std::span<const Guard> guards, FloatShape shape, std::function<void()> otherwise);
    Test find_lanes_outside(std::span<const Guard> guards, FloatShape shape, bool allows_nans);

    bool select_vector(const ir::Inst& inst) override;
    void select_vector_shift(const ir::Inst& inst);
    void select_vector_product(const ir::Inst& inst);
    void select_vector_resize(const ir::Inst& inst);
    void select_vector_to_integer(const ir::Inst& inst);
    void write_signs(unsigned size, Register to, Register from);
    void select_string_match(const ir::Inst& inst);
    void select_vector_crypto(const ir::Inst& inst);
    void select_rearrangement(const ir::Inst& inst);
    void write_shuffle(const ir::Inst& inst, Register to, Register a, Register b);
    // `to` becomes `rest` with one lane from `source`.
    void insert_lane(unsigned lane, Register to, Register rest, unsigned index, Register source, unsigned from_index);

    bool select_memory(const ir::Inst& inst) override;
    Address use_address(const ir::Inst& inst);
    Register register_to_align(Address& address, unsigned size);
    Test is_misaligned(Register address, unsigned size);
    void select_transfer(const ir::Inst& inst);
    void write_ordered(const ir::Inst& inst, Register value, Address address);
    Address try_both_pages(Address address, unsigned size);
    void select_store_pair(const ir::Inst& inst);
    void select_atomic(const ir::Inst& inst);
    void write_exclusive_loop(unsigned size, Register address, const std::function<Register()>& change);
    Register write_combination(const ir::Inst& inst, Register operand, Register desired);
    void may_fault() { allocator_.record_stop(ir::StopReason::MemoryFault); }

    bool select_control(const ir::Inst& inst) override;
    void select_verify_code(const ir::Inst& inst);
    void stop_if(Test test, ir::StopReason reason, ir::Value detail = ir::no_value);
    Site aim(Site site, codegen::Destination destination);

    Assembler& as_;
    const codegen::Routines& runtime_;

    Address state_start_ = aarch64::in_state(0);
    KnownFlags flags_;
    KnownFlags flags_before_;           // As they were when the current operation began.
    std::optional<u32> cleared_until_;  // The end of the last store of a zero vector, where v31 is still zero.
    Test tested_ = Flag::Equal;
    Site return_address_ = 0;  // The instruction that computes the host's, for the call that comes next.
};

}  // namespace transom::host::aarch64
