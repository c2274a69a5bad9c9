#include "linux/task/host_signals.h"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "linux/task/host_stacks.h"
#include "linux/task/task.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/report.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

extern "C" const char __executable_start[];

namespace transom::os {
namespace {

bool is_fault(const siginfo_t& info) {
    if (info.si_signo == SIGBUS && info.si_code == BUS_MCEERR_AO) return false;
    return (signal_bit(info.si_signo) & fault_signals) && info.si_code > 0;
}

// Explains a fault of the translator's own and ends the process.
[[noreturn]] void report_own_fault(const siginfo_t& info, u64 host_pc) {
    std::array<char, 160> line;
    const auto written =
        fmt::format_to_n(line.data(), line.size(),
                         "transom: internal error: signal {} at host PC {:#x} (executable at {}), address {}\n",
                         info.si_signo, host_pc, static_cast<const void*>(__executable_start), info.si_addr);
    report({line.data(), written.out});
    die_by_signal(info.si_signo);
}

// Makes the faulting access give up, if it is one that may fault.
bool recover(Task& task, const siginfo_t& info, void* context) {
    if (const u64 recovery = guarded_access_recovery(host::context_pc(context))) {
        host::set_context_pc(context, recovery);
        return true;
    }
    codegen::HostRegisters registers = host::context_registers(context);
    if (!task.cpu.recover_from_fault(registers, reinterpret_cast<u64>(info.si_addr))) return false;
    host::set_context_registers(context, registers);
    return true;
}

}  // namespace

void handle_host_signal(int /*signal*/, siginfo_t* info, void* context) {
    Task& task = HostStacks::owner_of(context);
    if (is_fault(*info) && !task.is_queueing_signal) {
        // Noting the fault may read its instruction, which a wild jump does not have.
        const u64 pc = host::context_pc(context);
        if (info->si_signo == SIGSEGV && info->si_code == SEGV_MAPERR && info->si_addr == reinterpret_cast<void*>(pc))
            report_own_fault(*info, pc);
        task.signals.note_fault(*info, context);
        if (!recover(task, *info, context)) report_own_fault(*info, pc);
        return;
    }
    const std::optional<siginfo_t> signal = task.tracee.receive(*info);
    if (signal && !task.tracer.receive(*signal)) task.signals.note_signal(*signal, context);
    task.cpu.interrupt();
    host::close_window(context);
}

void queue_for_self(const siginfo_t& info) {
    system_call(SYS_rt_tgsigqueueinfo, system_call(SYS_getpid), system_call(SYS_gettid), info.si_signo, &info);
}

void die_by_signal(int signal, bool is_traced) {
    const SignalAction default_action;
    host::change_action(signal, &default_action, nullptr);
    change_signal_mask(SIG_SETMASK, ~signal_bit(signal));
    if (is_traced) raise_approved(signal);
    system_call(SYS_tgkill, system_call(SYS_getpid), system_call(SYS_gettid), signal);
    // The first process of a PID namespace survives its own signals.
    for (;;) system_call(SYS_exit_group, 128 + signal);
}

bool is_immune_to_signals() { return system_call(SYS_getpid) == 1; }

bool HostSignals::take_attention() {
    if (!attention_.load(std::memory_order_relaxed)) return false;
    attention_ = false;
    host_mask_.reset();
    return true;
}

bool HostSignals::try_set_host_mask(SignalSet mask) {
    if (attention_) return false;
    if (host_mask_ == mask) return true;
    const KernelSignalSet wanted{mask};
    const Arguments arguments{SIG_SETMASK, address_of(wanted), 0, sizeof wanted};
    if (host::windowed_call(attention_, SYS_rt_sigprocmask, arguments) == call_postponed) return false;
    host_mask_ = mask;
    return true;
}

bool HostSignals::try_set_mask(SignalSet mask) {
    if (!try_set_host_mask(mask & ~unblockable_signals & ~open_)) return false;
    mask_ = mask & ~unblockable_signals;
    if (held() & ~mask_) attention_ = true;
    return true;
}

// When a signal is waiting, the host keeps blocking everything; its delivery sets the mask again.
void HostSignals::set_mask(SignalSet mask) {
    if (!try_set_mask(mask)) mask_ = mask & ~unblockable_signals;
}

void HostSignals::inherit_mask() { mask_ = change_signal_mask(SIG_UNBLOCK, fault_signals); }

std::optional<siginfo_t> HostSignals::take_noted() {
    if (!is_noted_) return std::nullopt;
    const siginfo_t info = noted_;
    is_noted_ = false;
    return info;
}

std::optional<siginfo_t> HostSignals::peek_held(int signal) const {
    const std::optional<siginfo_t> own = held_.peek(signal);
    return own ? own : held_for_process_.peek(signal);
}

std::optional<siginfo_t> HostSignals::take_held(SignalSet wanted) {
    for (HeldSignals* held : {&held_, &held_for_process_}) {
        for (const int signal : holdable_signal_numbers) {
            if (!(held->set() & wanted & signal_bit(signal))) continue;
            if (const std::optional<siginfo_t> info = held->take(signal)) return info;
        }
    }
    return std::nullopt;
}

void HostSignals::discard_held(SignalSet unwanted) {
    while (take_held(unwanted)) continue;
}

void HostSignals::block_faults(SignalSet signals) {
    // A tracer takes a full mask to mean that the task cannot be stopped yet.
    if ((mask_ | signals | unblockable_signals) == all_signals) signals &= ~signal_bit(notice_signal);
    blocked_faults_ = signals;
    change_signal_mask(SIG_BLOCK, signals);
}

void HostSignals::unblock_faults() {
    blocked_faults_ = 0;
    change_signal_mask(SIG_UNBLOCK, fault_signals);
}

void HostSignals::note_fault(const siginfo_t& info, const void* context) {
    fault_ = host::context_fault(info, context);
}

void HostSignals::note_signal(const siginfo_t& info, void* context) {
    if (signal_bit(info.si_signo) & fault_signals) return hold(info);
    noted_ = info;
    is_noted_ = true;
    write_unaligned(&static_cast<ucontext_t*>(context)->uc_sigmask, ~fault_signals | blocked_faults_);
    attention_ = true;
}

void HostSignals::hold(const siginfo_t& info) {
    const SignalSet bit = signal_bit(info.si_signo);
    if (info.si_code == nudge_code) {
        is_nudged_ = true;
    } else {
        const bool was_announced = expected_for_thread_.fetch_and(~bit) & bit;
        const bool is_like_fault = (bit & fault_signals) && info.si_code > 0;
        const bool is_for_thread = was_announced || info.si_code == SI_TKILL || is_like_fault;
        (is_for_thread ? held_ : held_for_process_).put(info);
        if (!is_for_thread) caught_for_process_ |= bit;
    }
    attention_ = true;
}

}  // namespace transom::os
