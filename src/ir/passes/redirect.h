#pragma once

#include <set>

#include "ir/function.h"

namespace transom::ir {

// Makes the accesses of the guest instructions at these addresses go where locate_access() says.
void redirect_accesses(Function& function, const std::set<u64>& instructions);

}  // namespace transom::ir
