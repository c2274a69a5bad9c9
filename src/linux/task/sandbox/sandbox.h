// What a task has asked to have its own system calls held to: seccomp, and syscall user dispatch.
#pragma once

#include "linux/task/sandbox/filter.h"

namespace transom::os {

// The filters that a thread has given to all of its group, which each takes over before its next call.
struct GroupFilters {
    FilterChain chain;  // The task lock guards it.
    u32 length = 0;     // Is also read without.
};

// In the layout that ptrace has for it.
struct CallDispatch {
    enum Mode : u8 { Off, OutsideRange, InsideRange };

    u64 mode = Off;
    u64 selector = 0;  // The address of the byte that turns it on and off, if there is one.
    u64 start = 0;     // Calls from this range, which may wrap around, are always made.
    u64 size = 0;

    // False, changing nothing, if Linux would refuse the settings.
    bool configure(const CallDispatch& wanted) {
        const bool has_range = wanted.start + wanted.size > wanted.start;
        if (wanted.mode == Off && (wanted.selector | wanted.start | wanted.size) != 0) return false;
        if (wanted.mode == OutsideRange && wanted.start != 0 && !has_range) return false;
        if (wanted.mode > InsideRange || (wanted.mode == InsideRange && !has_range)) return false;
        *this = wanted;
        if (mode == InsideRange) *this = {OutsideRange, selector, start + size, -size};
        return true;
    }
};

struct Sandbox {
    bool has_seccomp() const { return is_strict || filters.length() != 0; }
    bool is_active() const { return has_seccomp() || dispatch.mode != CallDispatch::Off; }

    FilterChain filters;
    bool is_strict = false;
    CallDispatch dispatch;
};

// The flags of PR_SET_MDWE.
namespace mdwe {
constexpr u8 refuses_new_code = 1, is_not_inherited = 2;
}

}  // namespace transom::os
