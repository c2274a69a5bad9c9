// How a guest's tracer and its tracee talk to each other.
//
// The tracer really traces the tracee's translator, so the kernel checks permissions, reports to wait, and cleans up
// when either dies. But the kernel stops a translator at any instruction, where the guest has no registers to show.
// So the tracer's translator hides each such stop, and lets the tracee go on with a *notice* of its cause. Once the
// tracee is between two guest instructions, it fills in a TraceRecord and makes a stop of its own, by sending itself
// the record's address. Only those stops are shown to the guest's tracer, whose requests read and change the record.
//
// Messages are fault signals, since a translator always catches those, with codes that nobody else uses.
#pragma once

#include <sys/ptrace.h>

#include "linux/abi/signal_types.h"
#include "linux/task/sandbox/sandbox.h"
#include "linux/task/tracing/debug_registers.h"
#include "support/bits.h"
#include "support/system/pages.h"

namespace transom::os {

// They differ, or one could be dropped while the other is pending.
constexpr int stop_signal = SIGBUS, notice_signal = SIGFPE;

namespace trace_code {
constexpr int first = -0x7472'6100;
constexpr int stop = first;          // Holds a StopMessage.
constexpr int notice = first + 1;    // Holds a Notice.
constexpr int reply = first + 2;     // Holds a Reply.
constexpr int approved = first + 3;  // On any signal: the tracer has seen it, and the kernel is to act on it.
constexpr int wrapped = first + 3;   // Plus the number of a signal that the host would not have caught.
constexpr int greeting = first - 1;  // To a tracer, from a child that has asked to be traced. Holds its id.
}  // namespace trace_code

inline bool is_trace_message(const siginfo_t& info) {
    return info.si_code >= trace_code::first && info.si_code <= trace_code::wrapped + signal_count;
}

struct StopMessage {
    u64 record;
    int status;  // What wait gives above the lowest byte: a signal, and perhaps an event above that.
};

struct Notice {
    u32 options = 0;  // Of a new tracer, as is the next.
    bool is_seized = false;
    bool has_new_tracer = false;
    bool has_stop_signal = false;  // SIGSTOP has arrived, from this sender.
    u8 group_stop = 0;             // The signal that has stopped the process, or SIGTRAP for an interruption.
    int code = 0;
    int sender = 0;
    u32 user = 0;
};

template <typename Content>
siginfo_t make_message(int signal, int code, const Content& content) {
    static_assert(sizeof content <= 32, "the kernel keeps no more");
    siginfo_t info{};
    info.si_signo = signal;
    info.si_code = code;
    write_unaligned(reinterpret_cast<u8*>(&info) + offsetof(siginfo_t, si_pid), content);
    return info;
}

template <typename Content>
Content content_of(const siginfo_t& info) {
    return read_unaligned<Content>(reinterpret_cast<const u8*>(&info) + offsetof(siginfo_t, si_pid));
}

inline siginfo_t wrap_signal(siginfo_t info) {
    info.si_errno = info.si_code;
    info.si_code = trace_code::wrapped + info.si_signo;
    info.si_signo = notice_signal;
    return info;
}

inline siginfo_t unwrap_signal(siginfo_t info) {
    info.si_signo = info.si_code - trace_code::wrapped;
    info.si_code = info.si_errno;
    info.si_errno = 0;
    return info;
}

// How far a tracee runs before it stops of its own accord.
struct Pace {
    bool steps = false;
    bool stops_at_calls = false;
    bool skips_calls = false;  // PTRACE_SYSEMU.
};

// What a child and a new program inherit.
struct TraceSettings {
    u32 options = 0;
    bool is_seized = false;
    Pace pace;
};

struct TraceRecord {
    enum class Stop : u8 { Signal, Group, Event, CallEntry, CallExit };
    enum class Answer : u8 { None, Seen, Resumed, Detached };  // One of the first two stays if the tracer dies.
    static constexpr i64 no_call = -1;

    u64 state = 0;    // Its address.
    u16 machine = 0;  // The guest's ELF number.
    Stop stop = Stop::Signal;
    u64 message = 0;

    // The tracer may change the rest.
    Answer answer = Answer::None;
    int signal = 0;  // To go on with.
    TraceSettings settings;
    siginfo_t info{};
    i64 call_number = no_call;
    SignalSet mask = 0;
    CallDispatch dispatch;
    DebugRegisters debug_registers;
    AddressRange written{};  // Encloses what the tracer has poked, in case it has no /proc to say so through.
};

// In place of changes to the record, where the tracee is not dumpable and so has closed its memory.
struct Reply {
    TraceRecord::Answer answer;
    int signal;
    Pace pace;
};

}  // namespace transom::os
