// The calls that bring in descriptors from other processes. One that can write a file can change the guest's code.
#include <sys/socket.h>

#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// A cmsghdr, without the flexible array.
struct ControlHeader {
    u64 length;
    int level;
    int type;
};

void note_descriptor(const Call& call, int descriptor) {
    const bool is_writable = (system_call(SYS_fcntl, descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    if (is_writable) call.task.process.memory.file_became_writable(descriptor);
}

void note_descriptors_in_message(const Call& call, u64 address) {
    const msghdr message = read_guest<msghdr>(address).value_or(msghdr{});
    const auto start = reinterpret_cast<u64>(message.msg_control);
    for (u64 offset = 0; offset + sizeof(ControlHeader) <= message.msg_controllen;) {
        const std::optional<ControlHeader> part = read_guest<ControlHeader>(start + offset);
        if (!part || part->length < sizeof(ControlHeader) || part->length > message.msg_controllen - offset) return;
        const bool has_descriptors = part->level == SOL_SOCKET && part->type == SCM_RIGHTS;
        for (u64 at = sizeof(ControlHeader); has_descriptors && at < part->length; at += sizeof(int)) {
            note_descriptor(call, read_guest<int>(start + offset + at).value_or(-1));
        }
        offset += CMSG_ALIGN(part->length);
    }
}

}  // namespace

i64 sys_recvmsg(const Call& call) {
    const i64 result = forward(call);
    if (result >= 0) note_descriptors_in_message(call, call[1]);
    return result;
}

i64 sys_recvmmsg(const Call& call) {
    const i64 count = forward(call);
    for (i64 index = 0; index < count; ++index) note_descriptors_in_message(call, call[1] + index * sizeof(mmsghdr));
    return count;
}

i64 sys_pidfd_getfd(const Call& call) {
    const i64 descriptor = forward(call);
    if (descriptor >= 0) note_descriptor(call, static_cast<int>(descriptor));
    return descriptor;
}

}  // namespace transom::os
