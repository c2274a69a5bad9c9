// Builds the IR of one instruction. Its row in the table says which of these methods do that.
#pragma once

#include <cstddef>

#include "guest/aarch64/decode/decoder.h"
#include "guest/aarch64/float/exact_float.h"
#include "guest/aarch64/float/float_mode.h"
#include "guest/aarch64/integer/flags.h"
#include "guest/guest.h"
#include "ir/vector.h"

namespace transom::guest::aarch64 {

namespace mode {
constexpr Mode removes_tags = 1;
constexpr unsigned float_shift = 1;  // Of a FloatMode.
}  // namespace mode

class Lifter {
public:
    Lifter(ir::Builder& builder, const Instruction& instruction, u64 pc, Mode mode, const Model& model)
        : ir_(builder), flags_(builder), instruction_(instruction), pc_(pc), mode_(mode), model_(model) {}

    Flow lift();

private:
    using Condition = ir::Condition;
    using Lane = ir::Lane;
    using Op = ir::Op;
    using Operand = ir::Operand;
    using StopReason = ir::StopReason;
    using Type = ir::Type;
    using Value = ir::Value;
    using Operands = std::array<Value, 3>;
    using Registers = std::array<Value, 4>;
    enum Sign : u8 { Signed, Unsigned };
    enum FlagUse : u8 { KeepFlags, SetFlags };
    enum Register31 : u8 { NeverSp, MayBeSp };
    enum Remainder : u8 { Truncates, Rounds };
    enum Excess : u8 { Wraps, Saturates };
    enum Arrangement : u8 { Consecutive, Interleaved };

    i64 imm() const { return instruction_.immediate; }
    unsigned amount() const { return instruction_.amount; }
    unsigned size() const { return instruction_.size; }
    unsigned index() const { return instruction_.index; }
    Sign sign() const { return instruction_.is_unsigned ? Unsigned : Signed; }
    FloatMode float_mode() const { return static_cast<FloatMode>(mode_ >> mode::float_shift & 3); }
    u64 next_pc() const { return pc_ + instruction_size; }
    Value field(size_t offset) { return ir_.load_state(Type::I64, 8, offset); }
    void set_field(size_t offset, Operand value) { ir_.store_state(Type::I64, 8, offset, value); }

    // General registers. Whatever is set must have been zero-extended.
    Type type() const { return instruction_.is_wide ? Type::I64 : Type::I32; }
    unsigned width() const { return bits_in(type()); }
    Value general(unsigned number) { return number == stack_register ? ir_.constant(0) : ir_.get(slot::x(number)); }
    Value rd() { return general(instruction_.d); }
    Value rn() { return general(instruction_.n); }
    Value rm() { return general(instruction_.m); }
    Value rn_or_sp() { return ir_.get(slot::x(instruction_.n)); }
    void set_general(unsigned number, Operand value) {
        if (number != stack_register) ir_.set(slot::x(number), value);
    }
    void set_rd(Operand value) { set_general(instruction_.d, value); }
    Value condition() { return flags_.condition(instruction_.option); }

    // integer/lift_arithmetic.cpp
    u64 shifted_immediate() const { return static_cast<u64>(imm()) << amount(); }
    u64 bit_mask() const { return aarch64::bit_mask(imm(), instruction_.is_wide); }
    Value cut(Operand value) { return ir_.zero_extend(value, width()); }
    Value word(Value value);
    Value shifted_rm();
    Value extended_rm();
    void set_result(Value result, FlagUse flags, Register31 register_31);
    void page_address();
    void move_wide(u64 value);
    void move_keeping();
    void add_or_subtract(Op op, FlagUse flags, Value a, Value b, Register31 register_31);
    void set_comparison(Op op, Value a, Value b);
    void with_carry(Op op, FlagUse flags);
    void logic(Op op, FlagUse flags, Value b, Register31 register_31);
    void inverting_logic(Op op, FlagUse flags);
    void binary(Op op);
    void divide(Op op);
    void accumulate_product(Op op, Value a, Value b);
    void compare_if(Op op, Value b);
    void rn_if_else(Value otherwise);
    void rn_if_else_increment();

    // integer/lift_bits.cpp
    Value moved_field(Value source);
    void signed_field();
    void insert_field();
    void extract_from_pair();
    Value swap_neighbours(Value value, unsigned bits);
    void reverse_bits();
    void swap_bytes_in_halfwords();
    void count_sign_bits();
    void insert_flags(Value bits, unsigned mask);
    void evaluate_into_flags();
    void map_flags(unsigned (*change)(unsigned));
    static unsigned flags_from_external(unsigned flags);
    static unsigned flags_to_external(unsigned flags);

    // integer/lift_control.cpp
    void do_nothing() {}
    void refuse() { stop_at(StopReason::IllegalInstruction); }
    void stop_at(StopReason reason);
    void stop_after_if(Value condition, StopReason reason);
    void go_to(Flow::Kind kind, Value target);
    void call(Value target);
    void branch_if(Value condition);
    Value tested_bit();
    void system_call();
    void order_accesses();
    void complete_maintenance();
    void synchronize_context();
    void invalidate_code();
    void write_nzcv();
    void write_fpcr();
    void read_fpsr();
    void write_fpsr();
    void read_counter();
    void read_constant_register();

    // integer/lift_memory.cpp
    u8 access_size() const { return 1 << size(); }
    ir::Address untagged(const ir::Address& address);
    ir::Address address();
    void write_back();
    Value load_general(const ir::Address& from, Sign sign);
    Value load_bytes(const ir::Address& from, unsigned bytes);
    void store_bytes(const ir::Address& to, unsigned bytes, unsigned vector_register);
    void load_integer(Sign sign);
    void store_integer();
    void load_integer_pair(Sign sign);
    void store_integer_pair();
    void load_vector();
    void store_vector();
    void load_vector_pair();
    void store_vector_pair();
    void touch_line();
    void zero_block();

    // integer/lift_atomics.cpp
    Value aligned_address(unsigned bytes);
    Value joined_words(unsigned low, unsigned high);
    Value joined_doublewords(unsigned low, unsigned high);
    void set_words(unsigned low, unsigned high, Value both);
    void set_doublewords(unsigned low, unsigned high, Value both);
    void clear_exclusive() { set_field(offsetof(State, exclusive_address), 0); }
    Value load_and_monitor(unsigned bytes);
    void store_if_monitored(unsigned bytes, Value desired);
    void load_exclusive();
    void store_exclusive();
    void load_exclusive_pair();
    void store_exclusive_pair();
    void load_acquire();
    void load_weakly_acquiring();
    void store_release();
    void atomic(ir::AtomicKind kind, Value operand);
    void compare_and_swap();
    void compare_and_swap_pair();

    // vector/lift_registers.cpp. Above the bytes that an instruction uses, an operand or result may hold anything.
    Lane lane() const { return static_cast<Lane>(size()); }
    Lane wide_lane() const { return static_cast<Lane>(size() + 1); }
    unsigned lane_bits() const { return 8 << size(); }
    unsigned vector_bytes() const { return instruction_.is_scalar ? 1 << size() : instruction_.is_wide ? 16 : 8; }
    unsigned lane_count() const { return vector_bytes() >> size(); }
    bool uses_upper_half() const { return instruction_.is_wide && !instruction_.is_scalar; }
    Op by_sign(Op if_signed, Op if_unsigned) const { return sign() == Signed ? if_signed : if_unsigned; }
    Value whole(unsigned number) { return ir_.get(slot::v(number)); }
    Value whole_vd() { return whole(instruction_.d); }
    Value whole_vn() { return whole(instruction_.n); }
    Value low_bytes(unsigned number, unsigned bytes, bool may_be_scalar = false);
    Value vd() { return low_bytes(instruction_.d, vector_bytes()); }
    Value vn() { return low_bytes(instruction_.n, vector_bytes()); }
    Value vm();
    Value with_zeros_above(Value value, unsigned bytes);
    void set_vector(unsigned number, Value value, unsigned bytes);
    void set_vd(Value value) { set_vector(instruction_.d, value, vector_bytes()); }
    void set_long(Value value) { set_vector(instruction_.d, value, instruction_.is_scalar ? 2 << size() : 16); }
    void set_narrow(Value value);
    Value literal(u128 bits) { return ir_.float_constant(Type::V128, bits); }
    Value reused(Op op, Value a, Value b);
    Value splat(u64 value) { return literal(ir::splat(lane(), value)); }
    Value lanes(Op op, Value a, Operand b = {}) { return ir_.vector(op, lane(), {a, b}); }
    Value wide_lanes(Op op, Value a, Operand b = {}) { return ir_.vector(op, wide_lane(), {a, b}); }
    Value bitwise(Op op, Value a, Value b) { return ir_.emit(op, Type::V128, {a, b}); }
    Value inverted(Value a) { return bitwise(Op::fxor, a, literal(~u128{0})); }
    Value blend(Value mask, Value if_set, Value if_clear);
    Value low_halves(Value a, Value b) { return ir_.vector(Op::vinterleave_low, Lane::I64, {a, b}); }
    Value upper_half(Value a) { return ir_.vector(Op::vinterleave_high, Lane::I64, {a, a}); }
    Value chosen_half(Value a) { return uses_upper_half() ? upper_half(a) : a; }
    template <typename Pick>
    Value shuffled(Lane of, Value a, Value b, Pick pick) {
        return ir_.vector(Op::vshuffle, of, {a, b}, static_cast<i64>(ir::shuffle_pattern(of, pick)));
    }
    Value broadcast(Value a, unsigned from) {
        return shuffled(lane(), a, ir::no_value, [from](unsigned) { return from; });
    }
    Value from_integer(Value integer);
    Value lane_of(Value a, unsigned at);
    Value with_lane(Value a, unsigned at, Value integer) { return ir_.vector(Op::vinsert, lane(), {a, integer}, at); }

    // vector/lift_moves.cpp
    void insert_lane(Value integer);
    void copy_lane(unsigned from);
    Value pairwise(Op op);
    Value transposed(unsigned part);
    Value zipped_upper_halves();
    Value slid();
    Value reversed_within(unsigned bytes);
    Value looked_up();
    void look_up_or_keep();

    // vector/lift_structures.cpp
    unsigned register_count() const { return amount() + 1; }
    void step_past_structures();
    template <typename Source>
    Value gathered_bytes(const Registers& sources, Source source_of);
    Registers unzipped(const Registers& memory);
    Registers zipped(const Registers& registers);
    void load_structures(Arrangement arrangement);
    void store_structures(Arrangement arrangement);
    Registers load_one_structure();
    void load_lanes();
    void store_lanes();
    void load_to_all_lanes();

    // vector/lift_arithmetic.cpp
    Value halved_difference(Value a, Value b);
    Value halving_add(Value a, Value b);
    Value rounding_halving_add(Value a, Value b);
    Value halving_subtract(Value a, Value b);
    Value distance(Value a, Value b);
    Value polynomial_product(Lane of, Value a, Value b);
    Value leading_zeros(Value a);
    Value leading_sign_bits(Value a);
    Value reversed_bits(Value a);
    Value shifted_right(Sign sign, Lane of, Value a, Remainder remainder);
    Value shifted_by_lanes(Remainder remainder, Excess excess);
    Value inserted(Op shift);
    Value extended(Sign sign, Value a);
    Value widened(Sign sign, Value a) { return extended(sign, chosen_half(a)); }
    void widen_and_shift(unsigned count) { set_long(wide_lanes(Op::vshl, widened(sign(), vn()), count)); }
    Value truncated(Value a) { return lanes(Op::vunzip_even, a, a); }
    Value long_lanes(Op if_signed, Op if_unsigned);
    Value long_product() { return long_lanes(Op::vmul_long_signed, Op::vmul_long_unsigned); }
    Value long_distance() { return widened(Unsigned, distance(vn(), vm())); }
    void upper_halves(Op op, Remainder remainder);
    Value pair_sums(Value a) { return lanes(by_sign(Op::vadd_pairs_widen_signed, Op::vadd_pairs_widen_unsigned), a); }
    void across(Op op);
    void long_sum();
    void dot_product();

    // vector/lift_saturation.cpp
    void note_saturation(Value evidence, Lane of);
    Value saturating(Op op, Sign sign, Lane of, Value a, Value b);
    Value saturated(Sign from, Sign to, Value wide);
    Value limit_for(Sign sign, Value a);
    Value unless_bits_are_lost(Sign sign, Value a, Value shifted, Value restored);
    Value saturating_shift(Sign sign, Value a);
    Value not_negative(Value a);
    Value add_other_sign(Sign result);
    Value doubled_product();
    Value upper_product(Remainder remainder, Op accumulation);
    Value fraction_product(Remainder remainder);

    // vector/lift_cryptography.cpp
    void checksum();
    Value carryless_product();
    Value aes(ir::AesStep step, Value a);
    Value aes_round(ir::AesStep step) { return aes(step, bitwise(Op::fxor, vd(), vn())); }
    Value before_last_round(ir::AesStep step, Value a);
    Value mixed_columns();
    Value unmixed_columns();
    Value sha(ir::ShaStep step, Operands operands);
    Value rotated_words(Value a, unsigned count);
    Value sha1_rounds(ir::ShaStep step, u32 constant);
    Value sha1_start_words();
    Value sha1_finish_words();
    Value sha256_rounds(Value abcd, Value efgh, unsigned wanted_half);
    Value sha256_finish_words();

    // float/lift_float.cpp
    Type float_type() const;
    Value float_register(unsigned number) { return low_bytes(number, vector_bytes(), float_type() != Type::V128); }
    Value fn() { return float_register(instruction_.n); }
    Value fm() { return instruction_.has_element ? vm() : float_register(instruction_.m); }
    Value float_splat(u64 bits);
    u64 sign_bit() const { return u64{1} << (lane_bits() - 1); }
    Value magnitude(Value a) { return ir_.emit(Op::fand, float_type(), {a, float_splat(sign_bit() - 1)}); }
    Value negated(Value a) { return ir_.emit(Op::fxor, float_type(), {a, float_splat(sign_bit())}); }
    FloatStep step_for(FloatOperation operation, Rounding rounding = Rounding::Current) const;
    Value floating(FloatOperation operation, Operands operands) { return calculate(step_for(operation), operands); }
    Value fused(Value a, Value b, Value addend, unsigned negations);
    void float_binary(FloatOperation operation) { set_vd(floating(operation, {fn(), fm()})); }
    void round_to_integral(Rounding rounding) { set_vd(calculate(step_for(FloatOperation::Round, rounding), {fn()})); }
    void float_pairwise(FloatOperation operation);
    void reduce_floats(FloatOperation operation, unsigned count);
    void compare_floats_if(FloatOperation operation);
    void select_float();
    Value rotated_pairs(Value a, unsigned quarter_turns);
    void complex_add();
    void complex_multiply_add();
    void convert_precision();
    void narrow_floats(FloatOperation operation);
    void widen_floats();
    Value to_integers(Rounding rounding);
    Value from_integers();
    void float_to_general(Rounding rounding);
    void general_to_float();
    void convert_for_javascript();

    // float/calculate.cpp
    Value calculate(const FloatStep& step, Operands operands);
    bool suits_host(const FloatStep& step) const;
    Value calculate_on_host(const FloatStep& step, Operands operands, i64 negations = 0);
    Value on_singles_or_doubles(const FloatStep& step, Operands operands, i64 negations);
    Value on_halves(const FloatStep& step, Operands operands);
    Value widened_halves(Value a, unsigned count);
    Value rounded_away(const FloatStep& step, Value a);
    Value newton_step(const FloatStep& step, Value a, Value b);
    Value with_default_nans(const FloatStep& step, Value result);
    Value convert_lanes(const FloatStep& step, Value a);
    Value calculate_exactly(const FloatStep& step, const Operands& operands);
    Value relation(FloatOperation operation, Value a, Value b);
    Value to_integer(const FloatStep& step, Value a);
    Value scaled_up(const FloatStep& step, Value a);
    Value to_float(const FloatStep& step, Value integer);

    ir::Builder& ir_;
    Flags flags_;
    const Instruction& instruction_;
    u64 pc_;
    Mode mode_;
    const Model& model_;
    Flow flow_{.length = instruction_size};
};

}  // namespace transom::guest::aarch64
