#pragma once

#include <string>

namespace transom::os {

// Whether the path is the entry in /proc/self/fd or fdinfo, by any spelling, of the descriptor that keeps standard
// error open for reports.
bool names_spare_descriptor(int folder, const std::string& path);

}  // namespace transom::os
