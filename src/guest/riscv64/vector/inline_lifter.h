// Builds a vector instruction from the IR's vector operations, once its type is known and vstart is zero.
//
// The elements are done in slices, of as many as fit one of the IR's vectors. With a known length there are only the
// slices that it needs. With only a bound, all below that are computed, and each keeps its old elements from vl on.
//
// An access that faults is simply run again by the helper, which finds the exact element.
#pragma once

#include "guest/riscv64/lifter_base.h"
#include "guest/riscv64/vector/facts.h"
#include "guest/riscv64/vector/file.h"

namespace transom::guest::riscv64 {

class InlineLifter : LifterBase {
public:
    InlineLifter(const LiftRequest& request, Flow& flow, const VectorInstruction& vector,
                 const VectorOperands& operands, VectorFacts facts);

    bool can_lift() const;
    // For a load that reads more than its active elements: how much in all.
    unsigned size_read_in_excess() const;
    void lift();

private:
    static constexpr unsigned most_by_elements = 32;

    // The Machine of cryptography.h that builds each step.
    struct StepBuilder {
        using Vector = Value;

        Value literal(u128 bits) const { return ir.float_constant(type, bits); }
        Value count(unsigned number) const { return ir.constant(number); }
        Value apply(Op op, ir::Lane lane, std::array<Value, 3> operands, i64 immediate) const {
            const auto [a, b, c] = operands;
            return ir.floating(op, type, ir::FloatOptions{.lane = lane}, {a, b, c}, immediate);
        }

        ir::Builder& ir;
        Type type;
    };
    struct Slice {
        unsigned first;
        unsigned count;
    };
    // The operands of one slice, at the widest size that the instruction has.
    struct Inputs {
        const Lanes& lanes;
        Slice slice;
        Value a;
        Value b;
    };

    // In inline_lifter.cpp.
    bool has_agnostic_elements() const;
    bool has_inactive_elements() const { return vector_.is_masked() || !is_exact_; }
    void for_each_slice(unsigned element_size, const auto& visit) {
        const unsigned step = widest_vector / element_size;
        for (unsigned first = 0; first < count_; first += step) visit(Slice{first, std::min(step, count_ - first)});
    }
    Lanes lanes_of(unsigned size, Slice slice) const { return {ir_, size, slice.count}; }
    Value length() { return is_exact_ ? ir_.constant(count_) : ir_.zero_extend(ir_.get(configuration_slot), 16); }
    Value read(const Group& group, Slice slice) {
        return file_.read(group.byte_of(slice.first), slice.count * group.element_size);
    }
    Value scalar();
    Value repeated_scalar(const Lanes& lanes);
    Value v0_lanes(const Lanes& lanes, Slice slice);
    // Each gives nothing if all are active. For the second, the lanes past the end of the slice are not.
    Value active_lanes(const Lanes& lanes, Slice slice);
    Value active_lanes_to_end(const Lanes& lanes, Slice slice);
    void write(const Group& group, Slice slice, Value result);
    void lift_elementwise();
    void move_whole();
    void apply_to_quartets();

    // In inline_integer.cpp.
    Value integer_slice(Slice slice);
    Value integer_operand(const Lanes& lanes, Slice slice, bool is_second);
    Value integer_result(const Inputs& in);
    Value bitwise_result(const Inputs& in);
    Value comparison(const Inputs& in);
    Value product(const Lanes& lanes, Value a, Value b);
    Value high_product(const Inputs& in);
    Value shift_count(const Inputs& in, bool is_complement = false);
    Value shifted(const Inputs& in, Op op, bool by_complement = false);
    Value by_elements(const Inputs& in);

    // In inline_fixed_point.cpp.
    Value fixed_point_result(const Inputs& in);
    Value rounded(const Lanes& lanes, Value kept, Value fraction);
    void note_saturation(const Inputs& in, Value differences);

    // In inline_float.cpp.
    bool has_float_code() const;
    Value float_slice(Slice slice);
    Value float_operand(const Group& group, Slice slice, Value value);
    Value resized_floats(Value value, unsigned from, unsigned to, Slice slice);
    Value signs_result(const Lanes& lanes, Value a, Value b);
    Value converted(Slice slice);
    Value converted_by_elements(Slice slice, Value source);
    void reduce_floats();

    // In inline_masks.cpp. A word is 64 elements of a mask.
    void for_each_word(const auto& visit) {
        for (unsigned first = 0; first < count_; first += 64) visit(Slice{first, std::min(64U, count_ - first)});
    }
    Value read_word(const Group& mask, Slice word) { return file_.read_bits(mask, word.first, word.count); }
    Value active_bits(Slice word);
    void write_word(Slice word, Value bits);
    void gather_comparisons();
    void combine_masks();
    void count_mask();
    void scan_mask();

    // In inline_moves.cpp.
    bool has_move_code() const;
    void reduce_integers();
    void move_to_scalar();
    void move_from_scalar();
    Value window(int start, unsigned size);
    Value window_in_scratch(Value distance, Slice slice);
    void copy_to_scratch();
    Value distance();
    void slide();
    Value slid(Slice slice, Value distance);
    void gather_one();
    void gather();

    // In inline_memory.cpp.
    enum class Method : u8 { Helper, Run, ExcessRun, MaskedRun, Segments, Elements };
    Method access_method() const;
    void access_memory();
    ir::Address run_at(unsigned offset);
    void load_bytes(unsigned start, unsigned offset, unsigned size);
    void store_bytes(Value value, unsigned offset, unsigned size);
    void load_segments();
    void store_segments();
    Value element_address(unsigned n, Value active);
    void access_elements();

    const VectorInstruction& vector_;
    const Operation operation_ = vector_.operation;
    const VectorOperands& operands_;
    const Group& destination_ = operands_.destination;
    const Group& first_ = operands_.first;
    const VectorFacts facts_;
    const unsigned register_size_ = request_.processor.vectors.register_size;
    const unsigned most_ = VectorType{static_cast<u8>(facts_.type)}.most_elements(register_size_);
    const unsigned widest_size_ = std::max<unsigned>({destination_.element_size, first_.element_size, 1});
    const KnownLength known_length_ = facts_.known_length().value_or(KnownLength{most_, false});
    bool is_exact_ = known_length_.is_exact;
    unsigned count_ = known_length_.count;  // Of the elements that may be active.
    VectorFile file_{ir_};
    Value repeated_scalar_ = ir::no_value;
    Value saturated_ = ir::no_value;
};

}  // namespace transom::guest::riscv64
