// Masks, as words in general registers.
#include "guest/riscv64/vector/inline_lifter.h"

namespace transom::guest::riscv64 {

using ir::Value;

// With none past the end of the word.
Value InlineLifter::active_bits(Slice word) {
    Value active = ir_.constant(static_cast<i64>(low_mask(word.count)));
    if (!is_exact_) {
        const Value remaining = ir_.sub(length(), word.first);
        const Value some = ir_.bit_not(ir_.shl(-1, remaining));
        const Value all_or_none = ir_.bit_not(ir_.sar(remaining, 63));
        active = count_ <= 64 ? some : ir_.select(ir_.compare(Condition::Below, remaining, 64), some, all_or_none);
    }
    return vector_.is_masked() ? ir_.bit_and(active, read_word({}, word)) : active;
}

void InlineLifter::write_word(Slice word, Value bits) {
    file_.write_bits(destination_, word.first, word.count, bits,
                     has_inactive_elements() ? active_bits(word) : ir::no_value);
}

// The destination may be a source too, so nothing is written until all has been read.
void InlineLifter::gather_comparisons() {
    std::vector<Value> words;
    for_each_slice(widest_size_, [&](Slice slice) {
        const Value mask = vector_.reads_floats() ? float_slice(slice) : integer_slice(slice);
        const Value bits = lanes_of(widest_size_, slice)(Op::vsigns, mask);
        if (slice.first % 64 == 0) return words.push_back(bits);
        words.back() = ir_.bit_or(words.back(), ir_.shl(bits, slice.first % 64));
    });
    for_each_word([&](Slice word) { write_word(word, words[word.first / 64]); });
}

void InlineLifter::combine_masks() {
    using enum Operation;
    for_each_word([&](Slice word) {
        const Value a = read_word(first_, word);
        Value b = read_word(operands_.second, word);
        if (operation_ == AndNot || operation_ == OrNot) b = ir_.bit_not(b);
        const Op op = is_one_of(operation_, {And, AndNot, Nand}) ? Op::bit_and
                      : is_one_of(operation_, {Xor, Xnor})       ? Op::bit_xor
                                                                 : Op::bit_or;
        const Value bits = ir_.emit(op, Type::I64, {a, b});
        write_word(word, is_one_of(operation_, {Nand, Nor, Xnor}) ? ir_.bit_not(bits) : bits);
    });
}

void InlineLifter::count_mask() {
    const bool counts = operation_ == Operation::Popcount;
    Value result = ir_.constant(counts ? 0 : -1);
    for (unsigned first = align_up(count_, 64); first != 0;) {
        first -= 64;
        const Slice word{first, std::min(64U, count_ - first)};
        const Value bits = ir_.bit_and(read_word(first_, word), active_bits(word));
        result = counts ? ir_.add(result, ir_.popcount(bits))
                        : ir_.select(bits, ir_.add(ir_.trailing_zeros(bits), first), result);
    }
    set_rd(result);
}

// Subtracting one changes the bits up to the first that is set, and the borrow goes on from word to word.
void InlineLifter::scan_mask() {
    Value borrow = ir_.constant(1);
    for_each_word([&](Slice word) {
        const Value bits = ir_.bit_and(read_word(first_, word), active_bits(word));
        const Value up_to_first = ir_.bit_xor(bits, ir_.sub(bits, borrow));
        borrow = ir_.select(bits, 0, borrow);
        if (operation_ == Operation::UpToFirst) return write_word(word, up_to_first);
        write_word(word, ir_.emit(operation_ == Operation::OnlyFirst ? Op::bit_and : Op::and_not, Type::I64,
                                  {up_to_first, bits}));
    });
}

}  // namespace transom::guest::riscv64
