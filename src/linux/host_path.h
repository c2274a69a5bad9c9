// A path argument on its way to the host: inside the -L root where that has the file, and with /proc/self/exe
// standing for the guest's program.
#pragma once

#include <optional>
#include <string>

#include "linux/paths.h"
#include "linux/proc_self.h"

namespace transom::os {

class Process;

class HostPath {
public:
    HostPath(const Process& process, int folder, u64 guest_address, LastLink last_link);

    // An unreadable or overlong path keeps the guest's address, so the kernel reports it in its own order of errors.
    u64 address() const { return text_ ? reinterpret_cast<u64>(text_->c_str()) : guest_address_; }
    const std::optional<std::string>& text() const { return text_; }
    ProcFile proc_file() const { return proc_file_; }

private:
    u64 guest_address_;
    std::optional<std::string> text_;
    ProcFile proc_file_ = ProcFile::None;
};

}  // namespace transom::os
