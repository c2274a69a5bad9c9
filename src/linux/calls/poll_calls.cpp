// The system calls that wait for descriptors, each under a signal mask of its own.
#include <sys/epoll.h>

#include <algorithm>
#include <climits>

#include "linux/abi/guest_access.h"
#include "linux/abi/layouts.h"
#include "linux/calls/signal_calls.h"
#include "linux/task/task.h"

namespace transom::os {
namespace {

using EpollEvent = std::array<u8, epoll_event_size(Dialect::Generic)>;

// A call may always report fewer events than are ready; the kernel hands out the rest first next time.
constexpr size_t events_at_once = 1024;

}  // namespace

i64 sys_ppoll(const Call& call) { return wait_under_mask(call, call.arguments, call[3]); }

// The last argument points to the mask's address and size.
i64 sys_pselect6(const Call& call) {
    return wait_under_mask(call, call.arguments, call[5] ? read_guest<u64>(call[5]).value_or(0) : 0);
}

i64 sys_epoll_ctl(const Call& call) {
    const Dialect dialect = call.task.abi.traits.dialect;
    if (dialect == host::dialect || call.integer(1) == EPOLL_CTL_DEL) return forward(call);
    EpollEvent given, converted;
    if (const i64 error = copy_from_guest(given.data(), call[3], epoll_event_size(dialect))) return error;
    convert_epoll_event(dialect, given.data(), host::dialect, converted.data());
    return call.to_host({call[0], call[1], call[2], address_of(converted)});
}

i64 sys_epoll_pwait(const Call& call) {
    const Dialect dialect = call.task.abi.traits.dialect;
    if (dialect == host::dialect) return wait_under_mask(call, call.arguments, call[4]);
    const size_t size = epoll_event_size(dialect);
    if (call.integer(2) <= 0 || static_cast<size_t>(call.integer(2)) > INT_MAX / size) return -EINVAL;

    std::array<u8, events_at_once * sizeof(EpollEvent)> events;
    Arguments arguments = call.arguments;
    arguments[1] = address_of(events);
    arguments[2] = std::min<size_t>(call.integer(2), events_at_once);
    const i64 count = wait_under_mask(call, arguments, call[4]);
    for (i64 i = 0; i < count; ++i) {
        EpollEvent converted;
        convert_epoll_event(host::dialect, &events[i * epoll_event_size(host::dialect)], dialect, converted.data());
        if (copy_to_guest(call[1] + i * size, converted.data(), size)) return i > 0 ? i : -EFAULT;
    }
    return count;
}

}  // namespace transom::os
