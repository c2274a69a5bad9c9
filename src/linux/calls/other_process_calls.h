// Writing to the memory of another guest, whose translator must learn of it if that memory holds code.
#pragma once

#include <string>

#include "support/types.h"

namespace transom::os {

// Call after the write, with the process's folder in /proc and a final slash. Returns once none of its tasks will run
// the old code, unless one does not answer.
void announce_write(const std::string& folder, u64 address, u64 size);

}  // namespace transom::os
