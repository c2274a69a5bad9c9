#include "cli/root.h"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "cli/failure.h"
#include "cli/user_namespace.h"
#include "engine/disk/cache_folder.h"
#include "support/output.h"
#include "support/system/system_call.h"

namespace transom::cli {
namespace {

// Every procfs has this empty folder to mount on, so what Transom keeps there leaves no trace in the root.
constexpr const char* own_folder = "/proc/fs/nfsd";

// A copy of the mounts at and below the path, which stays in reach from another root.
File copy_of_tree(const std::string& path) {
    File tree(system_call(SYS_open_tree, AT_FDCWD, path.c_str(), OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE));
    if (!tree) errno = tree.error();
    return tree;
}

bool attach(const File& tree, const std::string& place, int flags = MOVE_MOUNT_T_SYMLINKS) {
    return tree && move_mount(tree.descriptor(), "", AT_FDCWD, place.c_str(), MOVE_MOUNT_F_EMPTY_PATH | flags) == 0;
}

void make_mount_point(const std::string& place, bool is_folder) {
    for (size_t end = place.find('/', 1); end != std::string::npos; end = place.find('/', end + 1)) {
        mkdir(place.substr(0, end).c_str(), 0755);
    }
    is_folder ? mkdir(place.c_str(), 0755) : mknod(place.c_str(), S_IFREG | 0644, 0);
}

void change_root(const std::string& root) {
    // pivot_root needs a mount, and unlike chroot it leaves the guest able to create user namespaces.
    const File tree = copy_of_tree(".");
    require_for_root(attach(tree, ".") && fchdir(tree.descriptor()) == 0, "mount " + quoted(root));
    for (const std::string name : {"proc", "dev"}) {
        make_mount_point(name, true);
        require_for_root(attach(copy_of_tree("/" + name), name), "mount /" + name + " in " + quoted(root));
    }
    attach(copy_of_tree("/sys"), "sys");  // Few programs need it, so a root without the folder does without.
    require_for_root(syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0 && chdir("/") == 0,
                     "change the root to " + quoted(root));
}

// The root's other users cannot get into the caller's cache, so they have a folder inside it that only roots show.
File common_cache_in(const std::string& cache_folder) {
    const std::string path = cache_folder + "/" + std::string(engine::CacheFolder::common_name);
    if (!engine::CacheFolder(cache_folder)) return File();
    if (mkdir(path.c_str(), 0700) == 0) chmod(path.c_str(), 01777);
    return copy_of_tree(path);
}

// Gives the path, or nothing.
std::string show_in_own_folder(const File& tree, const std::string& name) {
    const std::string place = own_folder + ("/" + name);
    return tree && mkdir(place.c_str(), 0) == 0 && attach(tree, place) ? place : "";
}

// The guest may write to the file, which changes neither the root's nor the host's.
void cover_file_in_etc(const std::string& name, const std::string& text) {
    const std::string copy = own_folder + ("/" + name), place = "/etc/" + name;
    if (text.empty() || access("/etc", F_OK) != 0) return;
    if (!write_all(File::open(copy, O_WRONLY | O_CREAT).descriptor(), text) || chmod(copy.c_str(), 0644) != 0) return;
    make_mount_point(place, false);
    attach(copy_of_tree(copy), place, 0);
}

// What the root needs to know of the host.
struct HostFiles {
    std::string resolver = File::open("/etc/resolv.conf").read_all();
    std::string hosts = File::open("/etc/hosts").read_all();
    std::string user = account_line("/etc/passwd", geteuid());
    std::string group = account_line("/etc/group", getegid());

    void lend(bool with_account) const {
        cover_file_in_etc("resolv.conf", resolver);
        if (File::open("/etc/hosts").read_all().empty()) cover_file_in_etc("hosts", hosts);
        if (!with_account) return;
        // The first line for an id counts.
        if (!user.empty()) cover_file_in_etc("passwd", user + "\n" + File::open("/etc/passwd").read_all());
        if (!group.empty()) cover_file_in_etc("group", group + "\n" + File::open("/etc/group").read_all());
    }
};

void bind(const File& tree, const Binding& binding) {
    struct stat status{};
    fstat(tree.descriptor(), &status);
    make_mount_point(binding.place, S_ISDIR(status.st_mode));
    mount_attr read_only{.attr_set = MOUNT_ATTR_RDONLY};
    const bool is_ready = !binding.is_read_only || mount_setattr(tree.descriptor(), "", AT_EMPTY_PATH | AT_RECURSIVE,
                                                                 &read_only, sizeof read_only) == 0;
    require_for_root(is_ready && attach(tree, binding.place),
                     "bind " + quoted(binding.source) + " to " + quoted(binding.place));
}

// Where the caller is now, if the guest can see that.
std::string default_working_folder(const std::vector<Binding>& bindings) {
    const std::string here = absolute_path(".");
    std::string folder = "/";
    for (const Binding& binding : bindings) {
        if (here.starts_with(binding.source + "/")) folder = binding.place + here.substr(binding.source.size());
    }
    return folder;
}

}  // namespace

Binding read_binding(const Value& value) {
    std::vector<Value> parts = value.list(':');
    const bool is_read_only = parts.size() > 1 && parts.back().text == "ro";
    if (is_read_only) parts.pop_back();
    if (parts.size() > 2 || (parts.size() == 2 && !parts[1].text.starts_with('/')))
        value.reject("PATH, PATH:/PLACE or either with :ro");
    std::array<char, PATH_MAX> source;
    if (!realpath(parts[0].path().c_str(), source.data()))
        fail(ExitCode::BadUsage, "--bind: " + quoted(parts[0].text) + ": " + std::string(error_text(errno)));
    const std::string_view place = parts.back().text;
    return {source.data(), place.starts_with('/') ? std::string(place) : source.data(), is_read_only};
}

void enter_root(CommandLine& line) {
    const Root& root = line.root;
    const std::string working_folder = root.working_folder.value_or(default_working_folder(root.bindings));
    const HostFiles host_files;
    const File folder = File::open(root.path, O_PATH | O_DIRECTORY);
    errno = folder.error();
    require_for_root(static_cast<bool>(folder), "open " + quoted(root.path));
    require_for_root(fchdir(folder.descriptor()) == 0, "enter " + quoted(root.path));
    const bool needs_namespace = unshare(CLONE_NEWNS) != 0;
    if (needs_namespace) root.keeps_user ? stay_self_in_user_namespace() : become_root_of_user_namespace();
    require_for_root(mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0, "make the mounts private");

    std::vector<File> trees;
    for (const Binding& binding : root.bindings) {
        require_for_root(static_cast<bool>(trees.emplace_back(copy_of_tree(binding.source))),
                         "bind " + quoted(binding.source));
    }
    const File cache = copy_of_tree(line.cache_folder), common_cache = common_cache_in(line.cache_folder);
    change_root(root.path);

    mount("transom", own_folder, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755");
    line.cache_folder = show_in_own_folder(cache, "cache");
    line.common_cache_folder = show_in_own_folder(common_cache, "common-cache");
    host_files.lend(geteuid() != 0);
    // Unpacking without privileges loses its mode.
    if (struct stat status{}; lstat("/tmp", &status) == 0 && S_ISDIR(status.st_mode) && !(status.st_mode & S_IWOTH))
        chmod("/tmp", 01777);
    for (size_t i = 0; i < trees.size(); ++i) bind(trees[i], root.bindings[i]);
    if (needs_namespace && root.keeps_user) drop_capabilities();
    require_for_root(chdir(working_folder.c_str()) == 0, "start in " + quoted(working_folder));
}

}  // namespace transom::cli
