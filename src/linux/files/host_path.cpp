#include "linux/files/host_path.h"

#include <climits>
#include <cstring>

#include "linux/abi/guest_access.h"
#include "linux/files/hidden_descriptors.h"
#include "linux/files/map_files.h"
#include "support/system/system_call.h"

namespace transom::os {

OrdinaryPath::OrdinaryPath(u64 guest_address) {
    const size_t room = std::min(bytes_.size(), memory::guest_page_size - guest_address % memory::guest_page_size);
    if (guest_address == 0 || copy_from_guest(bytes_.data(), guest_address, room) != 0) return;
    const std::string_view path(bytes_.data(), strnlen(bytes_.data(), room));
    if (path.size() == room || path.ends_with('/')) return;
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const bool may_be_descriptor = may_have_hidden_descriptors() && !name.empty() && name[0] >= '0' && name[0] <= '9';
    if (!may_be_descriptor && !is_name_of_range(name) && !is_name_of_proc_file(name)) size_ = path.size();
}

HostPath::HostPath(const Paths& paths, const Program& program, int folder, u64 guest_address, LastLink last_link,
                   PathUse use, bool is_for_status)
    : guest_address_(guest_address) {
    std::optional<std::string> path = guest_address ? read_guest_string(guest_address, PATH_MAX) : std::nullopt;
    if (!path || path->size() == PATH_MAX) return;
    if (names_hidden_descriptor(folder, *path)) *path += "-is-hidden";
    path = path_of_mapped_file(folder, std::move(*path));
    proc_file_ = identify_proc_file(folder, *path);
    if (proc_file_ == ProcFile::Exe) link_target_ = program_name(program);
    if (proc_file_ == ProcFile::OthersExe) link_target_ = others_program_name(folder, *path);

    if (proc_file_ == ProcFile::None) {
        Resolved resolved = paths.resolve(*path, last_link, use, folder);
        text_ = std::move(resolved.path);
        refusal_ = resolved.refusal;
        follows_link_ = resolved.follows_link;
        // Programs compare the status of / with where `..` or a link leads, as Wine does to find its drive Z.
        const std::string& root = paths.root();
        const bool is_top = is_for_status && !root.empty() && text_->size() <= root.size() + 1 &&
                            (text_ == root || text_ == root + "/");
        if (is_top && (path == "/" || read_link(*path) == "/")) text_ = "/";
    } else if (link_target_.empty() || last_link == LastLink::Keep) {
        text_ = std::move(path);
    } else {
        text_ = link_target_;
        if (proc_file_ == ProcFile::Exe && !program.file.is_at(link_target_)) lead_to_copy(program);
        // A change to the copy would be lost.
        if (copy_ && use != PathUse::Look) refusal_ = ETXTBSY;
    }
}

void HostPath::lead_to_copy(const Program& program) {
    // The second descriptor leaves the lowest one free for the guest's call.
    const File first = program.file.copy("program");
    copy_ = File(system_call(SYS_fcntl, first.descriptor(), F_DUPFD_CLOEXEC, 0));
    if (copy_) text_ = "/proc/thread-self/fd/" + std::to_string(copy_.descriptor());
}

}  // namespace transom::os
