#include "engine/hot/slot_forms.h"

namespace transom::engine {

using ir::Op;
using ir::Slot;
using ir::Type;
using ir::Value;

SlotForms SlotForms::offered(const ir::Builder& builder, ir::SlotSet floats) {
    SlotForms offer;
    for (const Slot slot : floats) {
        Value value = builder.held(slot);
        if (builder.holds_single(slot)) offer.singles.add(slot);
        const bool is_unboxed = builder[value].op == Op::nan_box;
        if (is_unboxed) {
            offer.unboxed.add(slot);
            value = builder[value].args[0];
        }
        const bool is_result = builder[value].op == Op::canonicalize && is_unboxed == offer.singles.contains(slot);
        if (is_result && builder[value].type == (is_unboxed ? Type::F32 : Type::F64)) offer.results.add(slot);
    }
    return offer;
}

bool SlotForms::admits(const SlotForms& offer) const {
    const SlotForms common = common_with(offer);
    return common.singles == singles && common.results == results && common.recipe == recipe;
}

SlotForms SlotForms::common_with(const SlotForms& other) const {
    const ir::SlotSet of_other_precision = (singles | other.singles) - (singles & other.singles);
    return {singles & other.singles, unboxed & other.unboxed, (results & other.results) - of_other_precision,
            recipe == other.recipe ? recipe : std::nullopt};
}

SlotForms SlotForms::strip(ir::Builder& builder) const {
    SlotForms stripped{.results = results};
    for (const Slot slot : unboxed | results) {
        Value value = builder.held(slot);
        if (unboxed.contains(slot)) {
            if (builder[value].op != Op::nan_box) continue;
            stripped.unboxed.add(slot);
            value = builder[value].args[0];
        }
        builder.set(slot, results.contains(slot) ? builder[value].args[0] : value);
    }
    return stripped;
}

void SlotForms::complete(ir::Builder& builder) const {
    for (const Slot slot : unboxed | results) {
        const bool is_single = unboxed.contains(slot);
        Value value = builder.get(slot);
        if (results.contains(slot)) value = builder.emit(Op::canonicalize, is_single ? Type::F32 : Type::F64, {value});
        builder.set(slot, is_single ? builder.emit(Op::nan_box, Type::F64, {value}) : value);
    }
    for (const Slot slot : singles - unboxed) builder.assume_single(slot);
    if (recipe) builder.set(*builder.function().layout->ephemeral, *recipe);
}

}  // namespace transom::engine
