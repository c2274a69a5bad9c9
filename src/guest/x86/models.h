// The processors that -cpu names: the psABI's levels, and QEMU's models as far as their features are implemented.
#pragma once

#include "guest/x86/features.h"

namespace transom::guest::x86 {

std::optional<Model> find_model(std::string_view name);
std::string list_models();

}  // namespace transom::guest::x86
