// A 32-bit thread's list of robust mutexes, which the kernel must release when the thread dies.
//
// The host's kernel reads only lists of 64-bit pointers, and finds each lock at one distance from its entry. So it is
// given a copy, in a shadow of the guest's address space where an entry has its lock's own place. The copy is renewed
// at every system call, which includes exit and exec, and before a signal kills the process.
#pragma once

#include "support/types.h"

namespace transom::os {

class NarrowRobustList {
public:
    static constexpr u32 head_size = 12;

    u32 head() const { return head_; }
    void set_head(u32 address);
    void show_to_host() {
        if (head_ != 0) renew();
    }

private:
    void renew();

    u32 head_ = 0;
    bool is_shown_ = false;
};

}  // namespace transom::os
