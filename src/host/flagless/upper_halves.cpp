#include "host/flagless/upper_halves.h"

#include <utility>

#include "ir/folding.h"

namespace transom::host::flagless {

using ir::Op;
using ir::Value;

void UpperHalves::analyze(const ir::Function& function) {
    function_ = &function;
    facts_.assign(function.insts.size(), {});
    for (const ir::Inst& inst : function.insts) {
        for (size_t i = 0; i < inst.args.size(); ++i) {
            if (inst.args[i] && bits_read(function, inst, i) > 32) facts_[inst.args[i]].is_read = true;
        }
    }
    if (function.blocks.size() > 1) follow_slots();
}

// Starts from the guess that every slot is zero-extended wherever no other function can enter, and withdraws it.
void UpperHalves::follow_slots() {
    const ir::Function& function = *function_;
    narrow_slots_.clear();
    for (const ir::Block& block : function.blocks) {
        narrow_slots_.push_back(block.is_entry || narrow_slots_.empty() ? ir::SlotSet() : ir::SlotSet::all());
    }
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (ir::BlockId id = 0; id < function.blocks.size(); ++id) {
            ir::SlotSet narrow = narrow_slots_[id];
            for (u32 i = function.blocks[id].begin; i < function.blocks[id].end; ++i) {
                const ir::Inst& inst = function[i];
                if (inst.op == Op::get) {
                    note(Value{i}, narrow.contains(inst.slot()) ? Zeros : Unknown);
                } else if (inst.op == Op::set) {
                    const bool is_narrow = is_integer(inst.type) && function[inst.args[0]].op != Op::undefined &&
                                           (of(inst.args[0]) & Zeros);
                    is_narrow ? narrow.add(inst.slot()) : narrow.remove(inst.slot());
                } else if (inst.op == Op::call || inst.reaches_slots()) {
                    narrow = {};
                }
                if (!has(inst.op, ir::HasEdge) || function.edge_of(inst).block == ir::no_block) continue;
                const ir::BlockId target = function.edge_of(inst).block;
                has_changed |= target <= id && !(narrow_slots_[target] - narrow).empty();
                narrow_slots_[target] = narrow_slots_[target] & narrow;
            }
        }
    }
}

Upper UpperHalves::of(Value value) const {
    if (facts_[value].is_noted) return facts_[value].upper;
    const ir::Inst& inst = (*function_)[value];
    if (inst.op == Op::constant) return upper_of(inst.immediate);
    if (!does_work(inst.op)) return Unknown;
    const unsigned width = unsigned_width(*function_, value);
    if (width <= 32) return width < 32 ? ZerosAndSigns : Zeros;
    return signed_width(*function_, value) <= 32 ? Signs : Unknown;
}

}  // namespace transom::host::flagless
