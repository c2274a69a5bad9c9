// Instructions that move elements from lane to lane: reductions, slides and gathers.
#include "guest/riscv64/floats.h"
#include "guest/riscv64/vector/inline_lifter.h"

namespace transom::guest::riscv64 {

using ir::Value;

namespace {

// A slide by a register goes through the second half of the scratch area, and may read on either side of it.
constexpr unsigned largest_in_scratch = sizeof VectorState::scratch / 2;
constexpr unsigned scratch_offset = offsetof(State, vector.scratch) + largest_in_scratch;
// A gather looks each index up in every chunk.
constexpr unsigned largest_table = 128;
constexpr unsigned most_floats_in_order = 32;

}  // namespace

bool InlineLifter::has_move_code() const {
    const unsigned group_size = most_ * first_.element_size;
    switch (vector_.shape) {
        case Shape::Reducing:
        case Shape::ReducingWide:
            if (!vector_.reads_floats()) return most_ * widest_size_ <= VectorState::largest_group;
            return !has_inactive_elements() && first_.element_size >= 4 && count_ <= most_floats_in_order;
        case Shape::Counting:
        case Shape::Compressing: return false;
        case Shape::Gathering:
        case Shape::GatheringBy16:
            if (vector_.source == Source::Vector) return group_size <= largest_table;
            [[fallthrough]];
        case Shape::SlideUp:
        case Shape::SlideDown: return vector_.source == Source::Immediate || group_size <= largest_in_scratch;
        case Shape::Quartets:
        case Shape::QuartetsWithOneKey: return is_exact_ && count_ % 4 == 0;
        default: return true;
    }
}

// A lane that is not active gets a number that changes nothing.
void InlineLifter::reduce_integers() {
    using enum Operation;
    const Lanes narrow = lanes_of(widest_size_, {0, 1});
    const u64 lowest = vector_.first_is_signed() ? narrow.sign_bit() : 0;
    const u64 neutral = operation_ == And       ? ~u64{0}
                        : operation_ == Minimum ? ~lowest
                        : operation_ == Maximum ? lowest
                                                : 0;
    const auto combined = [&](const Lanes& lanes, Value a, Value b) { return integer_result({lanes, {}, a, b}); };
    const Lanes lanes = lanes_of(widest_size_, {0, count_});
    Value total = ir::no_value;
    for_each_slice(widest_size_, [&](Slice slice) {
        const Lanes own = lanes_of(widest_size_, slice);
        Value part = integer_operand(own, slice, false);
        if (const Value active = active_lanes_to_end(own, slice)) part = own.choose(active, part, own.each(neutral));
        if (own.type != lanes.type) part = ir_.join(ir_.low_half(part), own.each(neutral));
        total = total ? combined(lanes, total, part) : part;
    });
    if (lanes.type == Type::V256) total = combined(narrow, ir_.low_half(total), ir_.upper_half(total));
    for (unsigned bytes = std::min(std::bit_ceil(count_) * widest_size_, chunk_size) / 2; bytes >= widest_size_;
         bytes /= 2) {
        total = combined(narrow, total, narrow(Op::vslide, total, narrow.each(0), {}, bytes));
    }
    file_.write(destination_.start, widest_size_, combined(narrow, total, read(operands_.second, {0, 1})));
}

void InlineLifter::move_to_scalar() {
    const Value element = read(first_, {0, 1});
    const Lanes lanes = lanes_of(first_.element_size, {0, 1});
    if (!vector_.reads_floats()) return set_rd(lanes.extract(element, 0, true));
    set_fd(element, scalar_type(lanes.lane));
}

void InlineLifter::move_from_scalar() {
    const Lanes lanes = lanes_of(widest_size_, {0, 1});
    const Value value = scalar();
    if (ir_[value].gives_float()) return file_.write(destination_.start, widest_size_, value);
    file_.write(destination_.start, chunk_size, lanes(Op::vinsert, file_.chunk(destination_.start), value));
}

// So many bytes of the first operand, from any place on, with zeros outside it.
Value InlineLifter::window(int start, unsigned size) {
    const int group_size = static_cast<int>(most_ * first_.element_size);
    const Lanes bytes(ir_, 1, chunk_size);
    const auto chunk_at = [&](int byte) {
        if (byte < 0 || byte >= group_size) return bytes.each(0);
        const Value whole = file_.chunk(first_.start + byte);
        if (group_size >= int{chunk_size}) return whole;
        return bytes(Op::fand, whole, bytes.literal([&](int n) { return n < group_size ? 0xff : 0; }));
    };
    const auto aligned = [&](int byte) {
        const Value low = chunk_at(byte);
        return size > chunk_size ? ir_.join(ir_.low_half(low), chunk_at(byte + int{chunk_size})) : low;
    };
    const int skipped = start & int{chunk_size - 1};
    const Value low = aligned(start - skipped);
    if (skipped == 0) return low;
    const bool needs_next = skipped + size > chunk_size;
    return Lanes(ir_, 1, size)(Op::vslide, low, needs_next ? aligned(start - skipped + int{chunk_size}) : bytes.each(0),
                               {}, skipped);
}

void InlineLifter::copy_to_scratch() {
    const unsigned size = most_ * first_.element_size;
    for (unsigned done = 0; done < size; done += widest_vector) {
        const unsigned piece = std::min(size, widest_vector);
        ir_.store_state(type_for(piece), piece, scratch_offset + done, file_.read(first_.start + done, piece));
    }
}

// A load that is no wider than it need be can take its bytes straight from the store.
Value InlineLifter::window_in_scratch(Value distance, Slice slice) {
    const unsigned size = slice.count * widest_size_;
    const Type type = size <= 4 ? Type::F32 : size <= 8 ? Type::F64 : type_for(size);
    const Value loaded = ir_.load_state(type, size, scratch_offset + slice.first * widest_size_, distance,
                                        std::countr_zero(widest_size_));
    return is_vector(type) ? loaded : ir_.vector(Op::vkeep_low, ir::integer_lane(size_of(type)), {loaded});
}

// Of a slide, or the index of a gather. It is at most the number of elements, and unless it is a constant, the first
// operand is now in the scratch area.
Value InlineLifter::distance() {
    const Value wanted = scalar();
    const Value limited = ir_.select(ir_.compare(Condition::Below, wanted, most_), wanted, most_);
    if (!ir_.constant_of(limited)) copy_to_scratch();
    return limited;
}

// Element n is the first operand's n + distance, or zero past its end.
Value InlineLifter::slid(Slice slice, Value distance) {
    if (const std::optional<i64> known = ir_.constant_of(distance)) {
        return window(static_cast<int>((slice.first + *known) * widest_size_), slice.count * widest_size_);
    }
    const Lanes lanes = lanes_of(widest_size_, slice);
    const Value moved = window_in_scratch(distance, slice);
    if (vector_.shape == Shape::SlideUp) return moved;
    return lanes(Op::fand, moved, file_.lanes_below(lanes, slice.first, ir_.sub(most_, distance)));
}

void InlineLifter::slide() {
    const bool goes_up = vector_.shape == Shape::SlideUp || vector_.shape == Shape::SlideOneUp;
    const bool inserts = vector_.shape == Shape::SlideOneUp || vector_.shape == Shape::SlideOneDown;
    const Value amount = inserts ? ir_.constant(1) : distance();
    // Going up, the elements below this are not slid. Going down and inserting, only those below it are.
    const Value border = goes_up ? amount : ir_.sub(length(), 1);
    const std::optional<i64> known_border = ir_.constant_of(border);
    if (inserts) repeated_scalar(lanes_of(widest_size_, {0, count_}));
    for_each_slice(widest_size_, [&](Slice slice) {
        if (goes_up && !inserts && known_border >= slice.first + slice.count) return;
        const Lanes lanes = lanes_of(widest_size_, slice);
        Value result = slid(slice, goes_up ? ir_.neg(amount) : amount);
        const bool is_all_slid = goes_up ? known_border && *known_border <= slice.first
                                         : !inserts || known_border >= slice.first + slice.count;
        if (!is_all_slid) {
            const Value other = inserts ? repeated_scalar(lanes) : read(destination_, slice);
            const Value below = file_.lanes_below(lanes, slice.first, border);
            result = goes_up ? lanes.choose(below, other, result) : lanes.choose(below, result, other);
        }
        write(destination_, slice, result);
    });
}

void InlineLifter::gather_one() {
    const Value all = lanes_of(widest_size_, {0, count_}).repeated(slid({0, 1}, distance()));
    for_each_slice(widest_size_, [&](Slice slice) { write(destination_, slice, all); });
}

// Each index becomes those of its bytes. One that is too large is first brought down to just past the table.
void InlineLifter::gather() {
    const unsigned size = widest_size_;
    const unsigned index_size = operands_.second.element_size;
    for_each_slice(std::max(size, index_size), [&](Slice slice) {
        const Lanes lanes = lanes_of(size, slice);
        const Lanes given = lanes_of(index_size, slice);
        Value indexes = given(Op::vmin_unsigned, read(operands_.second, slice), given.each(most_));
        indexes = index_size > size ? given.truncated(indexes) : lanes.extended(indexes, index_size, false);
        if (size == 4 && most_ == 8 && lanes.type == Type::V256) {
            const Value picked = lanes(Op::vpermute_whole, read(first_, {0, most_}), indexes);
            return write(destination_, slice,
                         lanes(Op::fand_not, picked, lanes(Op::vequal, indexes, lanes.each(most_))));
        }
        const Lanes bytes = lanes.of_size(1);
        if (size > 1) {
            const u64 lowest_bytes = ir::shuffle_pattern(ir::Lane::I8, [&](unsigned n) { return n - n % size; });
            const Value starts = bytes(Op::vshuffle, lanes(Op::vshl, indexes, std::countr_zero(size)), {}, {},
                                       static_cast<i64>(lowest_bytes));
            indexes = lanes(Op::fior, starts, lanes.each(0x0706'0504'0302'0100));
        }
        Value result = ir::no_value;
        for (unsigned start = 0; start < most_ * size; start += chunk_size) {
            Value table = ir_.low_half(window(static_cast<int>(start), chunk_size));
            if (lanes.type == Type::V256) table = ir_.join(table, table);
            const Value found =
                bytes(Op::vlookup_bounded, table, start == 0 ? indexes : bytes(Op::vsub, indexes, bytes.each(start)));
            result = result ? bytes(Op::fior, result, found) : found;
        }
        write(destination_, slice, result);
    });
}

}  // namespace transom::guest::riscv64
