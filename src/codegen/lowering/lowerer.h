// The expansions of lower.h, with a file for each family. Each gives the value that stands for its operation.
#pragma once

#include <functional>

#include "codegen/control_block.h"
#include "codegen/lowering/lower.h"
#include "ir/passes/rewriter.h"
#include "ir/vector.h"
#include "support/check.h"

namespace transom::codegen {

class Lowerer {
public:
    Lowerer(ir::Function& function, const Repertoire& host, bool plain_accesses)
        : function_(function), host_(host), plain_accesses_(plain_accesses), rewriter_(function) {}

    void run();

private:
    using Inst = ir::Inst;
    using Lane = ir::Lane;
    using Op = ir::Op;
    using Type = ir::Type;
    using Value = ir::Value;

    static constexpr i32 spare = CONTROL_OFFSET(spare);

    // In lower.cpp.
    Value lower(Inst inst);
    // Nothing if the operation is best left to evaluate().
    std::optional<Value> expand(const Inst& inst);
    bool expands_whole(const Inst& inst) const;
    // As the builder's, and lowered. The type is that of the operation that is being expanded, unless one is given.
    Value vector(Op op, Lane lane, std::array<Value, 3> args, i64 immediate = 0, std::optional<Type> given_type = {});
    Value bitwise(Op op, Value a, Value b) { return vector(op, Lane::I64, {a, b}); }
    bool host_has(Op op, Lane lane) const;
    Value literal(u128 bits) { return ir_.float_constant(width_, bits); }
    Value zero() { return literal(0); }
    Value load_control(Type type, unsigned size, i32 offset, Value index = ir::no_value, u8 scale = 0);
    void store_control(Type type, unsigned size, i32 offset, ir::Operand value);

    // In split.cpp.
    Value split(const Inst& inst);
    Value split_trapping(Inst inst);
    Value split_load(const Inst& inst);
    Value split_trusted_store(const Inst& inst);
    Value split_across_halves(const Inst& inst);
    Value half(Value value, unsigned which) { return which == 0 ? ir_.low_half(value) : ir_.upper_half(value); }
    template <typename Make>
    Value from_halves(Make make) {
        const Value low = make(0U);
        const Value upper = make(1U);
        return rewriter_.append({.op = Op::vjoin, .type = Type::V256, .args = {low, upper}});
    }
    Value bytes_from(Value a, unsigned start);

    // In memory.cpp.
    Value expand_memory(const Inst& inst);
    Value load_lanes(const Inst& inst);
    Value store_lanes(const Inst& inst);
    void try_lanes(const Inst& inst, Value signs);
    Value signs_of_mask(const Inst& inst);
    ir::Address address_if(Value signs, u64 lanes, const ir::Address& address);
    Value exchange_by_helper(const Inst& inst);

    // In integer.cpp.
    Value expand_integer(const Inst& inst);
    Value expand_shift(const Inst& inst);
    Value expand_arrangement(const Inst& inst);
    std::optional<Value> expand_special(const Inst& inst);
    Value narrow_by_bounds(const Inst& inst);
    Value permute_by_bytes(const Inst& inst);
    Value count_bits(Lane lane, Value a);
    i64 in_each_half(Lane lane, u64 pattern) const;
    Value unzip(Lane lane, Value a, Value b, bool takes_odd);
    Value bit_select(Value mask, Value if_set, Value if_clear);
    Value shift_by(Op op, Lane lane, Value a, unsigned count);
    Value repeat_lane(Lane lane, Value a, unsigned which);
    Value repeat_integer(Lane lane, Value integer);

    // In wider_lanes.cpp.
    // Or else by_lanes(), if the host has no vector instruction to build on.
    Value by_wider_lanes(const Inst& inst);
    Value multiply_by_halves(Value a, Value b);
    Value multiply_by_wider_lanes(const Inst& inst);
    Value shift_by_wider_lanes(const Inst& inst);
    // These two give lanes of twice the width.
    Value even_lanes(Lane lane, Value a, bool is_signed);
    Value odd_lanes(Lane lane, Value a, bool is_signed);
    // From the low halves of `even`'s lanes and the upper halves of `odd`'s.
    Value merge_lanes(Lane lane, Value even, Value odd);

    // In by_lanes.cpp.
    Value by_lanes(const Inst& inst);
    Value look_up_by_lanes(const Inst& inst);
    std::array<Value, 2> words_of(Value a);
    Value from_words(Value low, Value high);
    // Lane n is the low bits of make(n).
    Value from_lanes(Lane lane, const std::function<Value(unsigned)>& make);

    // In cryptography.cpp.
    Value aes_by_tables(const Inst& inst);
    Value sha_by_words(const Inst& inst);
    Value multiply_carryless(const Inst& inst);

    // In strings.cpp. The last three give a bit for each element of the text, and perhaps others above those.
    std::optional<Value> match_strings(const Inst& inst);
    Value lanes_below(Lane lane, Value length);
    Value match_any(Lane lane, Value set, Value length, Value text);
    Value miss_ranges(Lane lane, Value bounds, Value length, Value text, bool is_signed);
    Value match_substring(Lane lane, Value sought, Value length, Value text);

    // In binary16_arithmetic.cpp.
    std::optional<Value> expand_binary16(const Inst& inst);
    Value expand_scalar_binary16(Inst inst);
    std::optional<Value> compute_in_singles(Inst inst, bool wants_all_lanes);
    Value signaling_nans(Value halves);

    // In binary16.cpp.
    Value widen_binary16(const Inst& inst);
    Value narrow_to_binary16(const Inst& inst);
    // `usual`, or if the condition holds, the 16-bit lanes that `pattern` picks of what evaluate() gives.
    Value convert_if(Value condition, const Inst& inst, Value usual, u16 pattern);

    ir::Function& function_;
    const Repertoire& host_;
    const bool plain_accesses_;
    ir::Rewriter rewriter_;
    ir::Builder& ir_ = rewriter_.builder();
    Type width_ = Type::V128;
};

}  // namespace transom::codegen
