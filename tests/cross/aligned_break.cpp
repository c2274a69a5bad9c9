// QEMU may refuse to move a static PIE's break, and later allow it. glibc's malloc then aborts, unless the break is at
// the end of a page.
#include <unistd.h>

#include <cstdint>

namespace {

[[gnu::constructor]] void align_break() {
    const auto page_size = static_cast<uintptr_t>(getpagesize());
    sbrk(static_cast<intptr_t>(-reinterpret_cast<uintptr_t>(sbrk(0)) % page_size));
}

}  // namespace
