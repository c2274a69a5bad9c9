#pragma once

#include <memory>

#include "host/flagless/selector.h"

namespace transom::host::flagless {

// The selector must write to that assembler.
std::unique_ptr<codegen::Backend> make_backend(std::unique_ptr<Assembler> as, std::unique_ptr<Selector> selector);

}  // namespace transom::host::flagless
