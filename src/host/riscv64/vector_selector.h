#pragma once

#include <memory>

#include "host/flagless/selector.h"

namespace transom::host::riscv64 {

std::unique_ptr<flagless::Selector> make_vector_selector(flagless::Assembler& as);

}  // namespace transom::host::riscv64
