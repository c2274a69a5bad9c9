#include "linux/calls/syscall.h"

#include <sys/socket.h>
#include <sys/uio.h>

#include <algorithm>
#include <climits>

#include "linux/abi/guest_access.h"
#include "linux/calls/kernel_access.h"
#include "linux/files/spare_descriptor.h"
#include "linux/report/strace.h"
#include "linux/signals/sent_faults.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "memory/large_pages.h"
#include "support/report.h"

namespace transom::os {
namespace {

using enum ArgumentKind;
constexpr i16 none = -1;
constexpr unsigned most_attempts = 100;

constexpr CallInfo table[] = {
    {{"unknown"}, {none, none}, {Flags, Flags, Flags, Flags, Flags, Flags}},
#define SYSCALL(name, generic, x86, handler, ...) {{#name}, {generic, x86}, {__VA_ARGS__}},
#include "linux/calls/syscall_table.inc"
#undef SYSCALL
};

constexpr size_t number_limit = 512;
constexpr auto calls_by_number = [] {
    std::array<std::array<CallId, number_limit>, 2> calls{};
    for (size_t id = 0; id < std::size(table); ++id) {
        for (size_t dialect = 0; dialect < calls.size(); ++dialect) {
            if (table[id].numbers[dialect] != none) calls[dialect][table[id].numbers[dialect]] = CallId(id);
        }
    }
    return calls;
}();

i64 dispatch(const Call& call) {
    switch (call.id) {
#define SYSCALL(name, generic, x86, handler, ...) \
    case CallId::name: return handler(call);
#include "linux/calls/syscall_table.inc"
#undef SYSCALL
        default: return -ENOSYS;
    }
}

void prepare_vector(memory::AddressSpace& memory, u64 address, u64 count) {
    for (u64 i = 0; i < std::min<u64>(count, IOV_MAX); ++i) {
        const auto piece = read_guest<iovec>(address + i * sizeof(iovec));
        if (piece) memory.prepare_write(reinterpret_cast<u64>(piece->iov_base), piece->iov_len);
    }
}

void prepare_messages(memory::AddressSpace& memory, u64 address, u64 count) {
    for (u64 i = 0; i < std::min<u64>(count, IOV_MAX); ++i, address += sizeof(mmsghdr)) {
        const auto message = read_guest<msghdr>(address);
        if (!message) return;
        memory.prepare_write(address, sizeof(mmsghdr));
        memory.prepare_write(reinterpret_cast<u64>(message->msg_name), message->msg_namelen);
        memory.prepare_write(reinterpret_cast<u64>(message->msg_control), message->msg_controllen);
        prepare_vector(memory, reinterpret_cast<u64>(message->msg_iov), message->msg_iovlen);
    }
}

// Pages with translated code may be write-protected behind the guest's back, and the kernel would refuse them.
void prepare_outputs(const Call& call) {
    memory::AddressSpace& memory = call.task.process.memory;
    const auto& kinds = call_info(call.id).kinds;
    for (size_t i = 0; i < kinds.size(); ++i) {
        if (kinds[i] < Futex || call[i] == 0) continue;
        const u64 count = i + 1 < kinds.size() ? static_cast<u32>(call[i + 1]) : 0;
        switch (kinds[i]) {
            case Time:
            case Futex:
            case Out: memory.prepare_write(call[i], largest_structure); break;
            case OutBuffer:
            case OutData: memory.prepare_write(call[i], count + sizeof(u64)); break;
            case InMessages:
            case OutArray: memory.prepare_write(call[i], count * largest_element); break;
            case OutVector: prepare_vector(memory, call[i], count); break;
            case OutMessage: prepare_messages(memory, call[i], 1); break;
            case OutMessages: prepare_messages(memory, call[i], count); break;
            default: break;
        }
    }
}

[[gnu::always_inline]] inline i64 carry_out(const Call& call) {
    Task& task = call.task;
    if (const auto refusal = task.process.immutable.is_empty() ? std::nullopt : refusal_by_seals(call)) return *refusal;
    if (task.process.memory.has_writable_code()) prepare_outputs(call);
    i64 result = dispatch(call);
    if (result == -EFAULT && task.process.memory.unseal_code()) result = dispatch(call);
    const bool in_vain = result == -EINTR && task.signals.woke_in_vain(task.signals.mask());
    return in_vain ? call_postponed : result;
}

[[gnu::always_inline]] inline i64 carry_out_with_reports(const Call& call) {
    return spare_descriptor >= 0 ? hide_spare_descriptor(call, carry_out) : carry_out(call);
}

// The vDSO's own calls come last in the table. Anywhere else their numbers mean nothing.
bool is_offered(Task& task, CallId id) {
    return id < CallId::vdso_clock_gettime ||
           task.abi.pc(task.state()) - task.process.vdso.base < memory::guest_page_size;
}

}  // namespace

const CallInfo& call_info(CallId id) { return table[static_cast<size_t>(id)]; }

CallId find_call(Dialect dialect, u64 number) {
    return number < number_limit ? calls_by_number[static_cast<size_t>(dialect)][number] : CallId::unknown;
}

i64 Call::to_host(CallId other, const Arguments& others) const {
    const u64 number = call_info(other).number(host::dialect);
    const memory::LargePages* const pages = task.process.memory.large_pages();
    if (!pages) return call_host(task, other, number, others);
    // Another task may take a buffer's host page away in mid-call. Then the fault is not the guest's.
    for (unsigned attempt = 1;; ++attempt) {
        const u64 restrictions = pages->restrictions();
        KernelAccess access(task.process.memory);
        const i64 result = call_host(task, other, number, access.for_call(other, others));
        if (result != -EFAULT || pages->restrictions() == restrictions || attempt == most_attempts) return result;
    }
}

i64 Call::redirect(CallId other, const Arguments& others) const { return dispatch({task, other, others}); }

void perform_system_call(Task& task) {
    if (task.signals.attention()) return task.abi.postpone_call(task.state());
    const Request request = task.abi.read_call(task.state());
    const Call call{task, is_offered(task, request.id) ? request.id : CallId::unknown, request.arguments};
    Observer* const observer = task.process.settings.observer;
    if (observer) observer->call_starting(call, request.number);
    const i64 result = task.process.settings.trace_calls ? trace_call(call, request.number, carry_out_with_reports)
                                                         : carry_out_with_reports(call);
    if (result == call_postponed) {
        task.abi.postpone_call(task.state());
    } else if (call.id != CallId::rt_sigreturn) {
        task.abi.finish_call(task.state(), result);
        if (observer) observer->call_finished(call, request.number, result);
    }
}

i64 forward(const Call& call) { return call.to_host(call.arguments); }
i64 refuse(const Call& /*call*/) { return -ENOSYS; }
i64 ask_abi(const Call& call) { return call.task.abi.own_call(call); }

}  // namespace transom::os
