#pragma once

#include "guest/guest.h"
#include "guest/x86_64/features.h"

namespace transom::guest::x86_64 {

// Its state is a State, which must be reset() before the first run.
const Guest& guest(Level level = Level::Max);

}  // namespace transom::guest::x86_64
