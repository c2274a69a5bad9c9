// The system calls on files and paths that cannot go to the host as they are.
#include <linux/openat2.h>

#include <algorithm>
#include <mutex>

#include "linux/guest_access.h"
#include "linux/host_path.h"
#include "linux/layouts.h"
#include "linux/process.h"
#include "linux/task.h"
#include "support/system_call.h"

namespace transom::os {
namespace {

using enum ArgumentKind;

bool has_flag(const Call& call, ArgumentKind kind, u64 flag) {
    const auto& kinds = call_info(call.id).kinds;
    const auto* found = std::find(kinds.begin(), kinds.end(), kind);
    return found != kinds.end() && (call[found - kinds.begin()] & flag);
}

HostPath path_argument(const Call& call, size_t index) {
    const auto& kinds = call_info(call.id).kinds;
    const int folder = index > 0 && kinds[index - 1] == Folder ? call.integer(index - 1) : AT_FDCWD;
    const bool follows = kinds[index] == Path ? !has_flag(call, AtFlags, AT_SYMLINK_NOFOLLOW)
                                              : index == 1 && has_flag(call, FollowFlags, AT_SYMLINK_FOLLOW);
    const bool is_for_status = call.id == CallId::newfstatat || call.id == CallId::statx;
    return {call.task.process, folder, call[index], follows ? LastLink::Follow : LastLink::Keep, is_for_status};
}

ProcSubject describe_for_proc(Task& task, ProcFile file) {
    Process& process = task.process;
    const std::lock_guard lock(process.task_lock);
    ProcSubject subject{process.memory,
                        process.program,
                        task.abi,
                        process.settings.kernel_release,
                        task.group.limits.address_space,
                        task.group.limits.data};
    subject.blocked_signals = task.signals.mask();
    // Each inherited action costs a system call.
    if (file != ProcFile::Stat && file != ProcFile::Status) return subject;
    for (int signal = 1; signal <= signal_count; ++signal) {
        const SignalAction action = task.handlers.action(signal);
        if (action.has_handler()) subject.caught_signals |= signal_bit(signal);
        if (action.handler == SignalAction::ignore_handler) subject.ignored_signals |= signal_bit(signal);
    }
    return subject;
}

LastLink last_link_of_open(u64 flags) {
    const bool is_exclusive = (flags & O_CREAT) && (flags & O_EXCL);
    return (flags & O_NOFOLLOW) || is_exclusive ? LastLink::Keep : LastLink::Follow;
}

i64 finish_open(Task& task, i64 descriptor, ProcFile proc_file, u64 flags) {
    if (descriptor < 0 || (flags & O_PATH)) return descriptor;
    if (proc_file != ProcFile::None && !is_link(proc_file)) {
        return substitute_proc_file(proc_file, descriptor, flags, describe_for_proc(task, proc_file));
    }
    if ((flags & O_ACCMODE) != O_RDONLY) task.process.memory.file_became_writable(descriptor);
    return descriptor;
}

i64 forward_rewind(const Call& call) {
    const std::string path = path_behind_view(call.integer(0));
    if (!path.empty())
        refresh_view(call.integer(0), path, describe_for_proc(call.task, identify_proc_file(AT_FDCWD, path)));
    return forward(call);
}

i64 stat_to_guest(const Call& call, u64 folder, u64 path, u64 flags, u64 address) {
    struct statx status{};
    const Arguments arguments{folder, path, flags | AT_NO_AUTOMOUNT, STATX_BASIC_STATS, address_of(status)};
    if (const i64 error = call.to_host(CallId::statx, arguments)) return error;
    return write_stat(call.task.abi.traits.dialect, address, status);
}

}  // namespace

i64 forward_paths(const Call& call) {
    Arguments arguments = call.arguments;
    std::array<std::optional<HostPath>, 2> paths;
    auto* next = paths.begin();
    for (size_t i = 0; i < arguments.size(); ++i) {
        const ArgumentKind kind = call_info(call.id).kinds[i];
        if (kind == Path || kind == Link) arguments[i] = (next++)->emplace(path_argument(call, i)).address();
    }
    return call.to_host(arguments);
}

i64 sys_openat(const Call& call) {
    const u64 flags = open_flags_to_host(call[2]);
    const HostPath path(call.task.process, call.integer(0), call[1], last_link_of_open(flags));
    return finish_open(call.task, call.to_host({call[0], path.address(), flags, call[3]}), path.proc_file(), flags);
}

i64 sys_openat2(const Call& call) {
    std::array<u64, memory::guest_page_size / sizeof(u64)> how;
    if (call[3] < sizeof(open_how)) return -EINVAL;
    if (call[3] > sizeof how) return -E2BIG;
    if (const i64 error = copy_from_guest(how.data(), call[2], call[3])) return error;
    const u64 flags = how[0] = open_flags_to_host(how[0]);
    const HostPath path(call.task.process, call.integer(0), call[1], last_link_of_open(flags));
    // Rules for resolving a path apply to the path as the guest wrote it.
    const bool has_rules = how[offsetof(open_how, resolve) / sizeof(u64)] & ~u64{RESOLVE_CACHED};
    const i64 descriptor = call.to_host({call[0], has_rules ? call[1] : path.address(), address_of(how), call[3]});
    return finish_open(call.task, descriptor, path.proc_file(), flags);
}

i64 sys_open_by_handle_at(const Call& call) {
    const u64 flags = open_flags_to_host(call[2]);
    return finish_open(call.task, call.to_host({call[0], call[1], flags}), ProcFile::None, flags);
}

i64 sys_lseek(const Call& call) {
    return call[1] == 0 && call.integer(2) == SEEK_SET ? forward_rewind(call) : forward(call);
}
i64 sys_pread64(const Call& call) { return call[3] == 0 ? forward_rewind(call) : forward(call); }

i64 sys_pipe2(const Call& call) { return call.to_host({call[0], open_flags_to_host(call[1])}); }
i64 sys_fanotify_init(const Call& call) { return call.to_host({call[0], open_flags_to_host(call[1])}); }

i64 sys_fcntl(const Call& call) {
    if (call.integer(1) == F_SETFL) return call.to_host({call[0], call[1], open_flags_to_host(call[2])});
    const i64 result = forward(call);
    return call.integer(1) == F_GETFL && result >= 0 ? open_flags_from_host(result) : result;
}

i64 sys_fstat(const Call& call) {
    if (call.integer(0) < 0) return -EBADF;
    return stat_to_guest(call, call[0], address_of(""), AT_EMPTY_PATH, call[1]);
}

i64 sys_newfstatat(const Call& call) {
    return stat_to_guest(call, call[0], path_argument(call, 1).address(), call[3], call[2]);
}

i64 sys_readlinkat(const Call& call) {
    const HostPath path = path_argument(call, 1);
    const std::string& target = path.link_target();
    if (target.empty()) return call.to_host({call[0], path.address(), call[2], call[3]});
    if (call.integer(3) <= 0) return -EINVAL;
    const size_t size = std::min<size_t>(target.size(), call.integer(3));
    return copy_to_guest(call[2], target.data(), size) ? -EFAULT : static_cast<i64>(size);
}

}  // namespace transom::os
