// What a host supplies to the shared compiler: the machine code for each step that it decides on.
#pragma once

#include <optional>

#include "codegen/location.h"

namespace transom::codegen {

// The offset of a jump whose destination can still be changed.
using Site = u32;

// Where a jump goes, as far as is known when it is emitted.
struct Destination {
    std::optional<u32> offset;  // Behind it.
    bool is_exit = false;       // Will be patched while other threads may be running it.
};

class Emitter {
public:
    virtual u32 offset() const = 0;
    // Control flow joins here.
    virtual void start_block(bool is_hot_loop) = 0;

    virtual void move(Location to, Location from, ir::Type type) = 0;
    // Any operation that neither takes an edge nor ends a block.
    virtual void select(const ir::Inst& inst) = 0;

    // Compares a branch's operands; then jump_if, with no allocation in between, acts on the outcome.
    virtual void test(const ir::Inst& branch) = 0;
    virtual Site jump_if(bool outcome, Destination destination) = 0;
    virtual Site jump(Destination destination) = 0;
    virtual void bind(Site site, u32 destination) = 0;

    // These find all slots where the convention has them.
    virtual void push_return(Location guest_address) = 0;
    virtual Site call() = 0;
    virtual void jump_indirect(Register target, bool is_call) = 0;
    virtual void return_to(Register target) = 0;
    virtual void stop(u64 pc, ir::StopReason reason, Location detail) = 0;

protected:
    ~Emitter() = default;
};

}  // namespace transom::codegen
