#include "engine/hot/entry_forms.h"

namespace transom::engine {

using ir::Slot;
using ir::Value;

EntryForms EntryForms::offered(ir::Builder& builder, ir::SlotSet slots) {
    const ir::StateLayout& layout = *builder.function().layout;
    EntryForms offer;
    for (const Slot slot : slots) {
        if (builder.holds_box(slot)) offer.narrow.add(slot);
        Value value = builder.held(slot);
        if (!value) continue;
        const bool ends_in_box = builder[value].is(layout.forms.box);
        if (ends_in_box) {
            offer.unboxed.add(slot);
            value = builder[value].args[0];
        }
        // The next block works out the type of the finishing step from whether there is a box to add.
        const ir::Type expected = ends_in_box ? layout.forms.narrow : layout.slots[slot].type;
        const bool type_is_evident = builder[value].type == expected && ends_in_box == offer.narrow.contains(slot);
        if (builder[value].is(layout.forms.finish) && type_is_evident) offer.unfinished.add(slot);
    }
    return offer;
}

bool EntryForms::admits(const EntryForms& offer) const {
    const EntryForms common = common_with(offer);
    return common.narrow == narrow && common.unfinished == unfinished && common.tag == tag;
}

EntryForms EntryForms::common_with(const EntryForms& other) const {
    const ir::SlotSet of_other_width = (narrow | other.narrow) - (narrow & other.narrow);
    return {narrow & other.narrow, unboxed & other.unboxed, (unfinished & other.unfinished) - of_other_width,
            tag == other.tag ? tag : std::nullopt};
}

EntryForms EntryForms::strip(ir::Builder& builder) const {
    EntryForms stripped{.unfinished = unfinished};
    for (const Slot slot : unboxed | unfinished) {
        Value value = builder.held(slot);
        if (unboxed.contains(slot)) {
            if (!builder[value].is(builder.function().layout->forms.box)) continue;
            stripped.unboxed.add(slot);
            value = builder[value].args[0];
        }
        builder.set(slot, unfinished.contains(slot) ? builder[value].args[0] : value);
    }
    return stripped;
}

void EntryForms::complete(ir::Builder& builder) const {
    const ir::StateLayout& layout = *builder.function().layout;
    const auto take = [&](ir::SlotForms::Step step, ir::Type type, Value value) {
        return builder.emit(step.op, type, {value}, step.options());
    };
    for (const Slot slot : unboxed | unfinished) {
        const bool lacks_box = unboxed.contains(slot);
        const ir::Type wide = layout.slots[slot].type;
        Value value = builder.get(slot);
        if (unfinished.contains(slot)) value = take(layout.forms.finish, lacks_box ? layout.forms.narrow : wide, value);
        builder.set(slot, lacks_box ? take(layout.forms.box, wide, value) : value);
    }
    for (const Slot slot : narrow - unboxed) builder.assume_box(slot);
    if (tag) builder.set(*layout.ephemeral, *tag);
}

}  // namespace transom::engine
