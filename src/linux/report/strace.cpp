#include "linux/report/strace.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/futex.h>
#include <linux/sched.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <sys/resource.h>
#include <algorithm>
#include <climits>
#include <cstring>

#include "linux/abi/buffers.h"
#include "linux/abi/guest_access.h"
#include "linux/report/constant_names.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/bits.h"
#include "support/output.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr size_t shown_bytes = 32;
constexpr size_t shown_strings = 32;

std::string hexadecimal(u64 value) { return value ? fmt::format("{:#x}", value) : "0"; }
std::string pointer(u64 address) { return address ? hexadecimal(address) : "NULL"; }

void add_item(std::string& list, std::string_view separator, std::string_view item) {
    if (!list.empty()) list += separator;
    list += item;
}

std::string quoted(std::string_view text, bool is_cut) { return '"' + escaped(text) + (is_cut ? "\"..." : "\""); }

std::string string(u64 address) {
    const auto text = read_guest_string(address, PATH_MAX);
    return text ? quoted(*text, text->size() == PATH_MAX) : pointer(address);
}

std::string buffer(u64 address, u64 size) {
    std::string bytes(std::min(size, shown_bytes), '\0');
    if (!address || copy_from_guest(bytes.data(), address, bytes.size())) return pointer(address);
    return quoted(bytes, size > shown_bytes);
}

std::string signal_set(const KernelAbi& kernel, u64 address) {
    const auto set = read_guest<SignalSet>(address);
    if (!set) return pointer(address);
    const bool inverted = std::popcount(*set) > signal_count / 2;
    std::string list;
    for (int signal = 1; signal <= signal_count; ++signal) {
        if (((*set & signal_bit(signal)) != 0) == inverted) continue;
        add_item(list, " ",
                 signal_name(static_cast<int>(convert_constants(ArgumentKind::Signal, signal, kernel, host::kernel))));
    }
    return (inverted ? "~[" : "[") + list + "]";
}

std::string time(u64 address) {
    const auto value = read_guest<timespec>(address);
    return value ? fmt::format("{{{} s, {} ns}}", value->tv_sec, value->tv_nsec) : pointer(address);
}

// The strings of an exec, or the pieces of a vector.
std::string list_of(const KernelAbi& kernel, Buffer outer) {
    if (u8 first = 0; copy_from_guest(&first, outer.address, 1)) return pointer(outer.address);
    outer.count = std::min<u64>(outer.count, shown_strings + 1);
    std::string list;
    size_t count = 0;
    for (const Buffer& inner : inner_buffers(kernel, outer)) {
        if (count++ == shown_strings) return "[" + list + ", ...]";
        add_item(list, ", ", inner.is_exact() ? buffer(inner.address, inner.size) : string(inner.address));
    }
    return "[" + list + "]";
}

std::string limit(u64 address) {
    const auto shown = [](u64 value) { return value == RLIM_INFINITY ? "unlimited" : std::to_string(value); };
    const auto value = read_guest<rlimit>(address);
    return value ? "{" + shown(value->rlim_cur) + ", " + shown(value->rlim_max) + "}" : pointer(address);
}

std::string clone_block(u64 address) {
    const auto flags = read_guest<u32>(address + offsetof(clone_args, flags));
    return flags ? "{" + constant_name(ArgumentKind::CloneFlags, *flags) + ", ...}" : pointer(address);
}

std::string socket_address(u64 address, u32 size) {
    std::array<char, sizeof(sockaddr_storage)> bytes{};
    size = std::min<u32>(size, bytes.size() - 1);
    if (size < sizeof(sa_family_t) || copy_from_guest(bytes.data(), address, size)) return pointer(address);
    const auto family = read_unaligned<sa_family_t>(bytes.data());
    const u16 port = ntohs(read_unaligned<u16>(&bytes[offsetof(sockaddr_in, sin_port)]));
    std::string place = "...";
    if (family == AF_UNIX) {
        const char* path = &bytes[offsetof(sockaddr_un, sun_path)];
        // An abstract name starts with a zero, and may hold more.
        place = quoted({path, *path ? strlen(path) : size - sizeof family}, false);
    } else if (family == AF_INET) {
        const auto parts = read_unaligned<std::array<u8, 4>>(&bytes[offsetof(sockaddr_in, sin_addr)]);
        place = fmt::format("{}:{}", fmt::join(parts, "."), port);
    } else if (family == AF_INET6) {
        auto groups = read_unaligned<std::array<u16, 8>>(&bytes[offsetof(sockaddr_in6, sin6_addr)]);
        for (u16& group : groups) group = ntohs(group);
        place = fmt::format("[{:x}]:{}", fmt::join(groups, ":"), port);
    }
    return "{" + constant_name(ArgumentKind::Family, family) + ", " + place + "}";
}

std::string input(const KernelAbi& kernel, const Buffer& given) {
    switch (given.type.element) {
        case Structure::Byte: return buffer(given.address, given.size);
        case Structure::SignalMask: return signal_set(kernel, given.address);
        case Structure::Timespec: return given.count == 1 ? time(given.address) : pointer(given.address);
        case Structure::Rlimit:
        case Structure::Rlimit64: return limit(given.address);
        case Structure::CloneArguments: return clone_block(given.address);
        case Structure::SocketAddress: return socket_address(given.address, given.size);
        case Structure::StringPointer:
        case Structure::Iovec:
            return given.type.payload == Direction::In ? list_of(kernel, given) : pointer(given.address);
        default: return pointer(given.address);
    }
}

std::string array(const KernelAbi& kernel, const Buffer& given, i64 result) {
    if (is_read(given.type.direction)) return input(kernel, given);
    const bool has_data =
        given.type.direction == Direction::Filled && given.type.element == Structure::Byte && result >= 0;
    return has_data ? buffer(given.address, std::min<u64>(result, given.size)) : pointer(given.address);
}

std::string argument(const KernelAbi& kernel, const Buffer& given, i64 result) {
    using enum ArgumentKind;
    const ArgumentKind kind = given.type.kind;
    const u64 value = convert_constants(kind, given.address, kernel, host::kernel);
    const int integer = static_cast<int>(value);
    if (given.type.is_pointer() && value == 0) return pointer(value);
    switch (kind) {
        case Folder: return integer == AT_FDCWD ? "AT_FDCWD" : std::to_string(integer);
        case Int:
        case Fd: return std::to_string(integer);
        case Unsigned: return std::to_string(static_cast<u32>(value));
        case MaskSize:
        case SocketOption: return std::to_string(given.address);
        case Size: return std::to_string(value);
        case Offset: return std::to_string(static_cast<i64>(value));
        case Flags: return hexadecimal(value);
        case Mode: return fmt::format("{:#o}", static_cast<u32>(value));
        case Signal: return signal_name(integer);
        case Path:
        case Link:
        case String: return string(value);
        case Array: return array(kernel, given, result);
        case Place:
        case Futex:
        case Opaque: return pointer(value);
        default: return constant_name(kind, value);
    }
}

std::string describe_result(const Request& request, i64 result) {
    if (result == call_postponed) return "? (to be restarted)";
    if (is_error(result)) {
        const auto error = static_cast<int>(-result);
        const char* name = strerrorname_np(error);
        return fmt::format("-1 {} ({})", name ? name : std::to_string(error), error_text(error));
    }
    return kind_of_result(request) == ArgumentKind::Place ? hexadecimal(result) : std::to_string(result);
}

bool is_busy(int descriptor, short events) {
    pollfd entry{descriptor, events, 0};
    timespec no_time{};
    return system_call(SYS_ppoll, &entry, 1, &no_time, nullptr, 0) == 0 &&
           !(system_call(SYS_fcntl, descriptor, F_GETFL) & O_NONBLOCK);
}

// Such a call is also shown as it starts, since a guest that hangs is most likely in one.
bool is_about_to_wait(const Request& call) {
    using enum CallId;
    const int first = static_cast<int>(call.arguments[0]);
    const int second = static_cast<int>(call.arguments[1]);
    const auto is_one_of = [](auto value, auto... others) { return ((value == others) || ...); };
    if (is_one_of(call.id, read, readv, recvfrom, recvmsg, recvmmsg, accept, accept4)) return is_busy(first, POLLIN);
    if (is_one_of(call.id, write, writev, sendto, sendmsg, sendmmsg, sendfile)) return is_busy(first, POLLOUT);
    if (is_one_of(call.id, wait4, waitid)) return !(call.arguments[call.id == wait4 ? 2 : 3] & WNOHANG);
    if (call.id == fcntl) return is_one_of(second, F_SETLKW, F_OFD_SETLKW);
    if (call.id == futex) {
        return is_one_of(second & FUTEX_CMD_MASK, FUTEX_WAIT, FUTEX_WAIT_BITSET, FUTEX_WAIT_REQUEUE_PI, FUTEX_LOCK_PI,
                         FUTEX_LOCK_PI2);
    }
    return is_one_of(call.id, poll, ppoll, select, pselect6, epoll_wait, epoll_pwait, epoll_pwait2, futex_wait,
                     futex_waitv, nanosleep, clock_nanosleep, pause, rt_sigsuspend, rt_sigtimedwait, flock, connect,
                     msgrcv, semop, semtimedop, mq_timedreceive, io_getevents);
}

void print(const Task& task, std::string_view text) {
    task.process.settings.log.write(fmt::format("{} {}\n", system_call(SYS_gettid), text));
}

}  // namespace

std::string signal_name(int signal) {
    constexpr int first_real_time = 32;
    if (signal < 1 || signal > signal_count) return std::to_string(signal);
    if (signal >= first_real_time) return fmt::format("SIGRT_{}", signal - first_real_time);
    return fmt::format("SIG{}", sigabbrev_np(signal));
}

std::string describe_call(const Request& request, i64 result) {
    std::string list;
    bool has_shown_strings = false;
    for (size_t i = 0; i < request.arguments.size(); ++i) {
        const Buffer given = buffer_of(request, i);
        if (given.type.kind == ArgumentKind::None) break;
        // The second list is the environment, which is long and may hold secrets.
        const bool is_environment =
            given.type.element == Structure::StringPointer && std::exchange(has_shown_strings, true);
        add_item(list, ", ", is_environment ? pointer(given.address) : argument(request.kernel, given, result));
    }
    const std::string number = request.id == CallId::unknown ? fmt::format("_{}", request.number) : "";
    return fmt::format("{}{}({})", call_info(request.id).name.data(), number, list);
}

i64 trace_call(Task& task, const Request& request, i64 (*carry_out)(Task&, const Request&)) {
    if (is_about_to_wait(request)) print(task, describe_call(request, -1) + " ...");
    const i64 result = carry_out(task, request);
    if (!call_info(request.id).is_for_vdso)
        print(task, describe_call(request, result) + " = " + describe_result(request, result));
    return result;
}

void trace_departure(const Task& task, const Request& request) { print(task, describe_call(request, -1) + " = ?"); }

void log_refusal(const Task& task, const Request& request) {
    print(task, "unimplemented: " + describe_call(request, -1));
}

void trace_signal(const Task& task, const siginfo_t& info) {
    print(task, fmt::format("--- {} (code {}) ---", signal_name(info.si_signo), SignalInfo::from_host(info).code));
}

}  // namespace transom::os
