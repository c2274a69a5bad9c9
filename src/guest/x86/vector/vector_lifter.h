// Lifts MMX, SSE and AVX. One method serves every form of a mnemonic: it reads each operand as one value, works at the
// instruction's width, and writes the result back. An MMX register or a short memory operand is a vector whose upper
// lanes mean nothing. vector_instructions.inc names the method for each mnemonic.
#pragma once

#include "guest/x86/lifter.h"
#include "ir/wide.h"

namespace transom::guest::x86 {

class VectorLifter {
public:
    explicit VectorLifter(Lifter& lifter);
    bool lift();

private:
    using Op = ir::Op;
    using Lane = ir::Lane;
    using Value = ir::Value;

    enum class Alignment : u8 { Any, Natural };
    enum class Shape : u8 { Packed, Scalar };

    // Operands, in lift_vector.cpp. The legacy forms overwrite their first source, and the VEX forms name it.
    const Operand& operand(unsigned index) const { return lifter_.operand(index); }
    const Operand& first() const { return operand(is_vex_ ? 1 : 0); }
    const Operand& second() const { return operand(is_vex_ ? 2 : 1); }
    u8 immediate() const { return lifter_.immediate(); }
    Value read(const Operand& source);
    void write(const Operand& destination, Value value);
    void finish(Value result) { write(operand(0), result); }
    ir::Access access(unsigned size) const;
    Value load(unsigned size);
    void store(unsigned size, Value value);
    void try_store(const ir::Address& byte);
    void enter_mmx_state(u8 valid);
    Value recall_x87_field(unsigned offset, unsigned size) const;
    void set_x87_word(unsigned offset, u16 word);

    // Finishes with make(a) or make(a, b), of the source or sources.
    template <typename Make>
    void map_source(Make make) {
        finish(make(read(operand(1))));
    }
    template <typename Make>
    void map_sources(Make make) {
        const Value b = read(second());
        finish(make(read(first()), b));
    }

    // These have the instruction's width. A constant repeats its 128 bits.
    Value vector(Op op, Lane lane, std::array<ir::Operand, 4> operands, i64 detail = 0) {
        return ir_.floating(op, type_, ir::FloatOptions{.lane = lane}, operands, detail);
    }
    Value constant(u128 bits) { return ir_.float_constant(type_, bits); }
    Value zero() { return constant(0); }
    Value bitwise(Op op, Value a, Value b) { return ir_.emit(op, type_, {a, b}); }
    // Clears the lanes whose bits are clear in `kept`.
    Value keep_lanes(Lane lane, Value a, unsigned kept);
    // As in x86's own shuffles, each 128 bits pick among their own lanes. `pick` gets the lane's number among those,
    template <typename Pick>
    Value shuffle(Lane lane, Value a, Value b, Pick pick) {
        return shuffle_each(lane, a, b, [&](unsigned n) { return pick(n % count_of(lane)); });
    }
    // or here in the whole vector.
    template <typename Pick>
    Value shuffle_each(Lane lane, Value a, Value b, Pick pick) {
        return vector(Op::vshuffle, lane, {a, b}, static_cast<i64>(ir::shuffle_pattern(lane, pick, type_)));
    }
    // Every second lane of a and then of b, from lane `start`.
    Value alternate_lanes(Lane lane, Value a, Value b, unsigned start);
    Value join_low_halves(Value a, Value b) { return ir_.vector(Op::vinterleave_low, Lane::I64, {a, b}); }
    // Moves bytes 8 to 15 to the bottom, and leaves anything above them.
    Value high_quadword(Value a);

    // In lift_vector_move.cpp.
    void move(Alignment alignment);
    void move_integer(Lane lane);
    void move_scalar(Lane lane);
    void move_low();
    void move_high();
    void move_signs(Lane lane);
    void insert_lane(Lane lane);
    void extract_lane(Lane lane);
    void insert_half();
    void extract_half();
    void clear_registers(bool wholly);
    void masked_move(Lane lane);
    void masked_store_bytes();
    void gather_lanes(Lane lane, Lane index_lane);
    Value offsets_in_32_bits(Lane index_lane, Value indexes, ir::Type type);

    // In lift_vector_shuffle.cpp.
    void interleave(Op op, Lane lane);
    void shuffle_fixed(Lane lane, u64 pattern);
    void shuffle_four(Lane lane, unsigned start);
    void shuffle_singles();
    void shuffle_doubles();
    void move_high_to_low();
    void blend(Lane lane);
    void blend_by_signs(Lane lane);
    void insert_single();
    void broadcast(Lane lane);
    void broadcast_half();
    void look_up_bytes();
    void align_bytes();
    void shift_bytes(bool left);
    void permute_in_halves(Lane lane);
    void permute_halves();
    void permute_quadwords();
    void permute_doublewords();
    Value slide(Value low, Value high, unsigned start);

    // In lift_vector_integer.cpp.
    void unary(Op op, Lane lane);
    void binary(Op op, Lane lane = Lane::I8);
    void clear_bits();
    void horizontal(Op op, Lane lane);
    void shift(Op op, Lane lane);
    void narrow(Op op, Lane lane);
    void extend(Op op, Lane from, Lane to);
    void test(u128 bits);
    void sum_sliding_differences();
    void multiply_carryless();
    void aes_round(ir::AesStep step);
    void aes_unmix_columns();
    void aes_assist_key();
    void hash_step(ir::ShaStep step);
    void compare_strings(bool has_lengths, bool gives_index);
    Value string_length(Gpr number, unsigned limit);
    Value expand_bits(Lane lane, Value bits);

    // In lift_vector_float.cpp.
    void arithmetic(Op op, Lane lane, Shape shape, ir::FloatOptions options = ir::FloatOptions{}, i64 detail = 0);
    void function(Op op, Lane lane, Shape shape, ir::FloatOptions options = ir::FloatOptions{});
    void compare_lanes(Op op, Lane lane, Shape shape);
    void compare_to_flags(Lane lane, bool signaling);
    void round(Op op, Lane lane, Shape shape);
    void horizontal_float(Op op, Lane lane);
    void dot_product(Lane lane);
    void fused(Op op, Lane lane, Shape shape, unsigned order, unsigned negations);
    void convert(Op op, Lane lane, Rounding rounding = Rounding::Current);
    void convert_to_halves();
    void convert_from_mmx();
    void convert_to_mmx(Rounding rounding);
    void convert_from_integer(Lane lane);
    void convert_to_integer(Lane lane, Rounding rounding);
    Rounding immediate_rounding() const;
    Value floating(Op op, Lane lane, Shape shape, std::array<ir::Operand, 4> operands,
                   ir::FloatOptions options = ir::FloatOptions{}, i64 detail = 0);
    Value in_shape(Op op, Lane lane, Shape shape, Value upper, std::array<Value, 3> operands, ir::FloatOptions options,
                   i64 detail);

    // In lift_mxcsr.cpp.
    void load_mxcsr();
    void store_mxcsr();
    Value raised_flags();
    Value saved_mxcsr();
    bool has_unmasked_exceptions() const;

    Lifter& lifter_;
    ir::Builder& ir_;
    bool is_vex_;
    ir::Type type_ = ir::Type::V128;  // V256 if some operand has 256 bits.
    bool is_mmx_ = false;             // Some operand is an MMX register.
    Alignment alignment_;             // Of a memory operand of 16 bytes or more.
};

}  // namespace transom::guest::x86
