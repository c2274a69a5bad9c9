// Converts the constants that the marshaller cannot find from a call's types: in control messages, in the values of
// socket options, in poll's events and in what is read from a signalfd.
#pragma once

#include "linux/calls/syscall.h"

namespace transom::os {

// Guests have the generic values of them all, and so have most hosts.
inline bool has_inner_constants(const Call& call) {
    using enum ArgumentKind;
    return (host::kernel.own_kinds & (set_of(Signal) | set_of(SocketLevel) | set_of(PollEvents))) &&
           &call.caller != &host::kernel;
}

i64 convert_inner_constants(const Call& call, i64 (*carry_out)(const Call&));

}  // namespace transom::os
