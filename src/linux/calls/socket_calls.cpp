#include "linux/calls/socket_calls.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "linux/abi/guest_access.h"
#include "linux/calls/control_messages.h"
#include "linux/calls/syscall.h"
#include "linux/task/process.h"
#include "linux/task/task.h"

namespace transom::os {
namespace {

constexpr u32 path_offset = offsetof(sockaddr_un, sun_path);

bool has_root(const Call& call) { return !call.task.process.paths.root().empty(); }

HostAddress resolve_destination(const Call& call, const std::optional<msghdr>& message) {
    if (!message) return {};
    return resolve_address(call, reinterpret_cast<u64>(message->msg_name), message->msg_namelen, PathUse::Look);
}

i64 forward_address(const Call& call, size_t index, PathUse use) {
    const HostAddress host = resolve_address(call, call[index], call[index + 1], use);
    if (host.size == 0) return host.refusal ? host.refusal : forward(call);
    Arguments arguments = call.arguments;
    arguments[index] = address_of(host.address);
    arguments[index + 1] = host.size;
    return call.to_host(arguments);
}

}  // namespace

HostAddress resolve_address(const Call& call, u64 address, u32 size, PathUse use) {
    sockaddr_un given{};
    if (!has_root(call) || address == 0 || size <= path_offset || size > sizeof given) return {};
    if (copy_from_guest(&given, address, size) || given.sun_family != AF_UNIX) return {};
    const std::string path(given.sun_path, strnlen(given.sun_path, sizeof given.sun_path));
    const LastLink last_link = use == PathUse::Name ? LastLink::Keep : LastLink::Follow;
    const Resolved resolved = call.task.process.paths.resolve(path, last_link, use);
    if (resolved.refusal || resolved.path == path) return {-resolved.refusal};
    if (resolved.path.size() > sizeof given.sun_path) return {-ENAMETOOLONG};
    HostAddress host{.size = static_cast<u32>(path_offset + resolved.path.size()), .address = {.sun_family = AF_UNIX}};
    resolved.path.copy(host.address.sun_path, sizeof host.address.sun_path);
    return host;
}

i64 sys_bind(const Call& call) { return forward_address(call, 1, PathUse::Name); }
i64 sys_connect(const Call& call) { return forward_address(call, 1, PathUse::Look); }
i64 sys_sendto(const Call& call) { return call[4] ? forward_address(call, 4, PathUse::Look) : forward(call); }

i64 sys_sendmsg(const Call& call) {
    if (!has_root(call)) return forward(call);
    std::optional<msghdr> message = read_guest<msghdr>(call[1]);
    HostAddress host = resolve_destination(call, message);
    if (!message || host.size == 0) return host.refusal ? host.refusal : forward(call);
    message->msg_name = &host.address;
    message->msg_namelen = host.size;
    return call.to_host({call[0], address_of(*message), call[2]});
}

// Once a message needs another address, all are sent one by one.
i64 sys_sendmmsg(const Call& call) {
    const u32 count = has_root(call) ? std::min<u32>(call[2], IOV_MAX) : 0;
    const auto message_at = [&](u32 index) { return call[1] + index * sizeof(mmsghdr); };
    u32 plain = 0;
    while (plain < count && resolve_destination(call, read_guest<msghdr>(message_at(plain))).is_guests_own()) ++plain;
    if (plain == count) return forward(call);
    return send_one_by_one(call,
                           [&](u64 message) { return call.redirect(CallId::sendmsg, {call[0], message, call[3]}); });
}

}  // namespace transom::os
