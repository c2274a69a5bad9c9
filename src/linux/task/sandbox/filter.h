// seccomp's filters: programs in classic BPF, which the translator runs on the guest's view of each system call.
#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>

#include <atomic>
#include <span>
#include <vector>

#include "support/types.h"

namespace transom::os {

struct Filter {
    std::vector<sock_filter> program;
    bool has_listener = false;

    // Whether Linux would accept the program. Only then may it be run.
    bool is_valid() const;
    u32 run(const seccomp_data& call) const;
};

// The filters that a task is under. A copy shares them, and adding one changes no other chain.
class FilterChain {
public:
    struct Verdict {
        u32 action = SECCOMP_RET_ALLOW;
        u16 data = 0;
        bool has_listener = false;  // The filter that gave it has the chain's latest listener.
    };

    FilterChain() = default;
    FilterChain(const FilterChain& other);
    FilterChain& operator=(FilterChain other);
    ~FilterChain();

    void add(Filter filter);
    u32 length() const { return newest_ ? newest_->length : 0; }
    bool has_room_for(const Filter& filter) const;
    // The oldest comes first.
    std::vector<const Filter*> filters() const;
    Verdict judge(const seccomp_data& call) const;

private:
    struct Link {
        Filter filter;
        Link* older;
        u32 length;
        std::atomic<u32> users = 1;
    };

    Link* newest_ = nullptr;
};

}  // namespace transom::os
