// For each of the guest's filters the host gets a harmless one. So the kernel checks flags and privileges, finds the
// thread that cannot be synchronised, makes the listener, and shows the mode in /proc.
#include "linux/calls/sandbox/sandbox_calls.h"

#include <sys/mman.h>
#include <sys/prctl.h>

#include <algorithm>
#include <mutex>

#include "linux/abi/guest_access.h"
#include "linux/calls/sandbox/listener.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr int set_mdwe = 65, get_mdwe = 66;

void adopt_with_lock_held(Task& task) {
    if (task.group.filters.length > task.sandbox.filters.length()) task.sandbox.filters = task.group.filters.chain;
}

i64 read_filter(const KernelAbi& caller, u64 address, Filter& filter) {
    const std::optional<u16> length = read_guest<u16>(address);
    u64 program = 0;
    if (!length || copy_from_guest(&program, address + caller.word_size, caller.word_size)) return -EFAULT;
    if (*length == 0 || *length > BPF_MAXINSNS || program == 0) return -EINVAL;
    filter.program.resize(*length);
    if (const i64 error = copy_from_guest(filter.program.data(), program, *length * sizeof(sock_filter))) return error;
    return filter.is_valid() ? 0 : -EINVAL;
}

void give_filters_to_group(Task& task) {
    task.group.filters.chain = task.sandbox.filters;
    __atomic_store_n(&task.group.filters.length, task.sandbox.filters.length(), __ATOMIC_SEQ_CST);
    for (Task* other : task.process.tasks.all()) {
        if (&other->group == &task.group) other->signals.ask_for_attention();
    }
}

i64 add_filter(const Call& call, u32 flags, u64 address) {
    Task& task = call.task;
    // With no program, the kernel checks the flags and then fails.
    if (const i64 error = system_call(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, nullptr); error != -EFAULT)
        return error;
    Filter filter{.has_listener = (flags & SECCOMP_FILTER_FLAG_NEW_LISTENER) != 0};
    if (const i64 error = read_filter(call.caller, address, filter)) return error;
    const std::span<const sock_filter> stand_in = stand_in_filter(filter.has_listener);
    const sock_fprog for_host{static_cast<u16>(stand_in.size()), const_cast<sock_filter*>(stand_in.data())};

    const std::lock_guard lock(task.process.task_lock);
    adopt_with_lock_held(task);
    if (task.sandbox.is_strict) return -EINVAL;
    if (!task.sandbox.filters.has_room_for(filter)) return -ENOMEM;
    const i64 result = system_call(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &for_host);
    if (filter.has_listener ? result < 0 : result != 0) return result;
    task.sandbox.filters.add(std::move(filter));
    if (flags & SECCOMP_FILTER_FLAG_TSYNC) give_filters_to_group(task);
    task.signals.ask_for_attention();
    return result;
}

i64 become_strict(Task& task) {
    if (system_call(SYS_prctl, PR_GET_SECCOMP, 0, 0, 0, 0) != SECCOMP_MODE_DISABLED) return -EINVAL;
    task.sandbox.is_strict = true;
    task.signals.ask_for_attention();
    return 0;
}

i64 set_dispatch(const Call& call) {
    if (!call.task.sandbox.dispatch.configure({call[1], call[4], call[2], call[3]})) return -EINVAL;
    call.task.signals.ask_for_attention();
    return 0;
}

i64 deny_write_execute(Process& process, u64 flags) {
    const bool is_known = flags == 0 || (flags & ~u64{mdwe::is_not_inherited}) == mdwe::refuses_new_code;
    if (!is_known) return -EINVAL;
    if (process.write_execute_denial != 0 && process.write_execute_denial != flags) return -EPERM;
    process.write_execute_denial = flags;
    return 0;
}

}  // namespace

i64 sys_seccomp(const Call& call) {
    const u32 flags = call[1];
    switch (call.integer(0)) {
        case SECCOMP_SET_MODE_STRICT: return flags != 0 || call[2] != 0 ? -EINVAL : become_strict(call.task);
        case SECCOMP_SET_MODE_FILTER: return add_filter(call, flags, call[2]);
        case SECCOMP_GET_ACTION_AVAIL:
        case SECCOMP_GET_NOTIF_SIZES: return forward(call);
        default: return -EINVAL;
    }
}

std::optional<i64> sandbox_option(const Call& call) {
    const bool has_more = (call[2] | call[3] | call[4]) != 0;
    switch (call.integer(0)) {
        case PR_GET_SECCOMP: return forward(call);
        case PR_SET_SECCOMP:
            if (call[1] == SECCOMP_MODE_STRICT) return become_strict(call.task);
            return call[1] == SECCOMP_MODE_FILTER ? add_filter(call, 0, call[2]) : -EINVAL;
        case PR_SET_SYSCALL_USER_DISPATCH: return set_dispatch(call);
        case set_mdwe: return has_more ? -EINVAL : deny_write_execute(call.task.process, call[1]);
        case get_mdwe: return has_more || call[1] != 0 ? -EINVAL : call.task.process.write_execute_denial.load();
        default: return std::nullopt;
    }
}

void adopt_group_filters(Task& task) {
    if (__atomic_load_n(&task.group.filters.length, __ATOMIC_SEQ_CST) <= task.sandbox.filters.length()) return;
    const std::lock_guard lock(task.process.task_lock);
    adopt_with_lock_held(task);
}

bool denies_mapping(const Task& task, u64 protection) {
    return task.process.write_execute_denial != 0 && (protection & PROT_EXEC) && (protection & PROT_WRITE);
}

bool denies_protecting(const Task& task, u64 address, u64 size, u64 protection) {
    if (task.process.write_execute_denial == 0 || !(protection & PROT_EXEC)) return false;
    return std::ranges::any_of(task.process.memory.layout().areas, [&](const memory::Area& area) {
        const bool is_affected =
            area.mapping.present && area.end > address && std::max(area.start, address) - address < size;
        return is_affected && (!area.mapping.executable() || (protection & PROT_WRITE));
    });
}

}  // namespace transom::os
