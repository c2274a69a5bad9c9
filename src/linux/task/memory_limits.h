// RLIMIT_AS and RLIMIT_DATA as the guest sees them. They count the guest's mappings alone, so the host's stay high.
#pragma once

#include <sys/resource.h>

#include "memory/address_space.h"

namespace transom::os {

struct MemoryLimits {
    rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
    rlimit data{RLIM_INFINITY, RLIM_INFINITY};

    // Takes the host's limits for the guest, and lifts them from the translator as far as is allowed.
    static MemoryLimits take_from_host();
    // The reverse, for a program that the host is about to run itself.
    void give_to_host(bool hard_too) const;

    // Null for any other resource.
    rlimit* find(int resource);
    // As setrlimit would. Gives 0 or a negated error number.
    static i64 change(int resource, rlimit& limit, const rlimit& wanted);
    memory::Limits soft() const { return {address_space.rlim_cur, data.rlim_cur}; }
    bool is_unlimited() const { return address_space.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY; }
};

}  // namespace transom::os
