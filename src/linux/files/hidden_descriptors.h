// Which descriptors are the translator's own. See linux/calls/hidden_descriptor_calls.h.
#pragma once

#include <string>
#include <vector>

#include "support/report.h"
#include "support/system/memory_cache.h"

namespace transom::os {

inline bool may_have_hidden_descriptors() { return spare_descriptor >= 0 || memory_cache::was_opened; }
bool is_hidden(int descriptor);
// In ascending order.
std::vector<int> hidden_descriptors();

// Whether the path is the entry of one in /proc/self/fd or fdinfo, by any spelling.
bool names_hidden_descriptor(int folder, const std::string& path);

}  // namespace transom::os
