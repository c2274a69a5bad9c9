// Moves the x87's registers and words between the state and the host's own x87, on a host that has one.
#pragma once

#include "guest/x86/state.h"

namespace transom::guest::x86::x87 {

// The control word stays right in the state too.
void lend_to_host(X87State& unit);
// Leaves the host's as C++ expects it.
void take_from_host(X87State& unit);

}  // namespace transom::guest::x86::x87
