// Work that must not use the guest's descriptor table. That table may be full, and closing any descriptor of a file in
// it would release the guest's record locks on that file.
#pragma once

#include <functional>

namespace transom::os {

// Waits while a thread runs `work` with a table in which only `kept` is open, if that is a descriptor. Returns false
// if no thread can be made.
bool run_with_own_descriptors(int kept, const std::function<void()>& work);

}  // namespace transom::os
