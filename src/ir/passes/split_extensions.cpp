#include "ir/passes/split_extensions.h"

#include <utility>

#include "ir/folding.h"

namespace transom::ir {
namespace {

struct Readers {
    bool slot = false;
    bool whole = false;    // An operation reads all 64 bits.
    bool compare = false;  // One compares the low half, for which sign extension is as good.
    Value low = no_value;
    Value extended = no_value;
};

bool is_worth_splitting(const Function& function, Value value, const Readers& readers, bool persists) {
    const Inst& inst = function[value];
    const bool is_loaded = inst.op == Op::load && is_integer(inst.type) && inst.access().size == 4 &&
                           (inst.type == Type::I32 || !inst.access().is_signed);
    const bool is_computed =
        is_in(inst.op, Family::Integer) && !is_among(inst.op, {Op::compare, Op::select}) && inst.type == Type::I32;
    if ((!is_loaded && !is_computed) || (!readers.slot && !readers.whole)) return false;
    if (unsigned_width(function, value) < 32) return false;
    // These keep an extension that their operands have, and a load has one of each kind.
    const bool is_free = is_loaded || is_among(inst.op, {Op::bit_and, Op::bit_or, Op::bit_xor, Op::and_not});
    return persists || readers.whole ? readers.compare && !is_free : readers.compare || !is_loaded;
}

}  // namespace

void split_extensions(Function& function, const Liveness& liveness) {
    std::vector<Readers> readers(function.insts.size());
    for (const Inst& inst : function.insts) {
        const bool compares = inst.op == Op::branch || inst.op == Op::compare || inst.op == Op::select;
        for (size_t i = 0; i < inst.args.size(); ++i) {
            if (!inst.args[i]) continue;
            Readers& of_operand = readers[inst.args[i]];
            const bool is_whole = bits_read(function, inst, i) > 32;
            (inst.op == Op::set ? of_operand.slot : of_operand.whole) |= is_whole;
            of_operand.compare |= !is_whole && (inst.op == Op::sign_extend ? inst.options == 32 : compares);
        }
    }

    std::vector<Inst> insts(1);
    insts.reserve(function.insts.size());
    for (Block& block : function.blocks) {
        const u32 begin = std::exchange(block.begin, insts.size());
        for (u32 position = begin; position < block.end; ++position) {
            const Inst& old = function[position];
            if (old.op == Op::nop) continue;
            Readers& own = readers[position];
            own.low = own.extended = static_cast<Value>(insts.size());
            insts.push_back(old);
            for (size_t i = 0; i < old.args.size(); ++i) {
                const Readers& operand = readers[old.args[i]];
                const bool is_low = operand.low == operand.extended || bits_read(function, old, i) <= 32;
                insts.back().args[i] = is_low ? operand.low : operand.extended;
            }
            if (!is_worth_splitting(function, Value{position}, own, liveness.values[position].persists)) continue;
            own.extended = static_cast<Value>(insts.size());
            insts.push_back({.op = Op::zero_extend, .options = 32, .origin = old.origin, .args = {own.low}});
        }
        block.end = insts.size();
    }
    function.insts.swap(insts);
}

}  // namespace transom::ir
