#pragma once

#include <memory>

#include "host/flagless/selector.h"
#include "host/mips64/assembler.h"

namespace transom::host::mips64 {

std::unique_ptr<flagless::Selector> make_selector(Assembler& as);

}  // namespace transom::host::mips64
