// The calls that bring in descriptors from other processes. One that can write a file can change the guest's code.
#include <sys/socket.h>

#include "linux/abi/guest_access.h"
#include "linux/calls/control_messages.h"
#include "linux/calls/syscall.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

void note_descriptor(const Call& call, int descriptor) {
    const bool is_writable = (system_call(SYS_fcntl, descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    if (is_writable) call.task.process.memory.file_became_writable(descriptor);
}

void note_descriptors_in_message(const Call& call, u64 address) {
    for_each_control_message(address, [&](u64 start, const ControlHeader& header) {
        const bool has_descriptors = header.level == SOL_SOCKET && header.type == SCM_RIGHTS;
        for (u64 at = sizeof header; has_descriptors && at < header.length; at += sizeof(int)) {
            note_descriptor(call, read_guest<int>(start + at).value_or(-1));
        }
    });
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
