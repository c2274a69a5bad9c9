// What a block of a hot region takes for granted about its slots, and which last steps it still owes them.
//
// Most float results only feed more arithmetic, which needs none of the steps in the guest's ir::SlotForms. An edge
// hands such a value over without them, and the next block builds the missing steps again, so that in a loop they are
// only ever done on the way out.
#pragma once

#include <optional>

#include "ir/builder.h"

namespace transom::engine {

struct EntryForms {
    ir::SlotSet narrow;      // Hold a value that belongs in a box,
    ir::SlotSet unboxed;     // which these still lack.
    ir::SlotSet unfinished;  // Lack the finishing step.
    std::optional<i64> tag;  // The constant in the first ephemeral slot.

    // The most that the builder's block could hand over in these slots.
    static EntryForms offered(ir::Builder& builder, ir::SlotSet slots);

    bool operator==(const EntryForms&) const = default;
    bool admits(const EntryForms& offer) const;
    // Admits both.
    EntryForms common_with(const EntryForms& other) const;
    unsigned count() const { return narrow.size() + unfinished.size() + (tag ? 1 : 0); }

    // Takes the steps that are owed off the builder's slots, and gives those that were there.
    EntryForms strip(ir::Builder& builder) const;
    void complete(ir::Builder& builder) const;
};

}  // namespace transom::engine
