#include "linux/files/paths.h"

#include <linux/openat2.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <optional>

#include "support/system/file.h"
#include "support/system/only_thread.h"
#include "support/system/system_call.h"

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

// Its text alone says where each component is, provided that none is a link.
bool is_plain(std::string_view path) {
    const auto is_odd = [](char first, char second) { return first == '/' && (second == '/' || second == '.'); };
    return !path.starts_with('.') && !path.ends_with('/') && std::ranges::adjacent_find(path, is_odd) == path.end();
}

bool is_always_hosts(std::string_view path) {
    return belongs_to_kernel(path.substr(0, path.find('/', 1))) || is_work_folder(path);
}

bool exists(const std::string& path, int at_flags = 0) {
    struct stat status;
    return system_call(SYS_newfstatat, AT_FDCWD, path.c_str(), &status, at_flags) == 0;
}

enum class Presence : u8 { There, Missing, Unknown };

// Asks about a whole path with one call, which can tell if there is no link on the way. That call takes a descriptor's
// number for a moment, which another thread might be counting on.
Presence probe(const std::string& path, LastLink last_link) {
    if (!is_only_thread()) return Presence::Unknown;
    // Only a folder is really opened, so mostly there is nothing to close.
    const open_how how{.flags = O_PATH | O_DIRECTORY | O_CLOEXEC | (last_link == LastLink::Keep ? O_NOFOLLOW : 0U),
                       .resolve = RESOLVE_NO_SYMLINKS};
    const File folder(system_call(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how));
    if (folder || folder.error() == ENOTDIR) return Presence::There;
    return folder.error() == ENOENT ? Presence::Missing : Presence::Unknown;
}

std::string path_of_folder(int folder) {
    if (folder != AT_FDCWD) return path_of_descriptor(folder);
    std::array<char, PATH_MAX> path;
    return system_call(SYS_getcwd, path.data(), path.size()) > 0 ? path.data() : "";
}

void remove_final_slashes(std::string& path) {
    while (path.ends_with('/')) path.pop_back();
}

// Follows a path one component at a time, as the kernel would if `root` were the root.
class Walk {
public:
    enum class End {
        Found,
        Missing,     // The root lacks the last name reached.
        Blocked,     // The kernel will say why.
        Loop,        // Too many links.
        Kernel,      // In /proc, /sys or /dev.
        WorkFolder,  // The host's is meant.
    };

    // `start` is a folder of the root with no link in its path, by the guest's name.
    Walk(const std::string& root, std::string_view start, std::string_view path, LastLink last_link, PathUse use)
        : root_size_(root.size()), reached_(root), rest_(path) {
        reached_ += start;
        end = walk(last_link, use);
    }

    std::string path_in_root() const { return reached_ + (end == End::Found ? ending_ : rest_); }
    std::string path_of_kernel() const { return std::string(guest_path()) + rest_; }
    bool is_at_last_name() const { return rest_.find_first_not_of('/') == std::string::npos; }
    bool host_has_name() const { return exists(std::string(guest_path()), AT_SYMLINK_NOFOLLOW); }
    bool host_has_folder() const {
        return guest_path().empty() || exists(std::string(guest_path().substr(0, guest_path().rfind('/') + 1)));
    }

    bool dangles() const { return end == End::Missing && has_followed_last_link_; }
    // When the kernel follows it, that is.
    bool link_leaves_root() const { return has_followed_absolute_link_ || (has_climbed_above_top && links > 0); }

    End end;
    unsigned links = 0;
    bool has_climbed_above_top = false;

private:
    std::string_view guest_path() const { return std::string_view(reached_).substr(root_size_); }

    End walk(LastLink last_link, PathUse use) {
        // A call that makes or removes a name does not follow a last link even if a slash comes after it.
        const bool is_about_name = use == PathUse::Name || use == PathUse::Remove;
        for (std::string name = next_name(); !name.empty(); name = next_name()) {
            if (name == ".") continue;
            if (name == "..") {
                has_climbed_above_top |= guest_path().empty();
                if (!guest_path().empty()) reached_.erase(reached_.rfind('/'));
                continue;
            }
            reached_ += '/' + name;
            if (belongs_to_kernel(guest_path())) return End::Kernel;

            std::array<char, PATH_MAX> target;
            const i64 length = system_call(SYS_readlinkat, AT_FDCWD, reached_.c_str(), target.data(), target.size());
            if (length == -ENOENT) return End::Missing;
            if (length == -EINVAL) continue;
            if (length <= 0) return End::Blocked;
            const bool is_subject = is_about_name ? is_at_last_name() : rest_.empty() && last_link == LastLink::Keep;
            if (is_subject) continue;
            if (++links > most_links) return End::Loop;
            has_followed_last_link_ |= is_at_last_name();
            has_followed_absolute_link_ |= target[0] == '/';
            reached_.erase(target[0] == '/' ? root_size_ : reached_.rfind('/'));
            rest_.insert(0, target.data(), length);
            if (use == PathUse::Look && leap(last_link)) return End::Found;
        }
        return is_work_folder(guest_path()) ? End::WorkFolder : End::Found;
    }

    // Goes to the end at once, if it is there and no further link is on the way.
    bool leap(LastLink last_link) {
        if (!is_plain(rest_) || rest_.find('/', 1) == std::string::npos) return false;
        std::string whole = reached_ + (rest_.starts_with('/') ? "" : "/") + rest_;
        if (is_always_hosts(std::string_view(whole).substr(root_size_))) return false;
        if (probe(whole, last_link) != Presence::There) return false;
        reached_ = std::move(whole);
        rest_ = ending_ = "";
        return true;
    }

    // Empty at the end.
    std::string next_name() {
        const size_t start = std::min(rest_.find_first_not_of('/'), rest_.size());
        const size_t stop = std::min(rest_.find('/', start), rest_.size());
        std::string name = rest_.substr(start, stop - start);
        if (name == "." || name == "..") {
            ending_ = "/.";
        } else if (!name.empty()) {
            ending_ = "";
        } else if (!rest_.empty() && ending_.empty()) {
            ending_ = "/";
        }
        rest_.erase(0, stop);
        return name;
    }

    size_t root_size_;
    std::string reached_;
    std::string rest_;
    std::string ending_;  // What demands that the last component be a folder.
    bool has_followed_last_link_ = false;
    bool has_followed_absolute_link_ = false;
};

using enum Walk::End;

// A folder that the host lacks is wholly the root's, with the names that are not in it yet.
bool stays_in_root(const Walk& walk, PathUse use) {
    if (walk.end != Missing) return walk.end != WorkFolder;
    // Asking is needless where either answer means that there is no such file.
    const bool may_matter = walk.links > 0 || (walk.is_at_last_name() && use != PathUse::Look);
    return may_matter && !walk.host_has_folder();
}

// A read goes on to the host where a link of the root leads nowhere, but a change may not. It may create the link's
// target in the root, if that hides nothing.
Resolved change_through_dangling_link(const Walk& walk, const std::string& path) {
    const bool is_in_the_way = exists(path) || (walk.is_at_last_name() && walk.host_has_name());
    return {walk.path_in_root(), is_in_the_way ? EROFS : 0, true};
}

}  // namespace

Paths::Paths(std::string root) : root_as_given_(std::move(root)) {
    std::array<char, PATH_MAX> real;
    root_ = !root_as_given_.empty() && realpath(root_as_given_.c_str(), real.data()) ? real.data() : root_as_given_;
    remove_final_slashes(root_as_given_);
    remove_final_slashes(root_);
}

// The guest learns the host's names of its files from /proc and getcwd, and users type them.
size_t Paths::size_of_root_in(std::string_view path) const {
    if (is_within(path, root_as_given_)) return root_as_given_.size();
    return is_within(path, root_) ? root_.size() : 0;
}

std::string Paths::place_without_links(std::string_view path) const {
    path.remove_prefix(size_of_root_in(path));
    if (root_.empty() || !path.starts_with('/') || !is_plain(path) || is_always_hosts(path)) return {};
    std::string place;
    place.reserve(root_.size() + path.size());
    place.append(root_).append(path);
    return place;
}

Resolved Paths::resolve(std::string path, LastLink last_link, PathUse use, int folder) const {
    if (root_.empty() || path.empty()) return {std::move(path)};
    if (!path.starts_with('/')) {
        const int refusal = use == PathUse::Look ? 0 : refusal_of_relative(path, last_link, use, folder);
        return {std::move(path), refusal};
    }
    if (std::string place = use == PathUse::Look ? place_without_links(path) : ""; !place.empty()) {
        const Presence presence = probe(place, last_link);
        if (presence != Presence::Unknown) return {std::move(presence == Presence::There ? place : path)};
    }
    const size_t prefix = size_of_root_in(path);
    const bool names_root = prefix != 0;
    const Walk walk(root_, "", std::string_view(path).substr(prefix), last_link, use);
    const bool follows_link = walk.links > 0;
    const bool leaves_root = names_root && walk.has_climbed_above_top && path.find("/..", prefix) != std::string::npos;
    if (leaves_root && exists(path, last_link == LastLink::Keep ? AT_SYMLINK_NOFOLLOW : 0)) return {std::move(path)};
    if (walk.end == Kernel) return {walk.path_of_kernel(), 0, follows_link};
    if (walk.end == Loop) return {walk.path_in_root(), ELOOP};
    if (!stays_in_root(walk, use)) {
        const bool kernel_stays_inside = names_root && !walk.link_leaves_root();
        if (use != PathUse::Look && walk.dangles() && !kernel_stays_inside)
            return change_through_dangling_link(walk, path);
        return {std::move(path), 0, follows_link};
    }
    // Once such a name was gone, it would mean a file of the host's.
    const bool is_fixed = use == PathUse::Remove && walk.end == Found && !names_root && walk.host_has_folder();
    const bool is_unsure = use != PathUse::Look && leaves_root;
    return {walk.path_in_root(), is_fixed ? EBUSY : is_unsure ? EROFS : 0, follows_link};
}

std::string Paths::resolve(std::string path, LastLink last_link) const {
    return resolve(std::move(path), last_link, PathUse::Look).path;
}

// The kernel resolves these, so that lookups cost nothing. A change is refused where that would not do.
int Paths::refusal_of_relative(const std::string& path, LastLink last_link, PathUse use, int folder) const {
    std::string start = path_of_folder(folder);
    if (!start.starts_with('/')) return 0;
    remove_final_slashes(start);
    const bool starts_in_root = is_within(start, root_);
    const std::string whole = start + '/' + path;
    const size_t prefix = starts_in_root ? root_.size() : size_of_root_in(whole);
    if (prefix == 0) return 0;

    const Walk walk = starts_in_root ? Walk(root_, std::string_view(start).substr(prefix), path, last_link, use)
                                     : Walk(root_, "", std::string_view(whole).substr(prefix), last_link, use);
    if (walk.end == Kernel) return 0;
    if (walk.link_leaves_root()) return stays_in_root(walk, use) || walk.dangles() ? EROFS : 0;
    const bool is_roots_file = walk.end == Found && !walk.has_climbed_above_top;
    const bool would_uncover = use == PathUse::Remove && starts_in_root && is_roots_file && walk.host_has_name();
    return would_uncover ? EBUSY : 0;
}

}  // namespace transom::os
