// The guest sees the host's processors as one package of cores with one thread each. A processor's number, as the
// kernel has it, is also its APIC id.
#pragma once

#include "support/types.h"

namespace transom::guest::x86 {

struct Processor {
    u32 number = 0;
    u32 node = 0;
};

Processor current_processor();
// One more than the highest number, whichever processors this task may use.
u32 processor_count();

}  // namespace transom::guest::x86
