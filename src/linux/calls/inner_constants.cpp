#include "linux/calls/inner_constants.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <vector>

#include "linux/abi/conversion.h"
#include "linux/abi/guest_access.h"
#include "linux/calls/control_messages.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using enum ArgumentKind;
using CarryOut = i64 (*)(const Call&);

i64 carry_out_with(const Call& call, CarryOut carry_out, CallId id, const Arguments& arguments) {
    return carry_out({call.task, call.caller, id, arguments});
}

void show_to_guest(const Call& call, ArgumentKind kind, u64 address) {
    const std::optional<u32> value = read_guest<u32>(address);
    if (value) write_guest<u32>(address, convert_constants(kind, *value, host::kernel, call.caller));
}

i64 poll(const Call& call, CarryOut carry_out) {
    constexpr u32 most_descriptors = 1 << 24;
    if (static_cast<u32>(call[1]) > most_descriptors) return carry_out(call);
    std::vector<pollfd> asked(static_cast<u32>(call[1]));
    if (copy_from_guest(asked.data(), call[0], asked.size() * sizeof(pollfd))) return carry_out(call);
    const auto on_host = [&](const pollfd& entry) {
        return static_cast<short>(convert_constants(PollEvents, entry.events, call.caller, host::kernel));
    };
    if (std::ranges::all_of(asked, [&](const pollfd& entry) { return on_host(entry) == entry.events; })) {
        return carry_out(call);
    }
    std::vector<pollfd> converted = asked;
    for (pollfd& entry : converted) entry.events = on_host(entry);
    const i64 result =
        carry_out_with(call, carry_out, call.id, {to_register(converted.data()), call[1], call[2], call[3], call[4]});
    for (size_t i = 0; result >= 0 && i < asked.size(); ++i) {
        const u16 events = events_in_terms_of(call.caller, converted[i].revents, asked[i].events, host::kernel);
        if (write_guest(call[0] + i * sizeof(pollfd) + offsetof(pollfd, revents), events)) return -EFAULT;
    }
    return result;
}

// The records may be spread over the pieces in any way.
void show_signals(const Call& call, std::span<const iovec> pieces, u64 size) {
    const auto address_of_byte = [&](u64 offset) {
        const iovec* piece = pieces.data();
        while (offset >= piece->iov_len && piece != &pieces.back()) offset -= piece++->iov_len;
        return to_register(piece->iov_base) + offset;
    };
    // Asking what the file is costs more than a look at the number of the first signal.
    const u8 first = read_guest<u8>(address_of_byte(0)).value_or(0);
    if (first == 0 || first > _NSIG || read_guest<u8>(address_of_byte(1)) != 0) return;
    if (path_of_descriptor(call.integer(0)) != "anon_inode:[signalfd]") return;
    for (u64 start = 0; start < size; start += sizeof(signalfd_siginfo)) {
        std::array<u8, sizeof(signalfd_siginfo)> bytes{};
        for (size_t i = 0; i < bytes.size(); ++i) copy_from_guest(&bytes[i], address_of_byte(start + i), 1);
        auto record = std::bit_cast<signalfd_siginfo>(bytes);
        const auto show = [&](ArgumentKind kind, auto& field) {
            field = convert_constants(kind, field, host::kernel, call.caller);
        };
        if (record.ssi_signo == SIGCHLD && record.ssi_code > CLD_EXITED) show(Signal, record.ssi_status);
        record.ssi_band = events_in_terms_of(call.caller, record.ssi_band, ~u32{0}, host::kernel);
        show(Signal, record.ssi_signo);
        show(Error, record.ssi_errno);
        show(SignalCode, record.ssi_code);
        bytes = std::bit_cast<decltype(bytes)>(record);
        for (size_t i = 0; i < bytes.size(); ++i) copy_to_guest(address_of_byte(start + i), &bytes[i], 1);
    }
}

i64 read(const Call& call, CarryOut carry_out) {
    const i64 size = carry_out(call);
    if (size <= 0 || size % sizeof(signalfd_siginfo) != 0) return size;
    std::vector<iovec> pieces{{reinterpret_cast<void*>(call[1]), call[2]}};
    if (call.id != CallId::read) {
        pieces.resize(call.integer(2));
        if (copy_from_guest(pieces.data(), call[1], pieces.size() * sizeof(iovec))) return size;
    }
    show_signals(call, pieces, size);
    return size;
}

i64 send_message(const Call& call, CarryOut carry_out, u64 address, u64 flags) {
    constexpr size_t largest_control = 1 << 20;
    std::optional<msghdr> message = read_guest<msghdr>(address);
    std::vector<u8> control(message && message->msg_controllen <= largest_control ? message->msg_controllen : 0);
    if (message && !control.empty() &&
        !copy_from_guest(control.data(), to_register(message->msg_control), control.size())) {
        message->msg_control = control.data();
        for_each_control_message(address = address_of(*message), [&](u64 start, const ControlHeader& header) {
            const u32 level = convert_constants(SocketLevel, header.level, call.caller, host::kernel);
            write_guest(start + offsetof(ControlHeader, level), level);
        });
    }
    return carry_out_with(call, carry_out, CallId::sendmsg, {call[0], address, flags});
}

// If any has control messages, all are sent one by one.
i64 send_messages(const Call& call, CarryOut carry_out) {
    const u32 count = std::min<u32>(call[2], IOV_MAX);
    const auto message_at = [&](u32 index) { return call[1] + index * sizeof(mmsghdr); };
    u32 plain = 0;
    while (plain < count && read_guest<msghdr>(message_at(plain)).value_or(msghdr{}).msg_controllen == 0) ++plain;
    if (plain == count) return carry_out(call);
    return send_one_by_one(call, [&](u64 message) { return send_message(call, carry_out, message, call[3]); });
}

void show_message(const Call& call, u64 address) {
    for_each_control_message(address, [&](u64 start, const ControlHeader& header) {
        const bool starts_with_error = (header.level == SOL_IP && header.type == IP_RECVERR) ||
                                       (header.level == SOL_IPV6 && header.type == IPV6_RECVERR);
        if (starts_with_error && header.length >= sizeof header + sizeof(u32)) {
            show_to_guest(call, Error, start + sizeof header);
        }
        show_to_guest(call, SocketLevel, start + offsetof(ControlHeader, level));
    });
}

void show_option(const Call& call) {
    if (call.integer(1) != SOL_SOCKET || read_guest<int>(call[4]) != int{sizeof(int)}) return;
    if (call.integer(2) == SO_TYPE) show_to_guest(call, SocketType, call[3]);
    if (call.integer(2) == SO_ERROR) show_to_guest(call, Error, call[3]);
}

}  // namespace

i64 convert_inner_constants(const Call& call, CarryOut carry_out) {
    switch (call.id) {
        case CallId::poll:
        case CallId::ppoll: return poll(call, carry_out);
        case CallId::read:
        case CallId::readv:
        case CallId::preadv2: return read(call, carry_out);
        case CallId::sendmsg: return send_message(call, carry_out, call[1], call[2]);
        case CallId::sendmmsg: return send_messages(call, carry_out);
        default: break;
    }
    const i64 result = carry_out(call);
    if (result < 0) return result;
    if (call.id == CallId::getsockopt) show_option(call);
    if (call.id == CallId::recvmsg) show_message(call, call[1]);
    for (i64 i = 0; call.id == CallId::recvmmsg && i < result; ++i) show_message(call, call[1] + i * sizeof(mmsghdr));
    return result;
}

}  // namespace transom::os
