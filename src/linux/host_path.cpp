#include "linux/host_path.h"

#include <climits>

#include "linux/guest_access.h"
#include "linux/process.h"

namespace transom::os {

HostPath::HostPath(const Process& process, int folder, u64 guest_address, LastLink last_link)
    : guest_address_(guest_address) {
    std::optional<std::string> path = guest_address ? read_guest_string(guest_address, PATH_MAX) : std::nullopt;
    if (!path || path->size() == PATH_MAX) return;
    proc_file_ = identify_proc_file(folder, *path);
    if (proc_file_ == ProcFile::None) {
        text_ = process.paths.resolve(std::move(*path), last_link);
    } else if (proc_file_ == ProcFile::Exe && last_link == LastLink::Follow) {
        text_ = process.program.executable_path;
    } else {
        text_ = std::move(path);
    }
}

}  // namespace transom::os
