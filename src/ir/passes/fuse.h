// Merges short-lived values into their users: additions and shifts into addresses, and extensions and NaN repairs into
// operations that do not care about them. What loses its last user is then deferred or dropped.
#pragma once

#include "ir/builder.h"
#include "ir/passes/liveness.h"

namespace transom::ir {

// Leaves the liveness out of date.
void fuse(Function& function, const Liveness& liveness, HostAbilities host = {});

}  // namespace transom::ir
