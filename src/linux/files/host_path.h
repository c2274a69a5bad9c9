// A path argument on its way to the host: inside the -L root where that has the file, and with /proc/PID/exe
// standing for the guest's program.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "linux/files/paths.h"
#include "linux/files/proc_self.h"

namespace transom::os {

// A short path that names nothing in /proc which the translator has a say in. Most are such, and need no HostPath
// unless -L applies to them.
class OrdinaryPath {
public:
    explicit OrdinaryPath(u64 guest_address);

    explicit operator bool() const { return size_.has_value(); }
    std::string_view text() const { return {bytes_.data(), size_.value_or(0)}; }

private:
    std::array<char, 256> bytes_;
    std::optional<size_t> size_;
};

class HostPath {
public:
    HostPath(const Paths& paths, const Program& program, int folder, u64 guest_address, LastLink last_link,
             PathUse use = PathUse::Look, bool is_for_status = false);

    // A negated error number if the call must not be made, or 0.
    i64 refusal() const { return -refusal_; }
    // An unreadable or overlong path keeps the guest's address, so the kernel reports it in its own order of errors.
    u64 address() const { return text_ ? reinterpret_cast<u64>(text_->c_str()) : guest_address_; }
    const std::optional<std::string>& text() const { return text_; }
    // A symbolic link of the root has been replaced by its target.
    bool follows_link() const { return follows_link_; }
    ProcFile proc_file() const { return proc_file_; }
    // What readlink must say in place of the kernel; empty for nothing.
    const std::string& link_target() const { return link_target_; }
    // The path leads to a copy of a program that no name reaches any more, and lasts as long as this object.
    bool is_copy() const { return static_cast<bool>(copy_); }

private:
    void lead_to_copy(const Program& program);

    u64 guest_address_;
    std::optional<std::string> text_;
    int refusal_ = 0;
    bool follows_link_ = false;
    ProcFile proc_file_ = ProcFile::None;
    std::string link_target_;
    File copy_;
};

}  // namespace transom::os
