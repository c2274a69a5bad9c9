// The calls by which a task restricts itself: seccomp, and some options of prctl.
#pragma once

#include <optional>

#include "linux/calls/syscall.h"

namespace transom::os {

// Empty for any other option.
std::optional<i64> sandbox_option(const Call& call);

// Takes over the filters that another thread has given to the whole group.
void adopt_group_filters(Task& task);

// Whether PR_SET_MDWE forbids a new mapping with this protection, or giving it to a range that is mapped.
bool denies_mapping(const Task& task, u64 protection);
bool denies_protecting(const Task& task, u64 address, u64 size, u64 protection);

}  // namespace transom::os
