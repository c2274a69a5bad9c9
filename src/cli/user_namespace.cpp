#include "cli/user_namespace.h"

#include <fmt/core.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <vector>

#include "cli/failure.h"
#include "linux/files/proc_text.h"
#include "support/output.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::cli {
namespace {

// The arguments of newuidmap or newgidmap that make `own_id` root and add the user's range from `file`, if any.
std::vector<std::string> map_command(const char* tool, const char* file, unsigned own_id) {
    const std::string ranges = "\n" + File::open(file).read_all();
    const std::string account = account_line("/etc/passwd", geteuid());
    for (const std::string& owner : {account.substr(0, account.find(':')), std::to_string(geteuid())}) {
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
    require_for_root(write_all(File::open(path, O_WRONLY).descriptor(), text), "write " + path);
}

void map_only_user(uid_t inside, uid_t outside) {
    write_file("/proc/self/uid_map", fmt::format("{} {} 1", inside, outside));
}

void map_only_group(gid_t inside, gid_t outside) {
    write_file("/proc/self/setgroups", "deny");
    write_file("/proc/self/gid_map", fmt::format("{} {} 1", inside, outside));
}

}  // namespace

void become_root_of_user_namespace() {
    const uid_t user = geteuid();
    const gid_t group = getegid();
    std::array<int, 2> gate{};
    require_for_root(pipe2(gate.data(), O_CLOEXEC) == 0, "make a pipe");
    const pid_t user_mapper = start_behind_gate(map_command("newuidmap", "/etc/subuid", user), gate);
    const pid_t group_mapper = start_behind_gate(map_command("newgidmap", "/etc/subgid", group), gate);
    require_for_root(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0, "create a user namespace");
    for (const int end : gate) close(end);
    if (!succeeds(user_mapper)) map_only_user(0, user);
    if (!succeeds(group_mapper)) map_only_group(0, group);
}

void stay_self_in_user_namespace() {
    const uid_t user = geteuid();
    const gid_t group = getegid();
    require_for_root(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0, "create a user namespace");
    map_only_user(user, user);
    map_only_group(group, group);
}

void drop_capabilities() {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    const std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    errno = static_cast<int>(-system_call(SYS_capset, &header, none.data()));
    require_for_root(errno == 0, "drop its capabilities");
}

std::string account_line(const char* file, unsigned id) {
    const std::string text = File::open(file).read_all();
    for (std::string_view lines = text; !lines.empty();) {
        const std::string_view line = os::take_until(lines, '\n');
        std::string_view fields = line;
        os::take_until(fields, ':');
        os::take_until(fields, ':');
        if (os::take_until(fields, ':') == std::to_string(id)) return std::string(line);
    }
    return {};
}

void require_for_root(bool succeeded, const std::string& action) {
    if (!succeeded) fail(ExitCode::BadUsage, fmt::format("--root: cannot {}: {}", action, error_text(errno)));
}

}  // namespace transom::cli
