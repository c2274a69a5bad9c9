// Which of the guest's memory goes into a core file, by Linux's rules: see core(5).
#pragma once

#include <span>
#include <vector>

#include "linux/files/proc_text.h"
#include "memory/mapping_table.h"

namespace transom::os {

struct CoreSegment {
    memory::Area area;
    u64 dumped_size = 0;  // From its start.
};

// `host` is the process's smaps, which is empty without /proc. The vDSO, at `vdso`, is always dumped.
std::vector<CoreSegment> choose_core_segments(std::span<const memory::Area> areas, std::span<const HostMapping> host,
                                              u64 vdso);

}  // namespace transom::os
