#pragma once

#include "support/system/pages.h"

namespace transom {

// Makes every access to the first page fault. Each thread has two such guards, and the kernel limits how many mappings
// a process has, so this takes none where the kernel can mark a page instead (Linux 6.13).
[[nodiscard]] bool guard_first_page(Pages& pages);

}  // namespace transom
