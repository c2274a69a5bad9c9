// userfaultfd. The host's kernel does the work, and the address space is told which pages may keep a reader waiting.
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>

#include "linux/abi/guest_access.h"
#include "linux/calls/sandbox/listener.h"
#include "linux/calls/syscall.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// Came with Linux 6.8.
struct PageMove {
    u64 to, from, size, mode, moved;
};
constexpr u32 move_pages = _IOWR(UFFDIO, 0x05, PageMove);

// A fork holds all of the translator's locks, and with this feature would wait for a handler that needs them. Linux
// gives the same answer to a process without privileges.
i64 agree_on_features(const Call& call) {
    const std::optional<uffdio_api> wanted = read_guest<uffdio_api>(call[2]);
    return wanted && wanted->api == UFFD_API && (wanted->features & UFFD_FEATURE_EVENT_FORK) ? -EPERM : forward(call);
}

i64 register_range(const Call& call, memory::AddressSpace& memory) {
    const std::optional<uffdio_range> range = read_guest<uffdio_range>(call[2]);
    const bool is_aligned = range && (range->start | range->len) % memory::guest_page_size == 0;
    if (!is_aligned || range->start >= memory::address_limit) return forward(call);
    // This comes first, as a task may want code from there at any moment. If the call fails, it only slows that code.
    memory.set_fault_handler(range->start, range->len, true);
    return forward(call);
}

i64 unregister_range(const Call& call, memory::AddressSpace& memory) {
    const std::optional<uffdio_range> range = read_guest<uffdio_range>(call[2]);
    const i64 result = forward(call);
    if (result == 0 && range) memory.set_fault_handler(range->start, range->len, false);
    return result;
}

// The pages leave without a mapping call, and may have held code.
i64 move_range(const Call& call, memory::AddressSpace& memory) {
    const std::optional<PageMove> move = read_guest<PageMove>(call[2]);
    if (move && memory.mapping_at(move->from).executable()) memory.set_fault_handler(move->from, move->size, true);
    return forward(call);
}

}  // namespace

// The guest's pages could not be missing one by one from a larger host page.
i64 sys_userfaultfd(const Call& call) { return call.task.process.memory.large_pages() ? refuse(call) : forward(call); }

i64 sys_ioctl(const Call& call) {
    memory::AddressSpace& memory = call.task.process.memory;
    switch (static_cast<u32>(call[1])) {
        case UFFDIO_API: return agree_on_features(call);
        case UFFDIO_REGISTER: return register_range(call, memory);
        case UFFDIO_UNREGISTER: return unregister_range(call, memory);
        case move_pages: return move_range(call, memory);
        case _IO(UFFDIO, 0): return memory.large_pages() ? -ENOTTY : forward(call);  // /dev/userfaultfd makes one.
        case SECCOMP_IOCTL_NOTIF_RECV: return receive_notification(call);
        case SECCOMP_IOCTL_NOTIF_SEND: return send_response(call);
        default: return forward(call);
    }
}

}  // namespace transom::os
