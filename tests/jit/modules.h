// What the tests of the library share.
#pragma once

#include <array>
#include <functional>

#include "transom/jit.h"

namespace transom::jit {

inline const std::array<Options, 3> every_way{{{}, {.interpret = true}, {.without = ~0U}}};

inline Module one_function(const Signature& signature, const std::function<void(Function)>& describe) {
    Module module;
    describe(module.function("f", signature));
    return module;
}

}  // namespace transom::jit
