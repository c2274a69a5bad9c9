// Tells a process which code its forked children had to find, so that it can do so once for all that follow.
//
// The log is in memory that they share. A child may have given up its privileges or be killed at any point, so nobody
// waits for anybody, and the parent takes what it reads as a hint that may be nonsense.
#pragma once

#include <atomic>
#include <vector>

#include "engine/translate/translation.h"
#include "support/flat_map.h"
#include "support/system/pages.h"

namespace transom::engine {

class MissLog {
public:
    struct Miss {
        u64 pc;
        guest::Mode mode;
        u64 stub;  // Of the exit that led there, or 0 for a lookup.
    };

    // Without the memory, it stays empty.
    static MissLog create();

    // For a child.
    bool has_room() const { return memory_ && shared().count.load(std::memory_order_relaxed) < capacity; }
    void add(const Miss& miss);

    // Empties the log, and gives the misses of code that has been missed before. The rest may never be wanted again.
    std::vector<Miss> take_repeated();

private:
    // Keeps the delay of one fork to a few milliseconds.
    static constexpr u32 capacity = 1023;

    struct Shared {
        struct Record {
            std::atomic<u64> mode_and_pc;
            std::atomic<u64> stub;
        };
        std::atomic<u32> count;
        std::array<Record, capacity> records;
    };

    Shared& shared() const { return *reinterpret_cast<Shared*>(memory_.data()); }

    Pages memory_;
    FlatMap<bool> was_missed_;  // By guest address.
};

}  // namespace transom::engine
