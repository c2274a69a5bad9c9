// Turns traces into IR.
#pragma once

#include "ir/builder.h"
#include "jit/storage.h"

namespace transom::jit {

struct LoweringOptions {
    const void* const* entries;  // Where every function's address will be.
    bool sign_extends_words;     // The convention passes an I32 so.
    bool avoids_division;
};

// For each list of traces that is dispatched to, where the code will look for their addresses. A trace in such a list
// becomes an entry, whose pc is its number.
using JumpTables = std::map<std::vector<u32>, std::vector<u64>>;

// The builder's function has been started.
JumpTables lower(const Body& body, std::span<const Trace> traces, const Storage& storage, LoweringOptions options,
                 ir::Builder& ir);

}  // namespace transom::jit
