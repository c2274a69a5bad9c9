// What a block of a hot region takes for granted about its slots, and which last steps it still owes them.
//
// Most float results only feed more arithmetic, which needs neither a canonical NaN nor a box. An edge hands such a
// value over unfinished, and the next block builds the missing steps again, so that in a loop they are only ever done
// on the way out.
#pragma once

#include <optional>

#include "ir/builder.h"

namespace transom::engine {

struct SlotForms {
    ir::SlotSet singles;        // Hold a properly boxed single,
    ir::SlotSet unboxed;        // of which these still lack the box.
    ir::SlotSet results;        // Lack the step that makes a NaN canonical.
    std::optional<i64> recipe;  // The constant in the first ephemeral slot.

    // The most that the builder's block could hand over in these slots.
    static SlotForms offered(const ir::Builder& builder, ir::SlotSet floats);

    bool operator==(const SlotForms&) const = default;
    bool admits(const SlotForms& offer) const;
    // Admits both.
    SlotForms common_with(const SlotForms& other) const;
    unsigned count() const { return singles.size() + results.size() + (recipe ? 1 : 0); }

    // Takes the steps that are owed off the builder's slots, and gives those that were there.
    SlotForms strip(ir::Builder& builder) const;
    void complete(ir::Builder& builder) const;
};

}  // namespace transom::engine
