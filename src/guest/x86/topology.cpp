#include "guest/x86/topology.h"

#include <sched.h>

#include <array>
#include <atomic>
#include <bit>
#include <charconv>

#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::guest::x86 {
namespace {

// The list is like "0-3,8-11". Gives 0 where /sys cannot be read.
u32 count_online() {
    const std::string list = File::open("/sys/devices/system/cpu/online").read_all();
    const char* const last = list.data() + (list.find_last_of(",-") + 1);
    u32 highest = 0;
    return std::from_chars(last, list.data() + list.size(), highest).ec == std::errc{} ? highest + 1 : 0;
}

u32 count_allowed() {
    constexpr unsigned kernels_limit = 8192;
    std::array<u64, kernels_limit / 64> mask{};
    system_call(SYS_sched_getaffinity, 0, sizeof mask, mask.data());
    u32 count = 1;
    for (unsigned i = 0; i < mask.size(); ++i) {
        if (mask[i] != 0) count = 64 * i + std::bit_width(mask[i]);
    }
    return count;
}

std::atomic<u32> known_count;

}  // namespace

Processor current_processor() {
    Processor processor;
    getcpu(&processor.number, &processor.node);
    return processor;
}

u32 processor_count() {
    if (known_count == 0) known_count = count_online();
    if (known_count == 0) known_count = count_allowed();
    return known_count;
}

}  // namespace transom::guest::x86
