// ptrace, in the tracer. linux/task/tracing/protocol.h has the mechanism.
#include <algorithm>

#include "linux/abi/commands.h"
#include "linux/abi/conversion.h"
#include "linux/abi/guest_access.h"
#include "linux/calls/other_process_calls.h"
#include "linux/calls/syscall.h"
#include "linux/calls/tracing/call_description.h"
#include "linux/task/task.h"
#include "linux/task/tracing/host_stops.h"
#include "support/one_of.h"

namespace transom::os {
namespace {

using Answer = TraceRecord::Answer;

// The tracee reports these itself. The kernel would also report the translator's own children.
constexpr u64 guests_options =
    PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEVFORKDONE | PTRACE_O_TRACESECCOMP;

i64 attach(const Call& call) {
    const int tracee = call.integer(1);
    if (const i64 error = host_ptrace(PTRACE_ATTACH, tracee)) return error;
    await_guest_stop(tracee, {.has_new_tracer = true});
    return 0;
}

i64 seize(const Call& call) {
    const int tracee = call.integer(1);
    if (!is_translated(tracee)) return forward(call);
    if (const i64 error = host_ptrace(PTRACE_SEIZE, tracee, call[2], call[3] & ~guests_options)) return error;
    announce_seizure(tracee, call[3]);
    return 0;
}

i64 interrupt(const Call& call) {
    const int tracee = call.integer(1);
    const i64 error = host_ptrace(PTRACE_INTERRUPT, tracee);
    if (!error) await_guest_stop(tracee);
    return error;
}

i64 peek(const Call& call) {
    u64 word = 0;
    if (!read_tracee(call.integer(1), call[2], &word, call.caller.word_size)) return -EIO;
    return write_guest(call[3], word);
}

i64 poke(const Call& call, TraceRecord* record) {
    const u64 start = call[2], end = start + call.caller.word_size;
    if (!write_tracee(call.integer(1), start, &call.arguments[3], end - start)) return -EIO;
    announce_write("/proc/" + std::to_string(call.integer(1)) + '/', start, end - start);
    if (!record) return 0;
    AddressRange& written = record->written;
    written = {written.end == 0 ? start : std::min(written.start, start), std::max(written.end, end)};
    return 0;
}

// The signals that the tracee has not yet taken are in the kernel's queues.
i64 peek_signals(const Call& call) {
    struct Range {
        u64 first;
        u32 flags;
        i32 count;
    };
    const std::optional<Range> wanted = read_guest<Range>(call[2]);
    if (!wanted) return -EFAULT;
    i32 done = 0;
    do {
        const Range one{wanted->first + done, wanted->flags, std::min(wanted->count, 1)};
        siginfo_t info{}, shown{};
        i64 found = host_ptrace(PTRACE_PEEKSIGINFO, call.integer(1), &one, &info);
        convert(Structure::Siginfo, host::kernel, reinterpret_cast<u8*>(&info), call.caller,
                reinterpret_cast<u8*>(&shown));
        if (found == 1 && write_guest(call[3] + done * sizeof shown, shown)) found = -EFAULT;
        if (found != 1) return done > 0 ? done : found;
    } while (++done < wanted->count);
    return done;
}

// Empty for a request that leaves the tracee stopped.
std::optional<Reply> reply_for(const Call& call) {
    const auto resume = [&](Pace pace) { return Reply{Answer::Resumed, call.integer(3), pace}; };
    switch (call[0]) {
        case PTRACE_CONT: return resume({});
        case PTRACE_SYSCALL: return resume({.stops_at_calls = true});
        case PTRACE_SINGLESTEP: return resume({.steps = true});
        case Emulate: return resume({.skips_calls = true});
        case EmulateStep: return resume({.steps = true, .skips_calls = true});
        case PTRACE_DETACH: return Reply{Answer::Detached, call.integer(3), {}};
        default: return std::nullopt;
    }
}

i64 resume(int tracee, const StopMessage& stop, std::optional<StoppedGuest>& guest, const Reply& reply) {
    const u64 request = reply.answer == Answer::Detached ? PTRACE_DETACH : PTRACE_CONT;
    // The kernel would report this exit again.
    if (stop.status >> 8 == PTRACE_EVENT_EXIT)
        host_ptrace(PTRACE_SETOPTIONS, tracee, 0, guest ? guest->record.settings.options & PTRACE_O_EXITKILL : 0);
    if (!guest) {
        const siginfo_t message = make_message(stop_signal, trace_code::reply, reply);
        host_ptrace(PTRACE_SETSIGINFO, tracee, 0, &message);
        return host_ptrace(request, tracee, 0, stop_signal);
    }
    guest->record.answer = reply.answer;
    guest->record.signal = reply.signal;
    guest->record.settings.pace = reply.pace;
    return guest->write_back() ? host_ptrace(request, tracee) : -ESRCH;
}

i64 listen(StoppedGuest& guest) {
    if (guest.status >> 8 != PTRACE_EVENT_STOP) return -EIO;
    guest.record.answer = Answer::Resumed;
    return guest.write_back() ? listen_to(guest.id) : -ESRCH;
}

i64 set_options(const Call& call, StoppedGuest& guest) {
    if (const i64 error = host_ptrace(PTRACE_SETOPTIONS, guest.id, 0, call[3] & ~guests_options)) return error;
    guest.record.settings.options = call[3];
    return 0;
}

i64 transfer_registers(const Call& call, StoppedGuest& guest) {
    const size_t width = call.caller.word_size;
    u64 address = 0, size = 0;
    if (copy_from_guest(&address, call[3], width) || copy_from_guest(&size, call[3] + width, width)) return -EFAULT;
    const bool writes = call[0] == PTRACE_SETREGSET;
    const std::optional<i64> own = guest.abi.transfer_own_set(guest, call[2], address, size, writes);
    const i64 error = own ? *own : guest.transfer_set(guest.abi, call[2], address, size, writes);
    return error ? error : copy_to_guest(call[3] + width, &size, width);
}

i64 transfer_signal(const Call& call, StoppedGuest& guest) {
    const bool has_none = guest.record.stop == TraceRecord::Stop::Group && guest.status >> 8 == 0;
    if (has_none) return -EINVAL;
    siginfo_t& info = guest.record.info;
    return call[0] == PTRACE_GETSIGINFO ? write_guest(call[3], info) : copy_from_guest(&info, call[3], sizeof info);
}

i64 transfer_mask(const Call& call, SignalSet& mask) {
    if (call[2] != sizeof mask) return -EINVAL;
    if (call[0] == PTRACE_GETSIGMASK) return write_guest(call[3], convert_signal_set(mask, host::kernel, call.caller));
    const std::optional<SignalSet> wanted = read_guest<SignalSet>(call[3]);
    if (wanted) mask = convert_signal_set(*wanted, call.caller, host::kernel) & ~unblockable_signals;
    return wanted ? 0 : -EFAULT;
}

i64 transfer_dispatch(const Call& call, CallDispatch& dispatch) {
    if (call[2] != sizeof dispatch) return -EINVAL;
    if (call[0] == GetDispatch) return write_guest(call[3], dispatch);
    const std::optional<CallDispatch> wanted = read_guest<CallDispatch>(call[3]);
    if (!wanted) return -EFAULT;
    return dispatch.configure(*wanted) ? 0 : -EINVAL;
}

i64 inspect(const Call& call, StoppedGuest& guest) {
    switch (call[0]) {
        case PTRACE_PEEKTEXT:
        case PTRACE_PEEKDATA: return peek(call);
        case PTRACE_POKETEXT:
        case PTRACE_POKEDATA: return poke(call, &guest.record);
        case PTRACE_SETOPTIONS: return set_options(call, guest);
        case PTRACE_GETEVENTMSG: return write_guest(call[3], guest.record.message);
        case PTRACE_GETSIGINFO:
        case PTRACE_SETSIGINFO: return transfer_signal(call, guest);
        case PTRACE_GETREGSET:
        case PTRACE_SETREGSET: return transfer_registers(call, guest);
        case PTRACE_PEEKSIGINFO: return peek_signals(call);
        case PTRACE_GETSIGMASK:
        case PTRACE_SETSIGMASK: return transfer_mask(call, guest.record.mask);
        case GetCallDescription: return describe_call(guest, call[3], call[2]);
        case SetCallDescription: return change_call(guest, call[3], call[2]);
        case GetDispatch:
        case SetDispatch: return transfer_dispatch(call, guest.record.dispatch);
        case GetFilterFlags:
        case GetRseq: return forward(call);
        default: return call.task.abi.own_trace_request(call, guest);
    }
}

// For a program of the host's own, and for a translated one that has been killed and so has made no stop itself.
i64 ask_host(const Call& call) {
    const int tracee = call.integer(1);
    const bool is_native = !is_translated(tracee);
    const std::optional<Reply> reply = reply_for(call);
    if (reply && !is_native && reply->answer == Answer::Resumed) return host_ptrace(PTRACE_CONT, tracee, 0, call[3]);
    if (reply) return forward(call);
    switch (call[0]) {
        case PTRACE_PEEKTEXT:
        case PTRACE_PEEKDATA: return peek(call);
        case PTRACE_POKETEXT:
        case PTRACE_POKEDATA: return poke(call, nullptr);
        case PTRACE_SETOPTIONS: return host_ptrace(call[0], tracee, 0, call[3] & ~(is_native ? 0 : guests_options));
        case PTRACE_GETEVENTMSG:
        case PTRACE_GETSIGINFO:
        case PTRACE_SETSIGINFO:
        case PTRACE_LISTEN: return forward(call);
        case GetCallDescription: return is_native ? forward(call) : -ESRCH;
        default: break;
    }
    if (!is_native) return -ESRCH;
    return call.caller.elf_machine == host::kernel.elf_machine ? forward(call) : -EIO;
}

i64 ask_guest(const Call& call, const StopMessage& stop) {
    const int tracee = call.integer(1);
    std::optional<StoppedGuest> guest = StoppedGuest::read(tracee, stop, call.task.abi);
    if (const std::optional<Reply> reply = reply_for(call))
        return call[3] > signal_count ? -EIO : resume(tracee, stop, guest, *reply);
    if (!guest) return -ESRCH;
    if (call[0] == PTRACE_LISTEN) return listen(*guest);
    const i64 result = inspect(call, *guest);
    return guest->write_back() ? result : -ESRCH;
}

i64 ask_stopped(const Call& call) {
    const int tracee = call.integer(1);
    std::optional<StopMessage> stop = find_guest_stop(tracee);
    // The guest's tracer may know that a stop is due, and not have waited for it.
    if (!stop && hide_stop(tracee)) {
        await_guest_stop(tracee);
        stop = find_guest_stop(tracee);
    }
    if (stop) return ask_guest(call, *stop);
    return is_in_host_stop(tracee) ? ask_host(call) : -ESRCH;
}

i64 ask_to_be_traced(Task& task) {
    if (const i64 error = host_ptrace(PTRACE_TRACEME, 0)) return error;
    task.tracee.begin({});
    greet_tracer();
    return 0;
}

i64 make_request(const Call& call) {
    switch (call[0]) {
        case PTRACE_ATTACH: return attach(call);
        case PTRACE_SEIZE: return seize(call);
        case PTRACE_INTERRUPT: return interrupt(call);
        case PTRACE_KILL: return forward(call);
        default: return ask_stopped(call);
    }
}

}  // namespace

i64 sys_ptrace(const Call& call) {
    if (call[0] == PTRACE_TRACEME) return ask_to_be_traced(call.task);
    Tracer& tracer = call.task.tracer;
    tracer.begin();
    const i64 result = make_request(call);
    if (result != 0) return result;
    const bool attaches_or_listens = is_one_of(call.integer(0), PTRACE_ATTACH, PTRACE_SEIZE, PTRACE_LISTEN);
    if (call[0] == PTRACE_DETACH) {
        tracer.forget(call.integer(1));
    } else if (attaches_or_listens || reply_for(call)) {
        tracer.expect_stop(call.integer(1));
    }
    return 0;
}

}  // namespace transom::os
