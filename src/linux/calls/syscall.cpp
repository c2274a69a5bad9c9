#include "linux/calls/syscall.h"

#include "linux/calls/hidden_descriptor_calls.h"
#include "linux/calls/inner_constants.h"
#include "linux/calls/kernel_access.h"
#include "linux/calls/marshaller.h"
#include "linux/calls/narrow/narrow_calls.h"
#include "linux/calls/sealing_calls.h"
#include "linux/calls/untagged_call.h"
#include "linux/files/hidden_descriptors.h"
#include "linux/report/strace.h"
#include "linux/signals/sent_faults.h"
#include "linux/signals/tracer_waits.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "memory/large_pages.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr unsigned most_attempts = 100;

i64 dispatch(const Call& call) {
    switch (call.id) {
#define SYSCALL(name, handler, ...) \
    case CallId::name: return handler(call);
#include "linux/abi/call_table.inc"
#undef SYSCALL
        case CallId::unknown: break;
    }
    return refuse(call);
}

// Pages with translated code may be write-protected behind the guest's back, and the kernel would refuse them.
void prepare_outputs(memory::AddressSpace& memory, const Request& request) {
    const auto prepare = [&](const Buffer& buffer) { memory.prepare_write(buffer.address, buffer.size); };
    for (size_t i = 0; i < request.arguments.size(); ++i) {
        const Parameter& type = call_info(request.id).parameters[i];
        if (type.kind == ArgumentKind::Varies || is_written(type.direction) || is_written(type.payload))
            for_each_written(request.kernel, buffer_of(request, i), prepare);
    }
}

[[gnu::always_inline]] inline i64 handle(const Call& call) {
    Task& task = call.task;
    if (const auto refusal = task.process.immutable.is_empty() ? std::nullopt : refusal_by_seals(call)) return *refusal;
    i64 result = dispatch(call);
    if (result == -EFAULT && task.process.memory.open_code()) result = dispatch(call);
    // A traced task restarts its calls itself.
    const bool in_vain = result == -EINTR && task.signals.woke_in_vain(task.signals.mask()) && !task.tracee.is_traced();
    return in_vain ? call_postponed : result;
}

[[gnu::always_inline]] inline i64 handle_unseen(const Call& call) {
    return may_have_hidden_descriptors() ? hide_descriptors(call, handle) : handle(call);
}

[[gnu::always_inline]] inline i64 handle_in_host_terms(const Call& call) {
    return has_inner_constants(call) ? convert_inner_constants(call, handle_unseen) : handle_unseen(call);
}

[[gnu::noinline]] i64 convert_and_handle(Task& task, const Request& request) {
    const Marshaller marshaller(request);
    const Call call{task, request.kernel, request.id, marshaller.arguments()};
    return marshaller.finish(marshaller.refusal() ? marshaller.refusal() : handle_in_host_terms(call));
}

i64 untag_and_carry_out(Task& task, const Request& request);

[[gnu::always_inline]] inline i64 marshal(Task& task, const Request& request) {
    if (Marshaller::is_needed(request)) return convert_and_handle(task, request);
    return handle_in_host_terms({task, request.kernel, request.id, request.arguments});
}

[[gnu::always_inline]] inline i64 carry_out(Task& task, const Request& request) {
    if (request.tag_bits != 0) return untag_and_carry_out(task, request);
    if (task.process.memory.has_writable_code()) prepare_outputs(task.process.memory, request);
    return request.kernel.is_narrow() ? carry_out_narrow({task, request, marshal}) : marshal(task, request);
}

[[gnu::noinline]] i64 untag_and_carry_out(Task& task, const Request& request) {
    const UntaggedCall call(task.process.memory, request);
    return carry_out(task, call.request());
}

bool is_in_vdso(Task& task) { return task.process.vdso.contains(task.abi.pc(task.state())); }

[[gnu::always_inline]] inline i64 start_and_carry_out(Task& task, Request& request) {
    if (call_info(request.id).is_for_vdso && !is_in_vdso(task)) request.id = CallId::unknown;
    if (Observer* observer = task.process.settings.observer) observer->call_starting(task, request);
    return task.process.settings.trace_calls ? trace_call(task, request, carry_out) : carry_out(task, request);
}

[[gnu::always_inline]] inline i64 shown_result(const KernelAbi& caller, i64 result) {
    return is_error(result) ? -convert_constants(ArgumentKind::Error, -result, host::kernel, caller) : result;
}

[[gnu::always_inline]] inline i64 enter_host(Task& task, CallId id, u64 number, const Arguments& arguments) {
    if (task.handlers.serves_tracer()) [[unlikely]]
        return call_host_beside_tracees(task, id, number, arguments);
    return call_host(task, id, number, arguments);
}

}  // namespace

i64 Call::to_host(CallId other, const Arguments& others) const {
    const u64 number = host::kernel.number_of(other);
    const memory::LargePages* const pages = task.process.memory.large_pages();
    if (!pages) return enter_host(task, other, number, others);
    // Another task may take a buffer's host page away in mid-call. Then the fault is not the guest's.
    for (unsigned attempt = 1;; ++attempt) {
        const u64 restrictions = pages->restrictions();
        KernelAccess access(task.process.memory);
        const i64 result = enter_host(task, other, number, access.for_call({host::kernel, other, others}));
        if (result != -EFAULT || pages->restrictions() == restrictions || attempt == most_attempts) return result;
    }
}

i64 Call::redirect(CallId other, const Arguments& others) const { return dispatch({task, caller, other, others}); }

void perform_system_call(Task& task) {
    if (task.signals.attention()) return task.abi.postpone_call(task.state());
    Request request = task.abi.read_call(task.state());
    const i64 result = start_and_carry_out(task, request);
    if (result == call_postponed) {
        task.abi.postpone_call(task.state());
    } else if (!returns_from_handler(request.id)) {
        const i64 shown = shown_result(request.kernel, result);
        task.abi.finish_call(task.state(), shown);
        if (Observer* observer = task.process.settings.observer) observer->call_finished(task, request, shown);
    }
}

i64 make_system_call(Task& task, Request request) {
    const i64 result = start_and_carry_out(task, request);
    Observer* const observer = task.process.settings.observer;
    if (observer && result != call_postponed && !returns_from_handler(request.id))
        observer->call_finished(task, request, shown_result(request.kernel, result));
    return result;
}

void finish_system_call(Task& task, i64 result) {
    task.abi.finish_call(task.state(), shown_result(task.abi.call_registers(task.state()).kernel, result));
}

bool is_inside_vdso(Task& task) {
    return is_in_vdso(task) && call_info(task.abi.read_call(task.state()).id).is_for_vdso;
}
bool is_return_through_vdso(Task& task) {
    return is_in_vdso(task) && returns_from_handler(task.abi.read_call(task.state()).id);
}

i64 forward(const Call& call) { return call.to_host(call.arguments); }
i64 ask_abi(const Call& call) { return call.task.abi.own_call(call); }

i64 refuse(const Call& call) {
    Task& task = call.task;
    if (task.process.settings.logs_refusals) log_refusal(task, task.abi.read_call(task.state()));
    return -ENOSYS;
}

}  // namespace transom::os
