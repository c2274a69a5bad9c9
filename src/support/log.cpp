#include "support/log.h"

#include "support/output.h"
#include "support/report.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom {

std::string Log::own_path() const {
    const size_t place = path.rfind("%d");
    if (place == std::string::npos) return path;
    return std::string(path).replace(place, 2, std::to_string(system_call(is_per_thread ? SYS_gettid : SYS_getpid)));
}

// The file is opened anew, so the guest sees no descriptor. One with a fixed name is never created inside a chroot.
void Log::write(std::string_view text) const {
    if (path.empty()) return report(text);
    const std::string own = own_path();
    const int flags = O_WRONLY | O_APPEND | O_CLOEXEC | (own == path ? 0 : O_CREAT);
    write_all(File(system_call(SYS_openat, AT_FDCWD, own.c_str(), flags, 0666)).descriptor(), text);
}

}  // namespace transom
