// Stands in for the guest while a tool runs. To the rest of the engine, an instrumented block is one long instruction.
#pragma once

#include "guest/guest.h"
#include "memory/code_source.h"

namespace transom::engine {

class Instrumenter : public guest::Guest {
public:
    static constexpr unsigned max_block_length = 128;
    static constexpr unsigned typical_block_instructions = 4;

    enum class Extent : u8 {
        Whole,
        UpToStore,  // As that may change the code after it.
        Retry,      // One instruction, which has been begun before.
    };

    // Like lift, with as many bytes as the longest block and the page allow.
    virtual guest::Flow lift_block(ir::Builder& builder, u64 pc, std::span<const u8> bytes, guest::Mode mode,
                                   const memory::CodePage& page, Extent extent) = 0;

protected:
    ~Instrumenter() = default;
};

}  // namespace transom::engine
