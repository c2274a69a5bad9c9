#include "linux/calls/narrow/narrow_calls.h"

#include <linux/aio_abi.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <climits>

#include "linux/abi/conversion.h"
#include "linux/abi/guest_access.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// A System V message starts with a long. The kernel's own limit is far below this one.
constexpr u64 largest_message = 64 << 20;

i64 send_to_queue(const NarrowCall& call) {
    const std::optional<i32> type = read_guest<i32>(call[1]);
    if (!type) return -EFAULT;
    if (call[2] > largest_message) return -EINVAL;
    std::vector<i64> message(2 + call[2] / sizeof(i64), *type);
    if (const i64 error = copy_from_guest(&message[1], call[1] + sizeof(i32), call[2])) return error;
    return call.widened({call[0], address_of(message[0]), call[2], call[3]});
}

i64 receive_from_queue(const NarrowCall& call) {
    if (static_cast<i32>(call[2]) < 0) return -EINVAL;
    const u64 room = std::min(call[2], largest_message);
    std::vector<i64> message(2 + room / sizeof(i64));
    const i64 size = call.widened({call[0], address_of(message[0]), room, call[3], call[4]});
    if (size < 0) return size;
    return write_guest<i32>(call[1], message[0]) || copy_to_guest(call[1] + sizeof(i32), &message[1], size) ? -EFAULT
                                                                                                            : size;
}

// The host wants whole longs.
i64 get_affinity(const NarrowCall& call) {
    std::array<u8, 1024> mask{};
    if (call[1] % sizeof(u32) != 0) return -EINVAL;
    const i64 size =
        call.widened({call[0], std::min<u64>(align_up(call[1], sizeof(u64)), mask.size()), address_of(mask)});
    if (size < 0) return size;
    const u64 given = std::min<u64>(size, call[1]);
    return copy_to_guest(call[2], mask.data(), given) ? -EFAULT : static_cast<i64>(given);
}

// The kernel copies a request's vector while it is submitted, but notes the request's own address. So the request
// itself points to a wide vector for that long.
i64 submit_one(const NarrowCall& call, u64 address) {
    const std::optional<iocb> request = read_guest<iocb>(address);
    const bool has_vector =
        request && (request->aio_lio_opcode == IOCB_CMD_PREADV || request->aio_lio_opcode == IOCB_CMD_PWRITEV);
    if (!has_vector || request->aio_nbytes > IOV_MAX) return call.widened({call[0], 1, address_of(address)});
    std::vector<u32> narrow(2 * request->aio_nbytes);
    if (const i64 error = copy_from_guest(narrow.data(), request->aio_buf, narrow.size() * sizeof(u32))) return error;
    const std::vector<u64> wide(narrow.begin(), narrow.end());
    if (const i64 error = write_guest(address + offsetof(iocb, aio_buf), wide.data())) return error;
    const i64 result = call.widened({call[0], 1, address_of(address)});
    write_guest(address + offsetof(iocb, aio_buf), request->aio_buf);
    return result;
}

i64 submit(const NarrowCall& call) {
    const i32 count = static_cast<i32>(call[1]);
    if (count <= 0) return call.widened({call[0], to_register(count)});
    for (i32 done = 0; done < count; ++done) {
        const std::optional<u32> address = read_guest<u32>(call[2] + done * sizeof(u32));
        if (const i64 result = address ? submit_one(call, *address) : -EFAULT; result != 1)
            return done > 0 ? done : result;
    }
    return count;
}

i64 set_robust_list(const NarrowCall& call) {
    if (call[1] != NarrowRobustList::head_size) return -EINVAL;
    call.task.robust_list.set_head(call[0]);
    return 0;
}

i64 get_robust_list(const NarrowCall& call) {
    if (call[0] != 0 && static_cast<int>(call[0]) != call.task.id) return -EPERM;
    return write_guest(call[2], NarrowRobustList::head_size) ? -EFAULT
                                                             : write_guest(call[1], call.task.robust_list.head());
}

// Even in a 64-bit process, the answer must fit.
i64 map(const NarrowCall& call) {
    const u64 flags = convert_constants(ArgumentKind::MapFlags, call[3], call.request.kernel, host::kernel);
    if (!(flags & MAP_ANONYMOUS) && maps_sound_positions(call[4], call[5])) return -ENXIO;
    Request low = call.request;
    if (!call.task.abi.traits.kernel.is_narrow()) low.arguments[3] |= memory::map_32bit;
    return call.carry_out(call.task, low);
}

i64 get_id(const NarrowCall& call) {
    const i64 id = call.as_usual();
    return call.request.kernel.layout_of(Structure::UserId).size == 2 && id > 0 ? as_short_id(id) : id;
}

}  // namespace

i64 carry_out_narrow(const NarrowCall& call) {
    call.task.robust_list.show_to_host();
    switch (call.request.id) {
        case CallId::read: return read_maybe_events(call);
        case CallId::write: return write_maybe_events(call);
        case CallId::getdents:
        case CallId::getdents64: return read_folder(call);
        case CallId::lseek:
        case CallId::llseek: return seek(call);
        case CallId::sendmsg:
        case CallId::recvmsg: return pass_message(call);
        case CallId::sendmmsg:
        case CallId::recvmmsg: return pass_messages(call);
        case CallId::setsockopt: return set_socket_option(call);
        case CallId::getsockopt: return get_socket_option(call);
        case CallId::ioctl: return control_device(call);
        case CallId::msgsnd: return send_to_queue(call);
        case CallId::msgrcv: return receive_from_queue(call);
        case CallId::sched_getaffinity: return get_affinity(call);
        case CallId::io_submit: return submit(call);
        case CallId::set_robust_list: return set_robust_list(call);
        case CallId::get_robust_list: return get_robust_list(call);
        case CallId::mmap: return map(call);
        case CallId::getuid:
        case CallId::geteuid:
        case CallId::getgid:
        case CallId::getegid: return get_id(call);
        default: return call.as_usual();
    }
}

i64 sys_socketcall(const Call& /*call*/) { return -EINVAL; }
i64 sys_unreadable(const Call& /*call*/) { return -EFAULT; }

// Of its operations, only this one does not give its result as the call of that name does.
i64 sys_ipc(const Call& call) {
    constexpr u64 attach = 21;
    if (call[0] != attach) return -ENOSYS;
    const i64 address = call.redirect(CallId::shmat, {call[1], call[4], call[2]});
    return is_error(address) ? address : write_guest<u32>(call[3], address);
}

i64 sys_llseek(const Call& call) {
    const i64 position = call.redirect(CallId::lseek, {call[0], call[1] << 32 | call[2], call[4]});
    return position == call_postponed || is_error(position) ? position : write_guest(call[3], position);
}

i64 sys_nice(const Call& call) {
    constexpr int bias = 20, widest_step = 40;
    const i64 present = call.to_host(CallId::getpriority, {PRIO_PROCESS});
    if (present < 0) return present;
    const i64 wanted = bias - present + std::clamp(call.integer(0), -widest_step, widest_step);
    const i64 result = call.to_host(CallId::setpriority, {PRIO_PROCESS, 0, to_register(wanted)});
    return result == -EACCES ? -EPERM : result;
}

i64 sys_signal(const Call& call) {
    const SignalAction::Bytes wanted =
        SignalAction{.handler = call[1], .flags = SA_RESETHAND | SA_NODEFER}.bytes_for(call.caller);
    SignalAction::Bytes before{};
    const i64 error =
        call.redirect(CallId::rt_sigaction, {call[0], address_of(wanted), address_of(before), sizeof(KernelSignalSet)});
    return error ? error : static_cast<i64>(SignalAction::from(call.caller, before).handler);
}

i64 sys_sigsuspend(const Call& call) {
    const KernelSignalSet mask{convert_signal_set(call[2], call.caller, host::kernel)};
    return call.redirect(CallId::rt_sigsuspend, {address_of(mask), sizeof mask});
}

}  // namespace transom::os
