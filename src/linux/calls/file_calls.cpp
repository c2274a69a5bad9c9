// The system calls on files and paths that cannot go to the host as they are.
#include "linux/calls/file_calls.h"

#include <linux/openat2.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>

#include "linux/abi/guest_access.h"
#include "linux/calls/proc_calls.h"
#include "linux/calls/syscall.h"
#include "linux/files/busy_text.h"
#include "linux/files/host_path.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using enum ArgumentKind;

// A bit for each descriptor that may hold a view of /proc whose first read is still to come. Other reads cost only the
// test of that bit. The last bit stands for all higher descriptors, so it is never cleared.
constinit std::atomic<u64> unread_views = 0;
constexpr u32 last_view_bit = 63;

u64 view_bit(u32 descriptor) { return u64{1} << std::min(descriptor, last_view_bit); }

bool has_flag(const Call& call, ArgumentKind kind, u64 flag) {
    for (size_t i = 0; i < call.arguments.size(); ++i) {
        if (call.kind(i) == kind) return call[i] & flag;
    }
    return false;
}

HostPath path_argument(const Call& call, size_t index, PathUse use = PathUse::Look) {
    const int folder = index > 0 && call.kind(index - 1) == Folder ? call.integer(index - 1) : AT_FDCWD;
    const bool follows = call.kind(index) == Path ? !has_flag(call, AtFlags, AT_SYMLINK_NOFOLLOW)
                                                  : index == 1 && has_flag(call, FollowFlags, AT_SYMLINK_FOLLOW);
    const bool is_for_status = call.id == CallId::newfstatat || call.id == CallId::statx;
    const Process& process = call.task.process;
    return {process.paths, process.program, folder, call[index], follows ? LastLink::Follow : LastLink::Keep,
            use,           is_for_status};
}

[[gnu::noinline]] i64 resolve_and_forward(const Call& call, PathUse first, PathUse second) {
    Arguments arguments = call.arguments;
    std::array<std::optional<HostPath>, 2> paths;
    size_t count = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const ArgumentKind kind = call.kind(i);
        if (kind != Path && kind != Link) continue;
        const HostPath& path = paths[count].emplace(path_argument(call, i, count == 0 ? first : second));
        if (path.refusal()) return path.refusal();
        arguments[i] = path.address();
        ++count;
    }
    return call.to_host(arguments);
}

i64 forward_paths_for(const Call& call, PathUse first, PathUse second = PathUse::Look) {
    const Paths& paths = call.task.process.paths;
    PathUse use = first;
    for (size_t i = 0; i < call.arguments.size(); ++i) {
        if (call.kind(i) != Path && call.kind(i) != Link) continue;
        const OrdinaryPath path(call[i]);
        if (!path || !paths.leaves_alone(path.text(), use)) return resolve_and_forward(call, first, second);
        use = second;
    }
    return forward(call);
}

// For a call that would write to the file's contents.
i64 refusal_to_rewrite(const HostPath& path, int folder, int at_flags = 0) {
    if (path.refusal() || !path.text()) return path.refusal();
    return refusal_to_write(folder, *path.text(), at_flags);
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
    const auto shown = [](SignalSet set) { return convert_signal_set(set, host::kernel, generic_kernel); };
    subject.blocked_signals = shown(task.signals.mask());
    // Each inherited action costs a system call.
    if (file != ProcFile::Stat && file != ProcFile::Status) return subject;
    for (int signal = 1; signal <= signal_count; ++signal) {
        const SignalAction action = task.handlers.action(signal);
        if (action.has_handler()) subject.caught_signals |= shown(signal_bit(signal));
        if (action.handler == SignalAction::ignore_handler) subject.ignored_signals |= shown(signal_bit(signal));
    }
    return subject;
}

LastLink last_link_of_open(u64 flags) {
    const bool is_exclusive = (flags & O_CREAT) && (flags & O_EXCL);
    return (flags & O_NOFOLLOW) || is_exclusive ? LastLink::Keep : LastLink::Follow;
}

bool is_for_writing(u64 flags) { return !(flags & O_PATH) && ((flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC)); }

bool changes_file(u64 flags) { return is_for_writing(flags) || (flags & (O_CREAT | O_PATH)) == O_CREAT; }

// The call itself can find out that no link is on the way. Empty if the path needs a closer look.
std::optional<i64> open_ordinary_file(const Call& call) {
    if (changes_file(call[2]) || call.caller.is_narrow()) return std::nullopt;
    const Paths& paths = call.task.process.paths;
    const OrdinaryPath path(call[1]);
    if (!path) return std::nullopt;
    if (paths.leaves_alone(path.text(), PathUse::Look)) return forward(call);
    const std::string place = paths.place_without_links(path.text());
    if (place.empty()) return std::nullopt;
    const open_how how{.flags = static_cast<u32>(call[2]), .resolve = RESOLVE_NO_SYMLINKS};
    const i64 result =
        call.to_host(CallId::openat2, {to_register(AT_FDCWD), to_register(place.c_str()), address_of(how), sizeof how});
    if (result == -ENOENT) return forward(call);
    return is_error(result) && result != -EINTR ? std::nullopt : std::optional(result);
}

// These rules keep the kernel below the descriptor, whatever -L says. It alone knows what file the path then names.
i64 open_below_folder(const Call& call, const open_how& how, u64 size) {
    if (is_for_writing(how.flags) && !(how.flags & (O_EXCL | O_DIRECTORY))) {
        const open_how only_find{.flags = O_PATH | O_CLOEXEC | (how.flags & O_NOFOLLOW), .resolve = how.resolve};
        const File file(call.to_host({call[0], call[1], address_of(only_find), sizeof only_find}));
        if (const i64 error = refusal_to_write(file)) return error;
    }
    return call.to_host({call[0], call[1], address_of(how), size});
}

i64 finish_open(Task& task, i64 descriptor, ProcFile proc_file, u64 flags) {
    if (descriptor < 0 || (flags & O_PATH)) return descriptor;
    if (proc_file != ProcFile::None && !is_link(proc_file)) {
        note_opened(proc_file);
        if (proc_file != ProcFile::Cpuinfo) unread_views |= view_bit(descriptor);
        return substitute_proc_file(proc_file, descriptor, flags, describe_for_proc(task, proc_file), task.latest_view);
    }
    if ((flags & O_ACCMODE) != O_RDONLY) task.process.memory.file_became_writable(descriptor);
    return descriptor;
}

// An x86-64 host's list leads to its own 32-bit C library, which hangs or crashes with the root's loader.
bool is_misleading_library_list(const Call& call, const HostPath& path) {
    return call.caller.is_narrow() && !call.task.process.paths.root().empty() && path.text() == "/etc/ld.so.cache";
}

// The host's kernel takes every caller to know of large files.
bool is_too_large_to_open(const Call& call, const HostPath& path) {
    if (!call.caller.is_narrow() || (call[2] & (large_file_flag() | O_PATH | O_DIRECTORY | O_EXCL))) return false;
    struct stat status{};
    const u64 flags = call[2] & O_NOFOLLOW ? AT_SYMLINK_NOFOLLOW : 0;
    return system_call(SYS_newfstatat, call[0], path.address(), &status, flags) == 0 && S_ISREG(status.st_mode) &&
           status.st_size > INT32_MAX;
}

i64 give_link(const Call& call, const std::string& target) {
    if (call.integer(3) <= 0) return -EINVAL;
    const size_t size = std::min<size_t>(target.size(), call.integer(3));
    return copy_to_guest(call[2], target.data(), size) ? -EFAULT : static_cast<i64>(size);
}

// The guest's buffer may have had room for only a part of it.
bool may_be_link_to_view(u64 address, size_t size) {
    constexpr std::string_view start = "/memfd:/";
    std::array<char, start.size()> given{};
    size = std::min(size, given.size());
    return copy_from_guest(given.data(), address, size) == 0 && start.starts_with({given.data(), size});
}

std::optional<ViewOrigin> view_of(const Call& call) { return origin_of_view(call.integer(0), call.task.latest_view); }

void renew_view(const Call& call, const ViewOrigin& origin) {
    refresh_view(call.integer(0), origin, describe_for_proc(call.task, origin.file));
}

}  // namespace

HostPath path_to_open(const Process& process, int folder, u64 guest_address, u64 flags) {
    return {process.paths, process.program,          folder,
            guest_address, last_link_of_open(flags), changes_file(flags) ? PathUse::Change : PathUse::Look};
}

i64 refusal_to_open(const HostPath& path, int folder, u64 flags) {
    const bool is_new_file = (flags & O_DIRECTORY) || ((flags & O_CREAT) && (flags & O_EXCL));
    if (!is_for_writing(flags) || is_new_file) return path.refusal();
    return refusal_to_rewrite(path, folder, flags & O_NOFOLLOW ? AT_SYMLINK_NOFOLLOW : 0);
}

i64 forward_paths(const Call& call) { return forward_paths_for(call, PathUse::Look); }
i64 change_file(const Call& call) { return forward_paths_for(call, PathUse::Change); }
i64 make_name(const Call& call) { return forward_paths_for(call, PathUse::Name); }
i64 sys_unlinkat(const Call& call) { return forward_paths_for(call, PathUse::Remove); }
i64 sys_linkat(const Call& call) { return forward_paths_for(call, PathUse::Change, PathUse::Name); }

i64 sys_renameat2(const Call& call) {
    return forward_paths_for(call, PathUse::Remove, call[4] & RENAME_EXCHANGE ? PathUse::Remove : PathUse::Name);
}

i64 sys_truncate(const Call& call) {
    if (static_cast<i64>(call[1]) < 0) return -EINVAL;
    const HostPath path = path_argument(call, 0, PathUse::Change);
    if (const i64 error = refusal_to_rewrite(path, AT_FDCWD)) return error;
    return call.to_host({path.address(), call[1]});
}

i64 sys_openat(const Call& call) {
    if (const std::optional<i64> result = open_ordinary_file(call)) return *result;
    const u64 flags = call[2];
    const HostPath path = path_to_open(call.task.process, call.integer(0), call[1], flags);
    if (is_misleading_library_list(call, path)) return -ENOENT;
    if (const i64 error = refusal_to_open(path, call.integer(0), flags)) return error;
    if (is_too_large_to_open(call, path)) return -EOVERFLOW;
    return finish_open(call.task, call.to_host({call[0], path.address(), flags, call[3]}), path.proc_file(), flags);
}

i64 sys_openat2(const Call& call) {
    struct {
        open_how how;
        std::array<u8, memory::guest_page_size - sizeof how> extensions;
    } given;
    if (call[3] < sizeof given.how) return -EINVAL;
    if (call[3] > sizeof given) return -E2BIG;
    if (const i64 error = copy_from_guest(&given, call[2], call[3])) return error;
    const u64 flags = given.how.flags = convert_constants(OpenFlags, given.how.flags, call.caller, host::kernel);
    const u64 rules = given.how.resolve;
    const HostPath path = path_to_open(call.task.process, call.integer(0), call[1], flags);
    if (rules & (RESOLVE_BENEATH | RESOLVE_IN_ROOT)) {
        return finish_open(call.task, open_below_folder(call, given.how, call[3]), path.proc_file(), flags);
    }
    // The kernel will not see the links that have been followed already.
    if ((rules & RESOLVE_NO_SYMLINKS) && path.follows_link()) return -ELOOP;
    const bool bars_magic_link = is_link(path.proc_file()) && (rules & ~u64{RESOLVE_CACHED});
    if (const i64 error = bars_magic_link ? 0 : refusal_to_open(path, call.integer(0), flags)) return error;
    const i64 descriptor =
        call.to_host({call[0], bars_magic_link ? call[1] : path.address(), address_of(given), call[3]});
    return finish_open(call.task, descriptor, path.proc_file(), flags);
}

i64 sys_open_by_handle_at(const Call& call) {
    const u64 flags = call[2];
    if (is_for_writing(flags)) {
        if (const i64 error = refusal_to_write(File(call.to_host({call[0], call[1], O_PATH | O_CLOEXEC}))))
            return error;
    }
    return finish_open(call.task, call.to_host({call[0], call[1], flags}), ProcFile::None, flags);
}

i64 sys_lseek(const Call& call) {
    const bool rewinds = call[1] == 0 && call.integer(2) == SEEK_SET;
    if (rewinds && view_of(call)) unread_views |= view_bit(call[0]);
    return forward(call);
}

// Linux writes the text of a /proc file when it is read, not when it is opened or rewound.
i64 read_from_position(const Call& call) {
    const int descriptor = call.integer(0);
    if (!(unread_views.load(std::memory_order_relaxed) & view_bit(descriptor))) return forward(call);
    if (static_cast<u32>(descriptor) < last_view_bit) unread_views &= ~view_bit(descriptor);
    const std::optional<ViewOrigin> origin = view_of(call);
    if (origin && system_call(SYS_lseek, descriptor, 0, SEEK_CUR) == 0) renew_view(call, *origin);
    return forward(call);
}

i64 read_from_offset(const Call& call) {
    if (const std::optional<ViewOrigin> origin = call[3] == 0 ? view_of(call) : std::nullopt) renew_view(call, *origin);
    return forward(call);
}

i64 sys_readlinkat(const Call& call) {
    const HostPath path = path_argument(call, 1);
    if (path.refusal()) return path.refusal();
    if (!path.link_target().empty()) return give_link(call, path.link_target());
    const i64 size = call.to_host({call[0], path.address(), call[2], call[3]});
    if (size <= 0 || !path.text() || !may_be_link_to_view(call[2], size)) return size;
    const std::string real = path_behind_link(read_link(*path.text(), call.integer(0)));
    if (real.empty()) return size;
    // Programs that clear their buffer beforehand count on finding the end.
    std::ignore = try_fill(reinterpret_cast<void*>(call[2]), 0, size);
    return give_link(call, real);
}

}  // namespace transom::os
