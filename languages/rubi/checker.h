#pragma once

#include "rubi/tree.h"

namespace languages::rubi {

// Resolves names in the order of the text, gives new variables their types, and throws at the first mistake.
void check(Program& program);

}  // namespace languages::rubi
