// mseal, and the calls that it forbids.
#pragma once

#include <optional>

#include "linux/calls/syscall.h"

namespace transom::os {

// The result of a call that would change an immutable range; nothing for any other call.
std::optional<i64> refusal_by_seals(const Call& call);

}  // namespace transom::os
