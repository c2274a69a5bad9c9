// For what the host denies the translator, and no guest can run without. Each prints one line and exits with 126.
#pragma once

#include <string_view>

#include "support/types.h"

namespace transom {

[[noreturn]] void give_up(std::string_view cause);

// Call right after a writable mapping of this size has failed. Names the limit that stood in its way.
[[noreturn]] void give_up_for_lack_of(u64 size, std::string_view purpose);

}  // namespace transom
