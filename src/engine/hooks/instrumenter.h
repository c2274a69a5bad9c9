// Stands in for the guest under a tool or a debugger. To the rest of the engine, a block is one long instruction.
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

    std::string name() const final;
    const ir::StateLayout& layout() const final;
    guest::Flow lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, guest::Mode mode) const final;
    std::string disassemble(u64 pc, std::span<const u8> bytes) const final;
    guest::Mode mode(const void* state) const final;
    u16 float_control(const void* state) const final;
    void accrue_float_flags(void* state, u8 flags) const final;

    // Like lift, with as many bytes as the longest block and the page allow.
    virtual guest::Flow lift_block(ir::Builder& builder, u64 pc, std::span<const u8> bytes, guest::Mode mode,
                                   const memory::CodePage& page, Extent extent) = 0;

protected:
    explicit Instrumenter(const guest::Guest& guest) : guest_(guest), layout_(guest.layout()) {}
    ~Instrumenter() = default;

    const guest::Guest& guest_;
    ir::StateLayout layout_;  // May be extended before the engine starts.
};

}  // namespace transom::engine
