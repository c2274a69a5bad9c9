#include "linux/calls/hidden_descriptor_calls.h"

#include <dirent.h>

#include <climits>
#include <optional>
#include <vector>

#include "linux/abi/guest_access.h"
#include "linux/files/hidden_descriptors.h"
#include "linux/task/task.h"
#include "support/bits.h"
#include "support/output.h"
#include "support/report.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// The kernel's tables end below this number.
constexpr u64 never_open = INT_MAX;
// One message can bring 253 descriptors.
constexpr int most_new_descriptors = 256;

// A child that shares memory would move the descriptor in its own table, but change the number for its parent too.
bool may_move(const Call& call) { return !call.task.group.borrows_memory; }

void prepare_to_lose_standard_error(const Call& call) {
    if (may_move(call) && call.id != CallId::close_range) restore_spare_descriptor();
}

bool asks_for_number(const Call& call, int number) {
    if (call.id == CallId::dup2 || call.id == CallId::dup3) return call.integer(1) == number;
    const bool duplicates =
        call.id == CallId::fcntl && (call.integer(1) == F_DUPFD || call.integer(1) == F_DUPFD_CLOEXEC);
    return duplicates && call.integer(2) == number;
}

bool is_new_descriptor_near(i64 result, int hidden) {
    return result > standard_error && result < hidden && result >= hidden - most_new_descriptors &&
           system_call(SYS_fcntl, result, F_GETFD) >= 0;
}

i64 close_around_hidden(const Call& call) {
    u64 first = static_cast<u32>(call[0]);
    const u64 last = static_cast<u32>(call[1]);
    if (first > last) return sys_close_range(call);
    // An empty stretch becomes one with no descriptor in it, so that the flags are still checked and obeyed.
    const auto close_stretch = [&](u64 from, u64 to) {
        const bool is_empty = from > to;
        return call.redirect(CallId::close_range, {is_empty ? never_open : from, is_empty ? never_open : to, call[2]});
    };
    for (const u64 hidden : hidden_descriptors()) {
        if (hidden < first || hidden > last) continue;
        if (const i64 error = close_stretch(std::exchange(first, hidden + 1), hidden - 1)) return error;
    }
    return close_stretch(first, last);
}

// Returns the new size of the records that getdents or getdents64 has written.
i64 remove_entry(const Call& call, i64 size, const std::string& name) {
    const size_t name_offset = offsetof(dirent64, d_name) - (call.id == CallId::getdents ? 1 : 0);
    std::vector<char> records(size);
    if (copy_from_guest(records.data(), call[1], size)) return size;
    for (i64 start = 0, end = 0; start < size; start = end) {
        end = start + read_unaligned<u16>(&records[start + offsetof(dirent64, d_reclen)]);
        if (name != &records[start + name_offset]) continue;
        copy_to_guest(call[1] + start, records.data() + end, size - end);
        return size - (end - start);
    }
    return size;
}

// Gives the call's result, or nothing if no record is left and it must be made again.
std::optional<i64> remove_hidden_entries(const Call& call, i64 size) {
    for (const int hidden : hidden_descriptors()) {
        const std::string name = std::to_string(hidden);
        if (size > 0 && names_hidden_descriptor(call.integer(0), name)) size = remove_entry(call, size, name);
    }
    return size > 0 ? std::optional(size) : std::nullopt;
}

// The guest is owed every number below its limit. Gives whether the call has failed for want of the spare one.
bool make_way_after(const Call& call, i64 result) {
    if (memory_cache::was_opened && is_new_descriptor_near(result, memory_cache::descriptor)) memory_cache::close();
    const int spare = spare_descriptor;
    if (spare < 0 || !may_move(call)) return false;
    if (is_new_descriptor_near(result, spare) && !is_beyond_descriptor_limit(spare)) move_spare_descriptor(false);
    if (result != -EMFILE || is_beyond_descriptor_limit(spare)) return false;
    // Reports then use the guest's own descriptor 2.
    move_spare_descriptor(false);
    if (spare_descriptor == spare) drop_spare_descriptor();
    return true;
}

}  // namespace

i64 hide_descriptors(const Call& call, i64 (*carry_out)(const Call&)) {
    if (asks_for_number(call, memory_cache::descriptor)) memory_cache::close();
    if (spare_descriptor >= 0 && asks_for_number(call, spare_descriptor)) {
        if (!may_move(call)) return carry_out(call);
        move_spare_descriptor(true);
    }
    if (call.id == CallId::close_range) return close_around_hidden(call);

    Arguments arguments = call.arguments;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const ArgumentKind kind = call.kind(i);
        const bool is_descriptor = kind == ArgumentKind::Fd || kind == ArgumentKind::Folder;
        if (is_descriptor && is_hidden(call.integer(i))) arguments[i] = never_open;
    }
    const Call hiding{call.task, call.caller, call.id, arguments};
    const i64 result = carry_out(hiding);

    if (result > 0 && (call.id == CallId::getdents64 || call.id == CallId::getdents)) {
        const std::optional<i64> size = remove_hidden_entries(call, result);
        return size ? *size : hide_descriptors(call, carry_out);
    }
    return make_way_after(call, result) ? carry_out(hiding) : result;
}

// The cache holds code that the process's former user runs.
i64 sys_change_user(const Call& call) {
    const i64 result = forward(call);
    memory_cache::close_if_anothers();
    return result;
}

// Or that runs outside the sandbox.
i64 sys_enter_sandbox(const Call& call) {
    const i64 result = forward(call);
    if (result == 0) memory_cache::close();
    return result;
}

i64 sys_close(const Call& call) {
    if (call.integer(0) == standard_error) prepare_to_lose_standard_error(call);
    return forward(call);
}

i64 sys_close_range(const Call& call) {
    if (static_cast<u32>(call[0]) <= standard_error) prepare_to_lose_standard_error(call);
    return forward(call);
}

i64 sys_dup3(const Call& call) {
    if (call.integer(1) == standard_error) prepare_to_lose_standard_error(call);
    return forward(call);
}

}  // namespace transom::os
