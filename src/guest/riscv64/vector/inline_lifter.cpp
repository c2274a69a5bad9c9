#include "guest/riscv64/vector/inline_lifter.h"

#include "guest/riscv64/floats.h"
#include "guest/riscv64/vector/cryptography.h"

namespace transom::guest::riscv64 {
namespace {

using ir::Value;

struct BuiltWord {
    ir::Builder* ir;
    Value value;

    friend BuiltWord operator+(BuiltWord a, BuiltWord b) { return {a.ir, a.ir->add(a.value, b.value)}; }
    friend BuiltWord operator^(BuiltWord a, BuiltWord b) { return {a.ir, a.ir->bit_xor(a.value, b.value)}; }
    friend BuiltWord operator&(BuiltWord a, BuiltWord b) { return {a.ir, a.ir->bit_and(a.value, b.value)}; }
    friend BuiltWord operator|(BuiltWord a, BuiltWord b) { return {a.ir, a.ir->bit_or(a.value, b.value)}; }
    friend BuiltWord operator>>(BuiltWord a, int count) { return {a.ir, a.ir->shr(a.value, count)}; }
    friend BuiltWord rotr(BuiltWord a, int count) { return {a.ir, a.ir->ror(a.value, count)}; }
};

}  // namespace

InlineLifter::InlineLifter(const LiftRequest& request, Flow& flow, const VectorInstruction& vector,
                           const VectorOperands& operands, VectorFacts facts)
    : LifterBase(request, flow), vector_(vector), operands_(operands), facts_(facts) {
    if (vector.shape == Shape::WholeAccess || vector.shape == Shape::WholeMove) {
        is_exact_ = true;
        count_ = destination_.count * register_size_ / destination_.element_size;
    }
}

// Whether any may have to become all ones, which only the helper does.
bool InlineLifter::has_agnostic_elements() const {
    const VectorOptions options = request_.processor.vectors;
    if (destination_.count == 0 || vector_.stores()) return false;
    const bool is_full = is_exact_ && !destination_.has_one_element &&
                         count_ * destination_.element_size == destination_.count * register_size_;
    return (options.fills_tails && !is_full) || (options.fills_masked && vector_.is_masked());
}

bool InlineLifter::can_lift() const {
    if (count_ == 0 || has_agnostic_elements()) return false;
    if (follows(vector_.shape, Accesses)) return access_method() != Method::Helper;
    if (!follows(vector_.shape, Elementwise)) return has_move_code();
    if (vector_.reads_floats() || vector_.gives_floats()) return has_float_code();
    // These go one element at a time.
    using enum Operation;
    if (is_one_of(operation_, {Divide, Remainder, LeadingZeros, TrailingZeros})) return count_ <= most_by_elements;
    return true;
}

void InlineLifter::lift() {
    if (follows(vector_.shape, Accesses)) return access_memory();
    switch (vector_.shape) {
        case Shape::Comparing: return gather_comparisons();
        case Shape::Reducing:
        case Shape::ReducingWide: return vector_.reads_floats() ? reduce_floats() : reduce_integers();
        case Shape::MaskLogic: return combine_masks();
        case Shape::MaskToScalar: return count_mask();
        case Shape::MaskScan: return scan_mask();
        case Shape::Numbering:
            return for_each_slice(widest_size_, [&](Slice slice) {
                write(destination_, slice,
                      lanes_of(widest_size_, slice).literal([&](unsigned n) { return slice.first + n; }));
            });
        case Shape::ToScalar: return move_to_scalar();
        case Shape::FromScalar: return move_from_scalar();
        case Shape::WholeMove: return move_whole();
        case Shape::SlideUp:
        case Shape::SlideDown:
        case Shape::SlideOneUp:
        case Shape::SlideOneDown: return slide();
        case Shape::Gathering:
        case Shape::GatheringBy16: return vector_.source == Source::Vector ? gather() : gather_one();
        case Shape::Quartets:
        case Shape::QuartetsWithOneKey: return apply_to_quartets();
        default: return lift_elementwise();
    }
}

Value InlineLifter::scalar() {
    if (vector_.source == Source::Immediate) return ir_.constant(imm());
    if (vector_.source == Source::Integer) return rs1();
    return float_register(instruction_.rs1, scalar_type(float_lane(operands_.scalar_size)));
}

// At the size of the lanes, which may be twice its own. The first slice is the longest, so the others share its vector.
Value InlineLifter::repeated_scalar(const Lanes& lanes) {
    if (repeated_scalar_) return repeated_scalar_;
    Value value = scalar();
    if (const unsigned size = operands_.scalar_size; lanes.size() > size) {
        value = vector_.second_is_signed() ? ir_.sign_extend(value, 8 * size) : ir_.zero_extend(value, 8 * size);
    }
    return repeated_scalar_ = lanes.repeated(value);
}

Value InlineLifter::v0_lanes(const Lanes& lanes, Slice slice) {
    const unsigned word = align_down(slice.first, 64);
    return lanes.spread(file_.read_bits({}, word, std::min(64U, count_ - word)), slice.first - word, slice.count);
}

Value InlineLifter::active_lanes(const Lanes& lanes, Slice slice) {
    const Value unmasked = vector_.is_masked() ? v0_lanes(lanes, slice) : ir::no_value;
    if (is_exact_) return unmasked;
    const Value in_body = file_.lanes_below(lanes, slice.first, length());
    return unmasked ? lanes(Op::fand, unmasked, in_body) : in_body;
}

Value InlineLifter::active_lanes_to_end(const Lanes& lanes, Slice slice) {
    const Value active = active_lanes(lanes, slice);
    if (!is_exact_ || slice.count == count_of(lanes.lane, lanes.type)) return active;
    const Value in_body = file_.lanes_below(lanes, 0, slice.count);
    return active ? lanes(Op::fand, active, in_body) : in_body;
}

void InlineLifter::write(const Group& group, Slice slice, Value result) {
    const Lanes lanes = lanes_of(group.element_size, slice);
    if (const Value active = active_lanes(lanes, slice)) result = lanes.choose(active, result, read(group, slice));
    file_.write(group.byte_of(slice.first), slice.count * group.element_size, result);
}

// The overlaps that an instruction may have do no harm, as the slices are done in order.
void InlineLifter::lift_elementwise() {
    const bool only_moves = operation_ == Operation::Move || operation_ == Operation::Merge;
    const bool uses_floats = !only_moves && (vector_.reads_floats() || vector_.gives_floats());
    for_each_slice(widest_size_, [&](Slice slice) {
        write(destination_, slice, uses_floats ? float_slice(slice) : integer_slice(slice));
    });
    if (saturated_) ir_.store_state(Type::I64, 1, offsetof(State, vector.saturation), 1, saturated_);
}

void InlineLifter::move_whole() {
    for_each_slice(widest_size_, [&](Slice slice) { write(destination_, slice, read(first_, slice)); });
}

void InlineLifter::apply_to_quartets() {
    const unsigned size = destination_.element_size;
    for (Slice quartet{0, 4}; quartet.first < count_; quartet.first += 4) {
        const auto operand = [&](const Group& group) {
            return group.count == 0 ? ir::no_value : read(group, {group.has_one_element ? 0 : quartet.first, 4});
        };
        const std::array operands{operand(destination_), operand(first_), operand(operands_.second)};
        if (size == sizeof(u32)) {
            Cryptography steps(StepBuilder{ir_, Type::V128});
            write(destination_, quartet, steps.step(operation_, operands[0], operands[1], operands[2], imm()));
            continue;
        }
        const Lanes lanes = lanes_of(size, quartet);
        std::array<std::array<BuiltWord, 4>, 3> words{};
        for (unsigned n = 0; n < 12; ++n) words[n / 4][n % 4] = {&ir_, lanes.extract(operands[n / 4], n % 4)};
        const auto [a, b, c, d] = sha512_step(operation_, words[0], words[1], words[2]);
        write(destination_, quartet, lanes.assembled(std::array{a.value, b.value, c.value, d.value}));
    }
}

}  // namespace transom::guest::riscv64
