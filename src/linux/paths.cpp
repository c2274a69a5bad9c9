#include "linux/paths.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <optional>

#include "support/file.h"
#include "support/system_call.h"

namespace transom::os {
namespace {

constexpr unsigned most_links = 40;

bool is_within(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

// A root has these as mere mount points.
bool belongs_to_kernel(std::string_view path) { return path == "/proc" || path == "/sys" || path == "/dev"; }

// New files in these folders land on the host, so listing or entering them must lead there too.
bool is_work_folder(std::string_view path) {
    return path == "/tmp" || path == "/var/tmp" || path == "/home" || path == "/root" || path == "/run";
}

bool exists(const std::string& path) { return system_call(SYS_faccessat, AT_FDCWD, path.c_str(), F_OK) == 0; }

// Follows a path one component at a time, as the kernel would if `root` were the root.
class Walk {
public:
    Walk(const std::string& root, std::string_view path) : root_size_(root.size()), reached_(root), rest_(path) {}

    // The host's path, or nothing if the root has no such file.
    std::optional<std::string> finish(LastLink last_link) {
        for (std::string name = next_name(); !name.empty(); name = next_name()) {
            if (name == ".") continue;
            if (name == "..") {
                if (!guest_path().empty()) reached_.erase(reached_.rfind('/'));
                continue;
            }
            reached_ += '/' + name;
            if (belongs_to_kernel(guest_path())) return std::string(guest_path()) + rest_;

            std::array<char, PATH_MAX> target;
            const i64 length = system_call(SYS_readlinkat, AT_FDCWD, reached_.c_str(), target.data(), target.size());
            if (length == -ENOENT) return place_for_new_file();
            if (length <= 0 && length != -EINVAL) return reached_ + rest_;
            if (length > 0 && (!rest_.empty() || last_link == LastLink::Follow)) {
                if (++links_ > most_links) return reached_ + rest_;
                reached_.erase(target[0] == '/' ? root_size_ : reached_.rfind('/'));
                rest_.insert(0, target.data(), length);
            }
        }
        if (is_work_folder(guest_path())) return std::nullopt;
        return reached_ + ending_;
    }

private:
    std::string_view guest_path() const { return std::string_view(reached_).substr(root_size_); }

    // Empty at the end.
    std::string next_name() {
        const size_t start = std::min(rest_.find_first_not_of('/'), rest_.size());
        const size_t end = std::min(rest_.find('/', start), rest_.size());
        std::string name = rest_.substr(start, end - start);
        if (!rest_.empty()) ending_ = name.empty() ? "/" : name == "." || name == ".." ? "/." : "";
        rest_.erase(0, end);
        return name;
    }

    // A new file goes into the root only if the host lacks its folder.
    std::optional<std::string> place_for_new_file() const {
        if (rest_.find_first_not_of('/') != std::string::npos) return std::nullopt;
        const std::string folder(guest_path().substr(0, guest_path().rfind('/') + 1));
        return exists(folder) ? std::nullopt : std::optional(reached_ + rest_);
    }

    size_t root_size_;
    std::string reached_;
    std::string rest_;
    const char* ending_ = "";  // What demands that the last component be a folder.
    unsigned links_ = 0;
};

}  // namespace

Paths::Paths(std::string root) : root_(std::move(root)) {
    while (root_.ends_with('/')) root_.pop_back();
}

std::string Paths::resolve(std::string path, LastLink last_link) const {
    if (root_.empty() || !path.starts_with('/')) return path;
    // The guest learns the host's names of its files from /proc and getcwd, and users type them.
    const bool names_root = is_within(path, root_);
    std::optional<std::string> inside =
        Walk(root_, std::string_view(path).substr(names_root ? root_.size() : 0)).finish(last_link);
    if (!inside || (names_root && path.find("/..") != std::string::npos && exists(path))) return path;
    return std::move(*inside);
}

}  // namespace transom::os
