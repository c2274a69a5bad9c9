#include "linux/abi/commands.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/ioctl.h>
#include <sys/msg.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>

#include <algorithm>
#include <climits>

#include "linux/abi/guest_access.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace notation {
namespace {

constexpr u32 page_size = 4096;

u32 clamped(u64 count) { return std::min<u64>(count, INT_MAX); }

Parameter for_fcntl(int command) {
    switch (command) {
        case F_SETFL: return OpenFlags;
        case F_SETSIG: return Signal;
        case F_DUPFD:
        case F_DUPFD_CLOEXEC:
        case F_SETOWN:
        case F_SETLEASE:
        case F_SETPIPE_SZ: return Int;
        case F_SETFD:
        case F_NOTIFY:
        case F_ADD_SEALS: return Flags;
        case F_GETFD:
        case F_GETFL:
        case F_GETOWN:
        case F_GETSIG:
        case F_GETLEASE:
        case F_GETPIPE_SZ:
        case F_GET_SEALS: return None;
        case F_GETLK:
        case F_OFD_GETLK: return InOut<Flock>;
        case F_SETLK:
        case F_SETLKW:
        case F_OFD_SETLK:
        case F_OFD_SETLKW: return In<Flock>;
        case F_GETOWN_EX: return Out<FileOwner>;
        case F_SETOWN_EX: return In<FileOwner>;
        default: return Opaque;
    }
}

Parameter for_ioctl(u32 command) {
    // The C library hides the structure that these two have in their numbers.
    constexpr u32 get_speeds = 0x802c'542a, set_speeds = 0x402c'542b, ways_to_set = 3;
    const u32 generic = convert_constants(IoRequest, command, host::kernel, generic_kernel);
    if (generic == get_speeds) return Out<Termios2>;
    if (generic - set_speeds < ways_to_set) return In<Termios2>;
    switch (command) {
        case TCGETA: return Out<Termio>;
        case TCSETA:
        case TCSETAW:
        case TCSETAF: return In<Termio>;
        case TIOCMGET: return Out<ModemLines>;
        case TIOCMSET:
        case TIOCMBIS:
        case TIOCMBIC: return In<ModemLines>;
        case TIOCMIWAIT: return ModemFlags;
        case TIOCSIG: return Signal;
        case TIOCGLCKTRMIOS:
        case TCGETS: return Out<Termios>;
        case TIOCSLCKTRMIOS:
        case TCSETS:
        case TCSETSW:
        case TCSETSF: return In<Termios>;
        case TIOCGWINSZ: return Out<WindowSize>;
        case TIOCSWINSZ: return In<WindowSize>;
        case FIONREAD:
        case TIOCOUTQ:
        case TIOCGPGRP:
        case TIOCGSID: return Out<Int32>;
        case FIONBIO:
        case FIOASYNC:
        case TIOCSPGRP: return In<Int32>;
        case TCSBRK:
        case TCXONC:
        case TCFLSH:
        case TIOCSCTTY: return Int;
        case TIOCGPTPEER: return OpenFlags;
        // Many drivers misstate their direction, and many structures end in an array that the size leaves out.
        default: return Parameter(Opaque)[_IOC_SIZE(command)];
    }
}

Parameter for_futex(int operation, size_t index) {
    const int command = operation & FUTEX_CMD_MASK;
    const bool is_wait = command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
    const bool has_timeout =
        is_wait || command == FUTEX_LOCK_PI || command == FUTEX_LOCK_PI2 || command == FUTEX_WAIT_REQUEUE_PI;
    const bool has_second_word = command == FUTEX_REQUEUE || command == FUTEX_CMP_REQUEUE || command == FUTEX_WAKE_OP ||
                                 command == FUTEX_WAIT_REQUEUE_PI || command == FUTEX_CMP_REQUEUE_PI;
    if (index == 3) return has_timeout ? In<Timespec> : Parameter(Place);
    if (index == 4) return has_second_word ? Futex : Place;
    // To find a shared word, the kernel asks for its page as if to write.
    Parameter word = Futex;
    if ((operation & FUTEX_PRIVATE_FLAG) && (is_wait || command == FUTEX_WAKE)) word.direction = Direction::In;
    return word;
}

Parameter for_prctl(const Arguments& arguments, size_t index) {
    constexpr int name_size = 16, set_vma = 0x53564d41, get_auxiliary_vector = 0x41555856;
    const int option = static_cast<int>(arguments[0]);
    if (index == 4 && option == set_vma) return String;
    if (index == 4 && option == PR_SCHED_CORE) return Out<Int64>;
    if (index != 1) return Flags;
    switch (option) {
        case PR_SET_NAME: return String;
        case PR_GET_NAME: return Out<Byte>[name_size];
        case PR_SET_PDEATHSIG: return Signal;
        case PR_GET_PDEATHSIG: return Out<SignalNumber>;
        case PR_GET_CHILD_SUBREAPER: return Out<Int32>;
        case PR_GET_TID_ADDRESS: return Out<Pointer>;
        case get_auxiliary_vector: return Out<Blob>[Next];
        default: return Flags;
    }
}

Parameter for_ipc_status(int command, Structure status) {
    if (command == IPC_RMID) return None;
    return {command == IPC_SET ? Direction::In : Direction::Out, status};
}

u32 semaphore_count(u64 id) {
    semid_ds status{};
    system_call(SYS_semctl, id, 0, IPC_STAT, &status);
    return status.sem_nsems;
}

Parameter for_semctl(const Arguments& arguments) {
    const int command = static_cast<int>(arguments[2]);
    switch (command) {
        case IPC_INFO:
        case SEM_INFO: return Out<SemaphoreLimits>;
        case GETALL: return Out<Int16>[semaphore_count(arguments[0])];
        case SETALL: return In<Int16>[semaphore_count(arguments[0])];
        case SETVAL: return Int;
        case GETVAL:
        case GETPID:
        case GETNCNT:
        case GETZCNT: return None;
        default: return for_ipc_status(command, SemaphoreStatus);
    }
}

Parameter for_msgctl(int command) {
    return command == IPC_INFO || command == MSG_INFO ? Out<QueueLimits> : for_ipc_status(command, QueueStatus);
}

Parameter for_shmctl(int command) {
    switch (command) {
        case IPC_INFO: return Out<SegmentLimits>;
        case SHM_INFO: return Out<SegmentUsage>;
        case SHM_LOCK:
        case SHM_UNLOCK: return None;
        default: return for_ipc_status(command, SegmentStatus);
    }
}

Parameter for_fsconfig(const Arguments& arguments) {
    constexpr int set_binary = 2;
    return static_cast<int>(arguments[1]) == set_binary ? In<Blob>[Next] : Parameter(String);
}

Parameter for_ptrace(u64 command) {
    switch (command) {
        case PTRACE_PEEKTEXT:
        case PTRACE_PEEKDATA:
        case PTRACE_PEEKUSER:
        case PTRACE_GETEVENTMSG: return Out<Long>;
        case PTRACE_GETSIGINFO: return Out<Siginfo>;
        case PTRACE_SETSIGINFO: return In<Siginfo>;
        case PTRACE_CONT:
        case PTRACE_SYSCALL:
        case PTRACE_SINGLESTEP:
        case Emulate:
        case EmulateStep:
        case PTRACE_DETACH: return Signal;
        default: return Place;
    }
}

Parameter for_seccomp(int operation) {
    constexpr int ask_for_action = 2, get_sizes = 3, size_count = 3;
    if (operation == ask_for_action) return In<Int32>;
    return operation == get_sizes ? Out<Int16>[size_count] : Parameter(Place);
}

// The same call moves data into a pipe or out of it, by which end it is given.
Parameter for_vmsplice(u64 descriptor) {
    return (system_call(SYS_fcntl, descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY ? OutVector : InVector;
}

Parameter for_arch_prctl(int operation) {
    constexpr int get_fs = 0x1003, get_gs = 0x1004;
    return operation == get_fs || operation == get_gs ? Out<Long> : Parameter(Place);
}

// Of a structure that starts with its size. The kernel reads at least `least`, and never more than a page.
u32 stated_size(u64 address, u32 least) { return std::clamp(read_guest<u32>(address).value_or(0), least, page_size); }

Parameter choose(const Request& request, size_t index) {
    constexpr u32 handle_header = 8, first_scheduling_attributes = 48, first_mount_request = 24;
    const Arguments& arguments = request.arguments;
    const int second = static_cast<int>(arguments[1]);
    const auto second_as = [&](ArgumentKind kind) {
        return static_cast<int>(convert_constants(kind, arguments[1], request.kernel, host::kernel));
    };
    const auto message_size = [&] { return clamped(arguments[2] + request.kernel.layout_of(Long).size); };
    switch (request.id) {
        case CallId::fcntl: return for_fcntl(second_as(FileCommand));
        case CallId::ioctl: return for_ioctl(second_as(IoRequest));
        case CallId::getsockopt:
        case CallId::setsockopt: return second_as(SocketLevel) == SOL_SOCKET ? SocketOption : Int;
        case CallId::futex: return for_futex(second, index);
        case CallId::prctl: return for_prctl(arguments, index);
        case CallId::semctl: return for_semctl(arguments);
        case CallId::msgctl: return for_msgctl(second);
        case CallId::shmctl: return for_shmctl(second);
        case CallId::fsconfig: return for_fsconfig(arguments);
        case CallId::ptrace: return for_ptrace(arguments[0]);
        case CallId::seccomp: return for_seccomp(static_cast<int>(arguments[0]));
        case CallId::vmsplice: return for_vmsplice(arguments[0]);
        case CallId::arch_prctl: return for_arch_prctl(static_cast<int>(arguments[0]));
        case CallId::msgsnd: return In<Blob>[message_size()];
        case CallId::msgrcv: return Out<Blob>[message_size()];
        case CallId::mincore: return Out<Blob>[clamped(arguments[1] / page_size + (arguments[1] % page_size != 0))];
        case CallId::sched_setattr: return InOut<Blob>[stated_size(arguments[1], first_scheduling_attributes)];
        case CallId::open_by_handle_at: return In<Blob>[handle_header + stated_size(arguments[1], 0)];
        case CallId::name_to_handle_at:
            // A flag widens the mount's id.
            return index == 3 ? InOut<Int32>[2] : InOut<Blob>[handle_header + stated_size(arguments[2], 0)];
        case CallId::statmount:
        case CallId::listmount:
        case CallId::listns: return In<Blob>[stated_size(arguments[0], first_mount_request)];
        default: return Varies;
    }
}

}  // namespace
}  // namespace notation

Parameter parameter_of(const Request& request, size_t index) {
    const Parameter& listed = call_info(request.id).parameters[index];
    return listed.kind == ArgumentKind::Varies ? notation::choose(request, index) : listed;
}

ArgumentKind kind_of_result(const Request& request) {
    switch (request.id) {
        case CallId::brk:
        case CallId::mmap:
        case CallId::mremap:
        case CallId::shmat: return ArgumentKind::Place;
        case CallId::rt_sigtimedwait: return ArgumentKind::Signal;
        case CallId::fcntl:
            if (static_cast<int>(request.arguments[1]) == F_GETSIG) return ArgumentKind::Signal;
            return static_cast<int>(request.arguments[1]) == F_GETFL ? ArgumentKind::OpenFlags : ArgumentKind::Size;
        default: return ArgumentKind::Size;
    }
}

}  // namespace transom::os
