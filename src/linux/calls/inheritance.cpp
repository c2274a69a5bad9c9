#include "linux/calls/inheritance.h"

#include <cstring>

#include "linux/calls/supervised_call.h"
#include "linux/task/process.h"
#include "support/check.h"
#include "support/hex.h"

namespace transom::os {
namespace {

// Each option has one of these letters, and then bytes in hexadecimal. One filter always fits in an argument.
enum Part : char { PlainFilter = 'f', ListeningFilter = 'l', Denial = 'd', Tracing = 't' };

struct TracedExec {
    TraceSettings settings;
    SignalSet mask;  // The host blocks everything, until the new translator can take notices.
    i32 former_id;
    CallId call;
};

template <typename T>
std::string option_for(Part part, std::span<const T> items) {
    return std::string("--resume-inherited=") + char{part} +
           to_hex({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

template <typename T>
std::vector<T> items_in(std::string_view digits) {
    const std::string bytes = from_hex(digits).value_or("");
    if (bytes.empty() || bytes.size() % sizeof(T) != 0) internal_error("--resume-inherited has a damaged value");
    std::vector<T> items(bytes.size() / sizeof(T));
    std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
}

bool inherits_denial(const Task& task) { return task.process.write_execute_denial == mdwe::refuses_new_code; }

void finish_traced_exec(Task& task, const TracedExec& exec) {
    Tracee& tracee = task.tracee;
    tracee.begin(exec.settings);
    task.signals.set_mask(exec.mask);
    // The call is in the new program's terms, which differ if that has another architecture.
    tracee.call_number() = task.abi.traits.kernel.number_of(exec.call);
    tracee.report_event(PTRACE_EVENT_EXEC, exec.former_id);
    if (tracee.pace().stops_at_calls) tracee.report_call(TraceRecord::Stop::CallExit);
    // The kernel itself sends the SIGTRAP of a tracer that wants no event.
    const bool has_trap_coming = !tracee.wants_event(PTRACE_EVENT_EXEC) && !exec.settings.is_seized;
    if (tracee.pace().steps && !has_trap_coming) raise_debug_trap(task, TRAP_BRKPT);
}

}  // namespace

bool must_stay_translated(const Task& task) { return task.sandbox.has_seccomp() || inherits_denial(task); }

std::vector<std::string> describe_inheritance(Task& task) {
    std::vector<std::string> options;
    for (const Filter* filter : task.sandbox.filters.filters())
        options.push_back(
            option_for<sock_filter>(filter->has_listener ? ListeningFilter : PlainFilter, filter->program));
    if (inherits_denial(task)) options.push_back(option_for<u8>(Denial, {}));
    if (task.tracee.is_traced()) {
        const CallId id = task.abi.call_registers(task.state()).kernel.call_with(task.tracee.call_number());
        const TracedExec exec{task.tracee.settings(), task.signals.mask(), task.id, id};
        options.push_back(option_for<TracedExec>(Tracing, {&exec, 1}));
    }
    return options;
}

void take_inheritance(Task& task) {
    for (const std::string_view text : task.process.settings.inheritance) {
        const char part = text.empty() ? '\0' : text[0];
        if (part == Denial) task.process.write_execute_denial = mdwe::refuses_new_code;
        if (part == Tracing) finish_traced_exec(task, items_in<TracedExec>(text.substr(1))[0]);
        if (part != PlainFilter && part != ListeningFilter) continue;
        Filter filter{items_in<sock_filter>(text.substr(1)), part == ListeningFilter};
        if (!filter.is_valid()) internal_error("--resume-inherited has a damaged filter");
        task.sandbox.filters.add(std::move(filter));
    }
}

}  // namespace transom::os
