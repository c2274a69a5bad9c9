#include "cli/root.h"

#include <fmt/core.h>
#include <pwd.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <vector>

#include "cli/failure.h"
#include "support/output.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::cli {
namespace {

// Every procfs has this empty folder to mount on, so the cache leaves no trace in the root.
constexpr const char* cache_mount_point = "/proc/fs/nfsd";

void require(bool succeeded, const std::string& action) {
    if (!succeeded) fail(ExitCode::BadUsage, fmt::format("--root: cannot {}: {}", action, error_text(errno)));
}

std::string user_name(uid_t user) {
    std::string name;
    if (FILE* users = fopen("/etc/passwd", "re")) {
        for (const passwd* entry = fgetpwent(users); entry && name.empty(); entry = fgetpwent(users)) {
            if (entry->pw_uid == user) name = entry->pw_name;
        }
        fclose(users);
    }
    return name;
}

// The arguments of newuidmap or newgidmap that make `own_id` root and add the user's range from `file`, if any.
std::vector<std::string> map_command(const char* tool, const char* file, unsigned own_id) {
    const std::string ranges = "\n" + File::open(file).read_all();
    for (const std::string& owner : {user_name(geteuid()), std::to_string(geteuid())}) {
        const size_t line = ranges.find("\n" + owner + ":");
        if (line == std::string::npos) continue;
        char* end = nullptr;
        const u64 first = strtoul(&ranges[line + owner.size() + 2], &end, 10);
        const u64 count = *end == ':' ? strtoul(end + 1, nullptr, 10) : 0;
        return {tool,
                std::to_string(getpid()),
                "0",
                std::to_string(own_id),
                "1",
                "1",
                std::to_string(first),
                std::to_string(count)};
    }
    return {};
}

// Starts a command that stays outside the namespaces and waits until `gate` is closed.
pid_t start_behind_gate(std::vector<std::string> command, const std::array<int, 2>& gate) {
    const pid_t child = command.empty() ? -1 : fork();
    if (child != 0) return child;
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    close(gate[1]);
    if (char byte = 0; read(gate[0], &byte, 1) == 0) execvp(words[0], words.data());
    _exit(1);
}

bool succeeds(pid_t child) {
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

void write_file(const std::string& path, const std::string& text) {
    require(write_all(File::open(path, O_WRONLY).descriptor(), text), "write " + path);
}

// Package managers need more users than root. They get the user's subordinate ids where the system grants some.
void become_root_of_user_namespace() {
    const uid_t user = geteuid();
    const gid_t group = getegid();
    std::array<int, 2> gate{};
    require(pipe2(gate.data(), O_CLOEXEC) == 0, "make a pipe");
    const pid_t user_mapper = start_behind_gate(map_command("newuidmap", "/etc/subuid", user), gate);
    const pid_t group_mapper = start_behind_gate(map_command("newgidmap", "/etc/subgid", group), gate);
    require(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0, "create a user namespace");
    for (const int end : gate) close(end);
    if (!succeeds(user_mapper)) write_file("/proc/self/uid_map", fmt::format("0 {} 1", user));
    if (!succeeds(group_mapper)) {
        write_file("/proc/self/setgroups", "deny");
        write_file("/proc/self/gid_map", fmt::format("0 {} 1", group));
    }
}

bool bind_mount(const std::string& from, const std::string& to) {
    return mount(from.c_str(), to.c_str(), nullptr, MS_BIND | MS_REC, nullptr) == 0;
}

}  // namespace

void enter_root(const std::string& root, std::string& cache_folder) {
    const File folder = File::open(root, O_PATH | O_DIRECTORY);
    errno = folder.error();
    require(static_cast<bool>(folder), "open " + quoted(root));
    require(fchdir(folder.descriptor()) == 0, "enter " + quoted(root));
    if (unshare(CLONE_NEWNS) != 0) become_root_of_user_namespace();
    require(mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0, "make the mounts private");

    // pivot_root needs a mount, and unlike chroot it leaves the guest able to create user namespaces.
    const File tree(system_call(SYS_open_tree, AT_FDCWD, ".", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE));
    errno = tree.error();
    require(tree && move_mount(tree.descriptor(), "", AT_FDCWD, ".", MOVE_MOUNT_F_EMPTY_PATH) == 0 &&
                fchdir(tree.descriptor()) == 0,
            "mount " + quoted(root));
    for (const std::string name : {"proc", "dev"}) {
        mkdir(name.c_str(), 0755);
        require(bind_mount("/" + name, name), "mount /" + name + " in " + quoted(root));
    }
    bind_mount("/sys", "sys");  // Few programs need it, so a root without the folder does without.
    if (!cache_folder.empty())
        cache_folder = bind_mount(cache_folder, std::string(".") + cache_mount_point) ? cache_mount_point : "";
    require(syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0 && chdir("/") == 0,
            "change the root to " + quoted(root));
}

}  // namespace transom::cli
