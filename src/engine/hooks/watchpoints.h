// What the gdb stub and ptrace share for following a task one instruction at a time.
#pragma once

#include "engine/hooks/access_finder.h"

namespace transom::engine {

struct Watchpoint {
    u64 address;
    u64 size;
    bool on_read;
    bool on_write;

    bool operator==(const Watchpoint&) const = default;
};

// Whether Cpu::step() has run its instruction to the end, with no need of the operating system.
constexpr bool has_stepped(const ir::Stop& stop) {
    return stop.reason == ir::StopReason::Interrupt && stop.detail == 1;
}

class WatchChecker {
public:
    explicit WatchChecker(const guest::Guest& guest) : guest_(guest) {}

    // Builds one condition for each watchpoint.
    std::vector<ir::Value> build_hits(ir::Builder& ir, std::span<const Watchpoint> watchpoints, u64 pc,
                                      std::span<const u8> bytes, guest::Mode mode);
    // Works them out for the instruction at which the state is. Gives a bit for each.
    u64 find_hits(std::span<const Watchpoint> watchpoints, const void* state, std::span<const u8> bytes);

private:
    const guest::Guest& guest_;
    AccessFinder finder_{guest_};
};

}  // namespace transom::engine
