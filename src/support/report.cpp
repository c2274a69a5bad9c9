#include "support/report.h"

#include <fmt/core.h>

#include <charconv>

#include "support/output.h"
#include "support/system/descriptor_limit.h"
#include "support/system/file.h"
#include "support/system/resource_limit.h"
#include "support/system/system_call.h"

namespace transom {
namespace {

// Above what select() and most programs use, yet low enough to keep the table, which a fork copies, small.
constexpr int first_spare_number = 1024;

// The time of birth tells a file from a later one that has been given its inode number.
struct Identity {
    u64 device = 0;
    u64 inode = 0;
    u64 birth = 0;

    bool operator==(const Identity&) const = default;
};

constinit bool has_started = false;
constinit Identity original;
constinit std::atomic<bool> has_dropped_spare = false;

Identity identity_of(int descriptor) {
    struct statx status{};
    system_call(SYS_statx, descriptor, "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &status);
    const u64 birth = static_cast<u64>(status.stx_btime.tv_sec) << 32 | status.stx_btime.tv_nsec;
    return {u64{status.stx_dev_major} << 32 | status.stx_dev_minor, status.stx_ino, birth};
}

bool is_original(int descriptor) { return original != Identity{} && identity_of(descriptor) == original; }

bool write_to_descriptor(int descriptor, std::string_view text) {
    return descriptor >= 0 && is_original(descriptor) && write_all(descriptor, text);
}

// Numbers from the soft limit on are the best, as the guest can never be given them.
i64 duplicate_from(int descriptor, u64 wanted) {
    const u64 limit = soft_limit_of(RLIMIT_NOFILE);
    if (wanted < limit) return system_call(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, wanted);
    const RaisedDescriptorLimit raised(1);
    return system_call(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, raised ? limit : limit - 1);
}

template <typename Number>
bool take_number(std::string_view& text, Number& number) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc{} || end == text.end() || *end != ',') return false;
    text = {end + 1, text.end()};
    return true;
}

}  // namespace

constinit std::atomic<int> spare_descriptor = -1;

void report(std::string_view text) {
    if (!has_started) {
        write_all(standard_error, text);
        return;
    }
    if (!write_to_descriptor(spare_descriptor, text)) write_to_descriptor(standard_error, text);
}

void start_reports() {
    original = identity_of(standard_error);
    has_started = true;
}

std::string describe_reports() {
    const int spare = spare_descriptor;
    return fmt::format("{},{},{},{},", original.device, original.inode, original.birth,
                       is_spare_descriptor(spare) ? spare : -1);
}

bool resume_reports(std::string_view description) {
    int spare = -1;
    has_started = take_number(description, original.device) && take_number(description, original.inode) &&
                  take_number(description, original.birth) && take_number(description, spare);
    if (!has_started) return false;
    if (spare < 0) start_reports();
    if (spare >= 0 && system_call(SYS_fcntl, spare, F_SETFD, FD_CLOEXEC) == 0) spare_descriptor = spare;
    return true;
}

bool is_spare_descriptor(int descriptor) {
    return descriptor >= 0 && descriptor == spare_descriptor && is_original(descriptor) &&
           system_call(SYS_fcntl, descriptor, F_GETFD) == FD_CLOEXEC;
}

void keep_spare_descriptor() {
    if (spare_descriptor >= 0 || !is_original(standard_error)) return;
    spare_descriptor = static_cast<int>(duplicate_from(standard_error, first_spare_number));
}

void move_spare_descriptor(bool must_go) {
    int old = spare_descriptor;
    File copy(duplicate_from(old, 2 * static_cast<u64>(old)));
    if (copy.descriptor() < old && !must_go) return;
    // With no room above, the highest free number is the last that the guest would get.
    for (int number = old - 1; !copy && number > standard_error; --number) {
        copy = File(system_call(SYS_fcntl, old, F_DUPFD_CLOEXEC, number));
    }
    if (!spare_descriptor.compare_exchange_strong(old, copy.descriptor())) return;
    copy.release();
    system_call(SYS_close, old);
}

void drop_spare_descriptor() {
    const File closing(spare_descriptor.exchange(-1));
    has_dropped_spare = true;
}

void restore_spare_descriptor() {
    if (has_dropped_spare.exchange(false)) keep_spare_descriptor();
}

}  // namespace transom
