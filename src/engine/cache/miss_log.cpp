#include "engine/cache/miss_log.h"

#include <algorithm>

#include "support/system/system_call.h"

namespace transom::engine {

MissLog MissLog::create() {
    Pages place(sizeof(Shared), PROT_NONE);
    constexpr int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED;
    MissLog log;
    if (place && !is_error(system_call(SYS_mmap, place.data(), place.size(), PROT_READ | PROT_WRITE, flags, -1, 0)))
        log.memory_ = std::move(place);
    return log;
}

void MissLog::add(const Miss& miss) {
    const u32 index = shared().count.fetch_add(1, std::memory_order_relaxed);
    if (index >= capacity) return;
    Shared::Record& record = shared().records[index];
    record.mode_and_pc.store(miss.mode * code_address_limit + miss.pc, std::memory_order_relaxed);
    record.stub.store(miss.stub, std::memory_order_relaxed);
}

std::vector<MissLog::Miss> MissLog::take_repeated() {
    // A megabyte of memory, for children that never do the same twice.
    constexpr size_t most_remembered = 40'000;
    if (was_missed_.size() > most_remembered) was_missed_.clear();
    std::vector<Miss> repeated;
    const u32 count = memory_ ? std::min(shared().count.load(std::memory_order_relaxed), capacity) : 0;
    for (u32 i = 0; i < count; ++i) {
        const Shared::Record& record = shared().records[i];
        const u64 word = record.mode_and_pc.load(std::memory_order_relaxed);
        const Miss miss{word % code_address_limit, static_cast<guest::Mode>(word / code_address_limit % key_mode_count),
                        record.stub.load(std::memory_order_relaxed)};
        if (std::exchange(was_missed_[miss.pc], true)) repeated.push_back(miss);
    }
    if (count != 0) shared().count.store(0, std::memory_order_relaxed);
    return repeated;
}

}  // namespace transom::engine
