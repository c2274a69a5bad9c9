// Breakpoints and watchpoints. They are checks in translated code, so the guest's memory never shows them.
#pragma once

#include <set>

#include "engine/hooks/instrumenter.h"
#include "engine/hooks/watchpoints.h"

namespace transom::engine {
class Engine;
}

namespace transom::debug {

using engine::Watchpoint;

struct TrapSet {
    std::set<u64> breakpoints;
    std::vector<Watchpoint> watchpoints;
};

// Either stops with StopReason::Tool, before its instruction. The detail is 0, or a watchpoint's index plus 1.
class Traps final : public engine::Instrumenter {
public:
    explicit Traps(const guest::Guest& guest);

    // While this is set, a single step passes all traps.
    u8& is_passing(void* state) const { return static_cast<u8*>(state)[guest_.layout().size]; }
    // Needs the memory's lock.
    void install(const TrapSet& wanted, engine::Engine& engine);

    guest::Flow lift_block(ir::Builder& builder, u64 pc, std::span<const u8> bytes, guest::Mode mode,
                           const memory::CodePage& page, Extent extent) override;

private:
    void check_watchpoints(ir::Builder& ir, u64 pc, std::span<const u8> bytes, guest::Mode mode);

    TrapSet installed_;
};

}  // namespace transom::debug
