// Finds a place for each local that one trace leaves for another, and lays out the frame.
//
// The busiest become the IR's slots, and share one where their lives do not overlap. The rest are memory in the frame.
#pragma once

#include "codegen/frame.h"
#include "jit/traces.h"

namespace transom::jit {

struct Storage {
    struct Place {
        ir::Slot slot = codegen::no_slot;
        i32 offset = 0;  // If it has no slot.
    };
    std::vector<Place> places;  // For each local.
    std::vector<ir::SlotInfo> slots;
    i32 stack_areas = 0;  // An offset.
    codegen::Frame frame;
};

// Also fills in which steps are kept, and which slots are live.
Storage assign_storage(const Body& body, std::span<Trace> traces, const codegen::Abi& abi, bool uses_slots);

}  // namespace transom::jit
