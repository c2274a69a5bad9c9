#pragma once

#include <sys/resource.h>

#include <algorithm>

#include "support/system/system_call.h"

namespace transom {

// Lifts RLIMIT_NOFILE for a moment, where the hard limit or a privilege allows.
class RaisedDescriptorLimit {
public:
    explicit RaisedDescriptorLimit(u64 extra) {
        system_call(SYS_prlimit64, 0, RLIMIT_NOFILE, nullptr, &original_);
        const rlimit raised{original_.rlim_cur + extra, std::max(original_.rlim_max, original_.rlim_cur + extra)};
        is_raised_ = system_call(SYS_prlimit64, 0, RLIMIT_NOFILE, &raised, nullptr) == 0;
    }
    RaisedDescriptorLimit(const RaisedDescriptorLimit&) = delete;
    ~RaisedDescriptorLimit() {
        if (is_raised_) system_call(SYS_prlimit64, 0, RLIMIT_NOFILE, &original_, nullptr);
    }

    explicit operator bool() const { return is_raised_; }

private:
    rlimit original_{};
    bool is_raised_ = false;
};

}  // namespace transom
