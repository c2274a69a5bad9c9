#include "support/refusal.h"

#include <fmt/core.h>

#include "support/report.h"
#include "support/system/pages.h"
#include "support/system/resource_limit.h"

namespace transom {
namespace {

constexpr int cannot_run = 126;

// There may be no room for the heap either.
template <typename... Values>
[[noreturn]] void print_and_exit(fmt::format_string<Values...> format, Values&&... values) {
    std::array<char, 256> line;
    const auto written = fmt::format_to_n(line.data(), line.size(), format, std::forward<Values>(values)...);
    report({line.data(), written.out});
    for (;;) system_call(SYS_exit_group, cannot_run);
}

}  // namespace

void give_up(std::string_view cause) { print_and_exit("transom: {}\n", cause); }

// The kernel gives one error for all of these, but other requests tell them apart.
void give_up_for_lack_of(u64 size, std::string_view purpose) {
    const bool has_addresses = static_cast<bool>(Pages(size, PROT_NONE));
    const u64 limit = soft_limit_of(has_addresses ? RLIMIT_DATA : RLIMIT_AS);
    if (limit != RLIM_INFINITY) {
        print_and_exit("transom: the limit on {} {}) leaves no room for {}\n",
                       has_addresses ? "data (ulimit -d" : "address space (ulimit -v", limit >> 10, purpose);
    }
    const char* cause = "the host's memory (vm.overcommit_memory)";
    if (!has_addresses) {
        const bool may_map = static_cast<bool>(Pages(host_page_size(), PROT_NONE));
        cause = may_map ? "the host's address space" : "the limit on mappings (vm.max_map_count)";
    }
    print_and_exit("transom: {} leaves no room for {}\n", cause, purpose);
}

}  // namespace transom
