// Walks over messages that are in the host's layout.
#pragma once

#include <sys/socket.h>

#include <algorithm>
#include <climits>

#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"

namespace transom::os {

// A cmsghdr, without the flexible array.
struct ControlHeader {
    u64 length;
    int level;
    int type;
};

// Takes the address of a msghdr, and shows `visit` the address and the header of each.
template <typename Visitor>
void for_each_control_message(u64 address, Visitor visit) {
    const msghdr message = read_guest<msghdr>(address).value_or(msghdr{});
    const auto start = reinterpret_cast<u64>(message.msg_control);
    for (u64 offset = 0; offset + sizeof(ControlHeader) <= message.msg_controllen;) {
        const std::optional<ControlHeader> part = read_guest<ControlHeader>(start + offset);
        if (!part || part->length < sizeof(ControlHeader) || part->length > message.msg_controllen - offset) return;
        visit(start + offset, *part);
        offset += CMSG_ALIGN(part->length);
    }
}

// Carries out sendmmsg with `send`, which takes the address of one message.
template <typename Sender>
i64 send_one_by_one(const Call& call, Sender send) {
    const u32 count = std::min<u32>(call[2], IOV_MAX);
    for (u32 sent = 0; sent < count; ++sent) {
        const u64 message = call[1] + sent * sizeof(mmsghdr);
        i64 result = send(message);
        if (result >= 0) result = write_guest<u32>(message + offsetof(mmsghdr, msg_len), result);
        if (result < 0) return sent > 0 ? sent : result;
    }
    return count;
}

}  // namespace transom::os
