// The one place that picks the back end of the machine that Transom was built for.
#pragma once

#include <memory>

#include "codegen/backend.h"

namespace transom::host {

// The levels are named after x86-64's. The first uses no optional feature of the host, and the second the commonest.
enum class Level : u8 { V2 = 2, V3, All };

// Null on a host that has none, where the engine interprets.
std::unique_ptr<codegen::Backend> make_native_backend(Level level = Level::All,
                                                      codegen::Purpose purpose = codegen::Purpose::Guest);

}  // namespace transom::host
