#include "linux/calls/sandbox/screening.h"

#include <algorithm>

#include "linux/abi/guest_access.h"
#include "linux/calls/sandbox/listener.h"
#include "linux/calls/task_loop.h"
#include "linux/signals/signal_delivery.h"
#include "linux/task/process.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using Kind = Screening::Kind;

constexpr int by_seccomp = 1, by_dispatch = 2;  // The codes of SIGSYS.
constexpr u16 greatest_error = 4095;

int error_for_host(const KernelAbi& caller, u16 error) {
    return static_cast<int>(convert_constants(ArgumentKind::Error, error, caller, host::kernel));
}

siginfo_t describe_refusal(Task& task, int code, i64 number, u16 data = 0) {
    const KernelAbi& caller = task.abi.call_registers(task.state()).kernel;
    siginfo_t info{};
    info.si_signo = SIGSYS;
    info.si_code = code;
    info.si_errno = error_for_host(caller, data);
    info.si_call_addr = reinterpret_cast<void*>(task.abi.pc(task.state()));
    info.si_syscall = static_cast<int>(number);
    info.si_arch = caller.audit_architecture();
    return info;
}

// The last thread takes its process with it.
[[noreturn]] void kill_thread(Task& task, const siginfo_t& info) {
    if (is_alone(task)) die(task, info);
    while (!task.signals.try_set_host_mask(~fault_signals)) deliver_signals(task);
    leave_task(task, CallId::exit, 0);
}

void hold_to_strict_mode(Task& task, const KernelAbi& caller, i64 number) {
    constexpr std::array allowed{CallId::read, CallId::write, CallId::exit};
    const CallId id = caller.call_with(number);
    const CallId return_from_handler = caller.is_narrow() ? CallId::sigreturn : CallId::rt_sigreturn;
    if (id != return_from_handler && std::ranges::count(allowed, id) == 0)
        kill_thread(task, make_message(SIGKILL, SI_KERNEL, 0));
}

}  // namespace

bool is_dispatched_to_guest(Task& task) {
    enum Selector : u8 { Allow, Block };
    const CallDispatch& dispatch = task.sandbox.dispatch;
    if (dispatch.mode == CallDispatch::Off) return false;
    if (task.abi.pc(task.state()) - dispatch.start < dispatch.size || is_return_through_vdso(task)) return false;
    const std::optional<u8> selector = dispatch.selector != 0 ? read_guest<u8>(dispatch.selector) : u8{Block};
    if (selector == Allow) return false;
    if (selector != Block) die(task, make_message(selector ? SIGSYS : SIGSEGV, SI_KERNEL, 0));
    force_signal(task,
                 describe_refusal(task, by_dispatch, static_cast<i32>(*task.abi.call_registers(task.state()).number)));
    return true;
}

Screening screen_call(Task& task, i64 number) {
    const CallRegisters registers = task.abi.call_registers(task.state());
    if (task.sandbox.is_strict) hold_to_strict_mode(task, registers.kernel, number);
    seccomp_data call{static_cast<int>(number), registers.kernel.audit_architecture(), task.abi.pc(task.state())};
    std::ranges::copy(registers.argument_values(), call.args);
    const FilterChain::Verdict verdict = task.sandbox.filters.judge(call);
    switch (verdict.action) {
        case SECCOMP_RET_ALLOW:
        case SECCOMP_RET_LOG: return {Kind::Allowed};
        case SECCOMP_RET_TRACE: return {Kind::ForTracer, verdict.data};
        case SECCOMP_RET_ERRNO:
            return {Kind::Answered, -error_for_host(registers.kernel, std::min(verdict.data, greatest_error))};
        case SECCOMP_RET_USER_NOTIF: {
            const std::optional<i64> result = verdict.has_listener ? ask_supervisor(task, call) : -ENOSYS;
            return result ? Screening{Kind::Answered, *result} : Screening{Kind::Allowed};
        }
        case SECCOMP_RET_TRAP:
            if (registers.number == registers.result) *registers.number = number;
            force_signal(task, describe_refusal(task, by_seccomp, number, verdict.data));
            return {Kind::Signalled};
        case SECCOMP_RET_KILL_THREAD: kill_thread(task, describe_refusal(task, by_seccomp, number, verdict.data));
        default: die(task, describe_refusal(task, by_seccomp, number, verdict.data));
    }
}

}  // namespace transom::os
