#include "support/system/guard_page.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "support/system/system_call.h"

namespace transom {

bool guard_first_page(Pages& pages) {
    constexpr int install_guard = 102;  // MADV_GUARD_INSTALL
    // An emulated kernel may accept advice that it does not follow. Finding out takes a page fault, so it is done once.
    static constinit std::atomic<bool> is_followed = false;
    const bool is_accepted = system_call(SYS_madvise, pages.data(), host_page_size(), install_guard) == 0;
    if (is_accepted && !is_followed) is_followed = system_call(SYS_faccessat, AT_FDCWD, pages.data(), F_OK) == -EFAULT;
    const bool is_marked = is_accepted && is_followed;
    return is_marked || pages.protect(0, host_page_size(), PROT_NONE);
}

}  // namespace transom
