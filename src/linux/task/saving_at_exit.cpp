#include "linux/task/saving_at_exit.h"

#include <sys/wait.h>

#include <chrono>

#include "linux/task/process.h"
#include "support/system/memory_cache.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr u32 milliseconds_for_optimising = 500;
constexpr auto time_for_writing = 300ms;
// Even a slow machine writes this much in that time, and a fork would cost a fast one a good part of it.
constexpr u64 most_bytes_without_child = 4 << 20;

// Waiting lets the program's next run find the image.
void wait_briefly(i64 child) {
    constexpr timespec pause{.tv_nsec = 500'000};
    const Clock::time_point deadline = Clock::now() + time_for_writing;
    while (system_call(SYS_wait4, child, nullptr, WNOHANG | __WALL, nullptr) == 0 && Clock::now() < deadline) {
        system_call(SYS_nanosleep, &pause, nullptr);
    }
}

// The child keeps none of the guest's descriptors or mappings, and so none of its pipes or locks.
bool write_in_child(Process& process) {
    if (!process.lock_for_fork()) return false;
    const i64 child = system_call(SYS_clone, 0, 0, 0, 0, 0);
    process.unlock_after_fork(child == 0);
    process.memory.unlock();
    if (child == 0) {
        system_call(SYS_close_range, 0, ~0U, 0);
        process.memory.abandon_contents();
        process.engine.write_translations();
        system_call(SYS_exit_group, 0);
    }
    if (child > 0) wait_briefly(child);
    return child > 0;
}

}  // namespace

void save_translations_at_exit(Process& process) {
    const bool is_in_memory = process.settings.engine.cache.kind == engine::CachePlace::Kind::Memory;
    if (is_in_memory && memory_cache::was_created_here()) return;
    const u64 bytes = process.engine.prepare_translations(milliseconds_for_optimising);
    // In a container, a child that is left alone would become a surprise for the first process.
    const bool wants_child = bytes > most_bytes_without_child && !is_in_memory;
    if (!wants_child || !write_in_child(process)) process.engine.write_translations();
}

}  // namespace transom::os
