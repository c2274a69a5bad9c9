// QEMU may refuse to move a static PIE's break, and later allow it. glibc's malloc then aborts, unless the break is at
// the end of a page.
#include <unistd.h>

#include "support/bits.h"

namespace {

[[gnu::constructor]] void align_break() {
    using namespace transom;
    brk(reinterpret_cast<void*>(align_up(reinterpret_cast<u64>(sbrk(0)), getpagesize())));
}

}  // namespace
