// All that the engine knows about a guest architecture.
#pragma once

#include <span>
#include <string>

#include "guest/illegal_instruction.h"
#include "ir/builder.h"

namespace transom::guest {

// Translations are specialised in two ways. The mode is for what hardly ever changes and what much code depends on. It
// changes only while the guest is stopped, so an instruction that may change it ends in StopReason::Redispatch.
using Mode = u8;
constexpr unsigned mode_count = 32;

// The lift context is for what changes often. It is only knowledge: the state itself is exact at any stop. Direct edges
// carry it, and each context has its own version of the code. After a call, a return, an indirect jump or a stop it is
// 0, which knows nothing, until an instruction that cares asks by a Flow::is_prelude.
using ir::Context;
constexpr unsigned context_bits = 24;

constexpr unsigned max_instruction_length = 16;

// Where control goes after a lifted instruction. The engine, not the front end, builds the control flow.
struct Flow {
    enum class Kind : u8 {
        Next,
        Branch,     // To `target` if `value` is not zero.
        Jump,       // To `value`, which makes a direct jump if it is a Builder::address.
        Call,       // Likewise, and a Return to the next instruction is expected.
        Return,     // To `value`.
        StopAt,     // For `reason`, with the PC at this instruction and `value`, if any, as the detail.
        StopAfter,  // Likewise, with the PC at the next instruction.
        Truncated,  // The instruction goes on past the bytes given; nothing was built.
    };
    Kind kind = Kind::Next;
    u8 length = 0;
    ir::StopReason reason = ir::StopReason::IllegalInstruction;
    // Of a Next or a Branch that has only asked about the state or prepared it. Either way leads to this instruction
    // again, in a context that it has not come from.
    bool is_prelude = false;
    ir::Value value = ir::no_value;
    u64 target = 0;
    Context next_context = 0;
    Context target_context = 0;
};

class Guest {
public:
    // Names the architecture and every option that changes how it is lifted; part of the disk cache's key.
    virtual std::string name() const = 0;
    virtual const ir::StateLayout& layout() const = 0;

    // Builds the instruction at `pc`. All its operations that may stop come before its first change to the state.
    // Guest addresses enter through Builder::address, never as constants. A front end keeps nothing between calls.
    virtual Flow lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode) const = 0;
    // The same for compiled code that no tool watches, which alone has contexts.
    virtual Flow lift_in_context(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode,
                                 Context /*context*/) const {
        return lift(builder, pc, bytes, mode);
    }
    virtual std::string disassemble(u64 pc, std::span<const u8> bytes) const = 0;
    virtual IllegalInstruction describe_illegal(u64 /*pc*/, std::span<const u8> /*bytes*/) const { return {}; }

    virtual Mode mode(const void* state) const = 0;
    // The float_control word that the state asks for, read whenever the guest starts running.
    virtual u16 float_control(const void* state) const = 0;
    // Adds flags that operations have raised to the state's saved word, whenever the guest stops.
    virtual void accrue_float_flags(void* state, u8 flags) const = 0;
    // Code that has contexts may keep part of the state elsewhere. The first brings it back whenever the guest stops,
    // and the second undoes that before the guest goes on in a context other than 0.
    virtual void settle(void* /*state*/) const {}
    virtual void resume(void* /*state*/, Context /*context*/) const {}

protected:
    ~Guest() = default;
};

}  // namespace transom::guest
