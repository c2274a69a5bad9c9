#include "linux/strace.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "linux/guest_access.h"
#include "linux/signal_types.h"
#include "support/output.h"
#include "support/system_call.h"

namespace transom::os {
namespace {

constexpr size_t shown_bytes = 32;
constexpr size_t shown_strings = 32;

// The names of bits 0, 1, 2 and so on, with "-" for a bit that has none.
constexpr std::string_view open_flag_names =
    "- - - - - - O_CREAT O_EXCL O_NOCTTY O_TRUNC O_APPEND O_NONBLOCK O_DSYNC O_ASYNC O_DIRECT O_LARGEFILE O_DIRECTORY "
    "O_NOFOLLOW O_NOATIME O_CLOEXEC O_SYNC O_PATH O_TMPFILE";
constexpr std::string_view protection_names = "PROT_READ PROT_WRITE PROT_EXEC";
constexpr std::string_view map_flag_names =
    "MAP_SHARED MAP_PRIVATE - - MAP_FIXED MAP_ANONYMOUS MAP_32BIT - MAP_GROWSDOWN - - MAP_DENYWRITE MAP_EXECUTABLE "
    "MAP_LOCKED MAP_NORESERVE MAP_POPULATE MAP_NONBLOCK MAP_STACK MAP_HUGETLB MAP_SYNC MAP_FIXED_NOREPLACE";
constexpr std::string_view at_flag_names =
    "- - - - - - - - AT_SYMLINK_NOFOLLOW AT_EACCESS AT_SYMLINK_FOLLOW AT_NO_AUTOMOUNT AT_EMPTY_PATH";

std::string hexadecimal(u64 value) { return value ? fmt::format("{:#x}", value) : "0"; }
std::string pointer(u64 address) { return address ? hexadecimal(address) : "NULL"; }

void add_item(std::string& list, std::string_view separator, std::string_view item) {
    if (!list.empty()) list += separator;
    list += item;
}

std::string flags(u32 value, std::string_view names, std::string text = {}) {
    for (u32 bit = 1; !names.empty(); bit <<= 1) {
        const std::string_view name = names.substr(0, names.find(' '));
        names.remove_prefix(std::min(names.size(), name.size() + 1));
        if (!(value & bit) || name == "-") continue;
        add_item(text, "|", name);
        value &= ~bit;
    }
    if (value || text.empty()) add_item(text, "|", hexadecimal(value));
    return text;
}

std::string open_flags(u32 value) {
    const u32 access = value & O_ACCMODE;
    if (access == O_ACCMODE) return flags(value, open_flag_names);
    return flags(value - access, open_flag_names,
                 access == O_RDONLY ? "O_RDONLY"
                 : access == O_RDWR ? "O_RDWR"
                                    : "O_WRONLY");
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

std::string strings(u64 address) {
    std::string list;
    for (size_t i = 0;; ++i) {
        const auto element = read_guest<u64>(address + i * sizeof(u64));
        if (!element) return pointer(address);
        if (*element == 0) return "[" + list + "]";
        if (i == shown_strings) return "[" + list + ", ...]";
        add_item(list, ", ", string(*element));
    }
}

std::string signal_set(u64 address) {
    const auto set = read_guest<SignalSet>(address);
    if (!set) return pointer(address);
    const bool inverted = std::popcount(*set) > signal_count / 2;
    std::string list;
    for (int signal = 1; signal <= signal_count; ++signal) {
        if (((*set & signal_bit(signal)) != 0) != inverted) add_item(list, " ", signal_name(signal));
    }
    return (inverted ? "~[" : "[") + list + "]";
}

std::string time(u64 address) {
    const auto value = read_guest<timespec>(address);
    return value ? fmt::format("{{{} s, {} ns}}", value->tv_sec, value->tv_nsec) : pointer(address);
}

std::string argument(ArgumentKind kind, u64 value, u64 next, i64 result) {
    using enum ArgumentKind;
    const int integer = static_cast<int>(value);
    switch (kind) {
        case Folder: return integer == AT_FDCWD ? "AT_FDCWD" : std::to_string(integer);
        case Int:
        case Fd: return std::to_string(integer);
        case Size: return std::to_string(value);
        case Offset: return std::to_string(static_cast<i64>(value));
        case Flags: return hexadecimal(value);
        case Mode: return fmt::format("{:#o}", static_cast<u32>(value));
        case Signal: return signal_name(integer);
        case OpenFlags: return open_flags(value);
        case Protection: return value ? flags(value, protection_names) : "PROT_NONE";
        case MapFlags: return flags(value, map_flag_names);
        case AtFlags:
        case FollowFlags: return flags(value, at_flag_names);
        case Path:
        case Link:
        case String: return string(value);
        case Strings: return strings(value);
        case ArgumentKind::SignalSet: return signal_set(value);
        case Time: return time(value);
        case InBuffer: return buffer(value, next);
        case OutBuffer: return result < 0 ? pointer(value) : buffer(value, std::min<u64>(result, next));
        default: return pointer(value);
    }
}

std::string describe_result(CallId id, i64 result) {
    if (result == call_postponed) return "? (to be restarted)";
    if (is_error(result)) {
        const char* name = strerrorname_np(-result);
        return fmt::format("-1 {} ({})", name ? name : std::to_string(-result), error_text(-result));
    }
    const bool is_address = id == CallId::mmap || id == CallId::mremap || id == CallId::brk || id == CallId::shmat;
    return is_address ? hexadecimal(result) : std::to_string(result);
}

// One write, so that the lines of several tasks do not mix.
void print(std::string_view text) { write_all(standard_error, fmt::format("{} {}\n", system_call(SYS_gettid), text)); }

}  // namespace

std::string signal_name(int signal) {
    constexpr int first_real_time = 32;
    if (signal < 1 || signal > signal_count) return std::to_string(signal);
    if (signal >= first_real_time) return fmt::format("SIGRT_{}", signal - first_real_time);
    return fmt::format("SIG{}", sigabbrev_np(signal));
}

std::string describe_call(CallId id, const Arguments& arguments, i64 result) {
    const CallInfo& info = call_info(id);
    std::string list;
    for (size_t i = 0; i < arguments.size() && info.kinds[i] != ArgumentKind::None; ++i) {
        const u64 next = i + 1 < arguments.size() ? arguments[i + 1] : 0;
        add_item(list, ", ", argument(info.kinds[i], arguments[i], next, result));
    }
    return fmt::format("{}({})", info.name.data(), list);
}

i64 trace_call(const Call& call, u64 number, i64 (*carry_out)(const Call&)) {
    const i64 result = carry_out(call);
    if (std::string_view(call_info(call.id).name.data()).starts_with("vdso_")) return result;
    std::string text = describe_call(call.id, call.arguments, result);
    if (call.id == CallId::unknown) text.insert(text.find('('), fmt::format("_{}", number));
    print(text + " = " + describe_result(call.id, result));
    return result;
}

void trace_departure(const Call& call) { print(describe_call(call.id, call.arguments, -1) + " = ?"); }

void trace_signal(const siginfo_t& info) {
    print(fmt::format("--- {} (code {}) ---", signal_name(info.si_signo), info.si_code));
}

}  // namespace transom::os
