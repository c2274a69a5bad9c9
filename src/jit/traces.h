// Joins and cuts a function's blocks into traces, each of which becomes one block of IR: one entry, and many exits.
#pragma once

#include "jit/body.h"

namespace transom::jit {

struct TraceStep : Step {
    float probability = 1;  // Of a branch.
    bool is_kept = true;    // Other traces may read its result.
};

// The immediate of a jump or branch numbers a trace. A branch may come anywhere, and compares a with zero.
struct Trace {
    std::vector<TraceStep> steps;
    std::vector<u32> table;  // The traces that its dispatch leads to.
    bool is_in_table = false;
    float weight = 1;  // A guess at how often it runs for each call.
    ir::SlotSet live;  // On entry.
};

std::vector<Trace> make_traces(const Body& body);

}  // namespace transom::jit
