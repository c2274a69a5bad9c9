#include "linux/calls/tracing/call_description.h"

#include "linux/abi/guest_access.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

struct Description {
    enum Kind : u8 { None, Entry, Exit, Seccomp };

    Kind kind = None;
    std::array<u8, 3> reserved{};
    u32 architecture = 0;
    u64 pc = 0;
    u64 stack_pointer = 0;
    i64 number_or_result = 0;
    Arguments arguments{};  // At an exit, the first byte says whether the result is an error.
    u32 filter_data = 0;
    u32 padding = 0;

    size_t size() const {
        return std::array{offsetof(Description, number_or_result), offsetof(Description, filter_data),
                          offsetof(Description, arguments) + 1, offsetof(Description, padding)}[kind];
    }
};

// Linux tells by the status, so a tracer without PTRACE_O_TRACESYSGOOD learns nothing.
Description::Kind kind_of(const StoppedGuest& guest) {
    if (guest.status >> 8 == PTRACE_EVENT_SECCOMP) return Description::Seccomp;
    if (guest.status != (SIGTRAP | 0x80)) return Description::None;
    return guest.record.stop == TraceRecord::Stop::CallEntry ? Description::Entry : Description::Exit;
}

}  // namespace

i64 describe_call(StoppedGuest& guest, u64 address, u64 size) {
    const CallRegisters registers = guest.abi.call_registers(guest.state());
    Description call{.kind = kind_of(guest),
                     .architecture = registers.kernel.audit_architecture(),
                     .pc = guest.abi.pc(guest.state()),
                     .stack_pointer = guest.abi.stack_pointer(guest.state())};
    if (call.kind == Description::None) {
        // Outside a call, the latest one says nothing about the program.
        if (guest.record.call_number == TraceRecord::no_call)
            call.architecture = guest.abi.traits.kernel.audit_architecture();
    } else if (call.kind == Description::Exit) {
        call.number_or_result = registers.signed_result();
        call.arguments[0] = is_error(call.number_or_result);
    } else {
        call.number_or_result =
            registers.latches_number ? guest.record.call_number : static_cast<i64>(*registers.number);
        call.arguments = registers.argument_values();
        call.filter_data = guest.record.message;
    }
    return copy_to_guest(address, &call, std::min<u64>(size, call.size())) ? -EFAULT : static_cast<i64>(call.size());
}

i64 change_call(StoppedGuest& guest, u64 address, u64 size) {
    if (size < sizeof(Description)) return -EINVAL;
    const std::optional<Description> call = read_guest<Description>(address);
    if (!call) return -EFAULT;
    if (call->reserved != std::array<u8, 3>{} || call->kind != kind_of(guest) || call->kind == Description::None)
        return -EINVAL;
    if (call->kind == Description::Exit) {
        guest.abi.finish_call(guest.state(), call->number_or_result);
        return 0;
    }
    if (!fits_signed(call->number_or_result, 32)) return -ERANGE;
    const CallRegisters registers = guest.abi.call_registers(guest.state());
    guest.record.call_number = call->number_or_result;
    if (!registers.latches_number) *registers.number = call->number_or_result;
    if (call->number_or_result == TraceRecord::no_call) return 0;
    for (size_t i = 0; i < call->arguments.size(); ++i) *registers.arguments[i] = call->arguments[i];
    return 0;
}

}  // namespace transom::os
