#pragma once

#include <string>

#include "generator.h"

namespace transom::differential {

// A line for each field in which the two results differ by more than the manuals allow.
std::string differences(const Case& tested, const Snapshot& start, const Snapshot& expected, const Snapshot& actual);

// The code, and the parts of the starting state that it names.
std::string describe(const Case& tested, const Snapshot& start);

}  // namespace transom::differential
