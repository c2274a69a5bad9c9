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

// The builder's function has been started.
void lower(const Body& body, std::span<const Trace> traces, const Storage& storage, LoweringOptions options,
           ir::Builder& ir);

}  // namespace transom::jit
