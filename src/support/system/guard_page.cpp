#include "support/system/guard_page.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "support/system/system_call.h"

namespace transom {

bool guard_first_page(Pages& pages) {
    constexpr int install_guard = 102;  // MADV_GUARD_INSTALL
    // An emulated kernel may accept advice that it does not follow.
    const bool is_marked = system_call(SYS_madvise, pages.data(), host_page_size(), install_guard) == 0 &&
                           system_call(SYS_faccessat, AT_FDCWD, pages.data(), F_OK) == -EFAULT;
    return is_marked || pages.protect(0, host_page_size(), PROT_NONE);
}

}  // namespace transom
