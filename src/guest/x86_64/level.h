#pragma once

#include "support/types.h"

namespace transom::guest::x86_64 {

// The microarchitecture levels of the x86-64 psABI; isa_sets.inc says what each has.
enum class Level : u8 { V1 = 1, V2, V3 };

}  // namespace transom::guest::x86_64
