// The calls that must know more of a file in /proc than its text.
#pragma once

#include "linux/calls/syscall.h"
#include "linux/files/proc_self.h"

namespace transom::os {

// Call when the guest opens one. Until then, writing and listing folders cost nothing extra.
void note_opened(ProcFile file);

}  // namespace transom::os
