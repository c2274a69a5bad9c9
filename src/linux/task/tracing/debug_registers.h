// x86's debug registers, as a tracer sets them.
#pragma once

#include <array>
#include <vector>

#include "engine/hooks/watchpoints.h"

namespace transom::os {

class DebugRegisters {
public:
    static constexpr size_t count = 8;
    static constexpr u64 after_step = 1 << 14;  // Among the causes of a trap, which are otherwise a bit for each slot.

    u64 read(size_t index) const { return values_[index]; }
    // Gives 0 or a negated error number.
    i64 write(size_t index, u64 value);

    bool is_armed() const { return (values_[control] & 0xff) != 0; }
    u64 breakpoints_at(u64 pc) const;
    // One for each slot. Those that watch nothing never hit.
    std::array<engine::Watchpoint, 4> watchpoints() const;
    void record_trap(u64 causes) { values_[status] = idle_status | causes; }

private:
    enum Kind : u8 { Execute, Write, Port, Access };
    static constexpr size_t slots = 4, status = 6, control = 7;
    static constexpr u64 idle_status = 0xffff'0ff0;

    bool is_enabled(size_t slot) const { return (values_[control] >> 2 * slot & 3) != 0; }
    Kind kind_of(size_t slot) const { return static_cast<Kind>(values_[control] >> (16 + 4 * slot) & 3); }
    u64 size_of(size_t slot) const { return std::array{1, 2, 8, 4}[values_[control] >> (18 + 4 * slot) & 3]; }
    bool is_valid(size_t slot) const;

    std::array<u64, count> values_{0, 0, 0, 0, 0, 0, idle_status, 0};
};

}  // namespace transom::os
