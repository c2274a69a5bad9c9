#include "linux/report/constant_names.h"

#include <linux/fcntl.h>
#include <linux/futex.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <span>

#include "support/output.h"

namespace transom::os {
namespace {

struct Name {
    u32 value;
    std::array<char, 28> text;  // Not a pointer, which would need a relocation at every start.
};

constexpr u32 whole = ~u32{0};

// The bits in `field` form one number, and the others are flags.
std::string spell(u32 value, u32 field, std::span<const Name> names) {
    std::string text;
    u32 rest = value;
    for (const Name& name : names) {
        const bool is_flag = (name.value & ~field) != 0;
        const u32 compared = is_flag ? rest & name.value : field != 0 ? value & field : value;
        if (compared != name.value) continue;
        text.append(text.empty() ? "" : "|").append(name.text.data());
        rest &= ~name.value;
    }
    if (rest == 0) return text.empty() ? "0" : text;
    return text + (text.empty() ? "" : "|") + "0x" + hexadecimal(rest);
}

}  // namespace

#define N(constant)                               \
    Name {                                        \
        static_cast<u32>(constant), { #constant } \
    }
#define NAMES(kind, field, ...)                         \
    case ArgumentKind::kind: {                          \
        static constexpr std::array names{__VA_ARGS__}; \
        return spell(value, field, names);              \
    }

// A value is written out where some host lacks it.
std::string constant_name(ArgumentKind kind, u32 value) {
    switch (kind) {
        // clang-format off
        NAMES(Protection, 0, N(PROT_NONE), N(PROT_READ), N(PROT_WRITE), N(PROT_EXEC), N(PROT_GROWSDOWN))
        NAMES(MapFlags, MAP_TYPE, N(MAP_SHARED), N(MAP_PRIVATE), N(MAP_SHARED_VALIDATE), N(MAP_FIXED), N(MAP_ANONYMOUS),
              N(MAP_GROWSDOWN), N(MAP_DENYWRITE), N(MAP_EXECUTABLE), N(MAP_LOCKED), N(MAP_NORESERVE), N(MAP_POPULATE),
              N(MAP_NONBLOCK), N(MAP_STACK), N(MAP_HUGETLB), N(MAP_FIXED_NOREPLACE),
              Name{0x40, {"MAP_32BIT"}}, Name{0x80000, {"MAP_SYNC"}})
        NAMES(OpenFlags, O_ACCMODE, N(O_RDONLY), N(O_WRONLY), N(O_RDWR), N(O_CREAT), N(O_EXCL), N(O_NOCTTY), N(O_TRUNC),
              N(O_APPEND), N(O_NONBLOCK), N(O_SYNC), N(O_DSYNC), Name{FASYNC, {"O_ASYNC"}}, N(O_TMPFILE),
              N(O_DIRECT), N(O_LARGEFILE), N(O_DIRECTORY),
              N(O_NOFOLLOW), N(O_NOATIME), N(O_CLOEXEC), N(O_PATH))
        NAMES(AtFlags, 0, N(AT_SYMLINK_NOFOLLOW), N(AT_EACCESS), N(AT_SYMLINK_FOLLOW), N(AT_NO_AUTOMOUNT),
              N(AT_EMPTY_PATH))
        NAMES(FollowFlags, 0, N(AT_SYMLINK_FOLLOW), N(AT_EMPTY_PATH))
        NAMES(UnlinkFlags, 0, N(AT_REMOVEDIR))
        NAMES(DescriptorFlags, 0, N(O_NONBLOCK), N(O_DIRECT), N(O_CLOEXEC))
        NAMES(Access, 0, N(F_OK), N(R_OK), N(W_OK), N(X_OK))
        NAMES(Advice, whole, N(MADV_NORMAL), N(MADV_RANDOM), N(MADV_SEQUENTIAL), N(MADV_WILLNEED), N(MADV_DONTNEED),
              N(MADV_FREE), N(MADV_REMOVE), N(MADV_DONTFORK), N(MADV_DOFORK), N(MADV_HUGEPAGE), N(MADV_NOHUGEPAGE),
              N(MADV_DONTDUMP), N(MADV_DODUMP), N(MADV_WIPEONFORK), N(MADV_KEEPONFORK), N(MADV_POPULATE_READ),
              N(MADV_POPULATE_WRITE))
        NAMES(Clock, whole, N(CLOCK_REALTIME), N(CLOCK_MONOTONIC), N(CLOCK_PROCESS_CPUTIME_ID),
              N(CLOCK_THREAD_CPUTIME_ID), N(CLOCK_MONOTONIC_RAW), N(CLOCK_REALTIME_COARSE), N(CLOCK_MONOTONIC_COARSE),
              N(CLOCK_BOOTTIME), N(CLOCK_TAI))
        NAMES(CloneFlags, CSIGNAL, N(SIGCHLD), N(CLONE_VM), N(CLONE_FS), N(CLONE_FILES), N(CLONE_SIGHAND),
              N(CLONE_PIDFD), N(CLONE_VFORK), N(CLONE_PARENT), N(CLONE_THREAD), N(CLONE_NEWNS), N(CLONE_SYSVSEM),
              N(CLONE_SETTLS), N(CLONE_PARENT_SETTID), N(CLONE_CHILD_CLEARTID), N(CLONE_UNTRACED),
              N(CLONE_CHILD_SETTID), N(CLONE_NEWCGROUP), N(CLONE_NEWUTS), N(CLONE_NEWIPC), N(CLONE_NEWUSER),
              N(CLONE_NEWPID), N(CLONE_NEWNET), N(CLONE_IO))
        NAMES(EpollChange, whole, N(EPOLL_CTL_ADD), N(EPOLL_CTL_DEL), N(EPOLL_CTL_MOD))
        NAMES(Family, whole, N(AF_UNSPEC), N(AF_UNIX), N(AF_INET), N(AF_INET6), N(AF_NETLINK), N(AF_PACKET), N(AF_ALG),
              N(AF_VSOCK))
        NAMES(FileCommand, whole, N(F_DUPFD), N(F_GETFD), N(F_SETFD), N(F_GETFL), N(F_SETFL), N(F_GETLK), N(F_SETLK),
              N(F_SETLKW), N(F_SETOWN), N(F_GETOWN), N(F_SETSIG), N(F_GETSIG), N(F_OFD_GETLK), N(F_OFD_SETLK),
              N(F_OFD_SETLKW), N(F_SETLEASE), N(F_GETLEASE), N(F_NOTIFY), N(F_DUPFD_CLOEXEC), N(F_SETPIPE_SZ),
              N(F_GETPIPE_SZ), N(F_ADD_SEALS), N(F_GET_SEALS))
        NAMES(FutexOperation, 0x7f, N(FUTEX_WAIT), N(FUTEX_WAKE), N(FUTEX_REQUEUE), N(FUTEX_CMP_REQUEUE),
              N(FUTEX_WAKE_OP), N(FUTEX_LOCK_PI), N(FUTEX_UNLOCK_PI), N(FUTEX_TRYLOCK_PI), N(FUTEX_WAIT_BITSET),
              N(FUTEX_WAKE_BITSET), N(FUTEX_WAIT_REQUEUE_PI), N(FUTEX_CMP_REQUEUE_PI), N(FUTEX_LOCK_PI2),
              N(FUTEX_PRIVATE_FLAG), N(FUTEX_CLOCK_REALTIME))
        NAMES(IoRequest, whole, N(TCGETS), N(TCSETS), N(TCSETSW), N(TCSETSF), N(TCSBRK), N(TCFLSH), N(TIOCSCTTY),
              N(TIOCNOTTY), N(TIOCGPGRP), N(TIOCSPGRP), N(TIOCGSID), N(TIOCGWINSZ), N(TIOCSWINSZ), N(TIOCGPTN),
              N(TIOCSPTLCK), N(TIOCGPTPEER), N(FIONREAD), N(FIONBIO), N(FIOASYNC), N(FIOCLEX), N(FIONCLEX),
              N(SIOCGIFCONF), N(SIOCGIFFLAGS), N(SIOCGIFINDEX))
        NAMES(MaskChange, whole, N(SIG_BLOCK), N(SIG_UNBLOCK), N(SIG_SETMASK))
        NAMES(MessageFlags, 0, N(MSG_OOB), N(MSG_PEEK), N(MSG_DONTROUTE), N(MSG_TRUNC), N(MSG_DONTWAIT), N(MSG_EOR),
              N(MSG_WAITALL), N(MSG_ERRQUEUE), N(MSG_NOSIGNAL), N(MSG_MORE), N(MSG_WAITFORONE), N(MSG_CMSG_CLOEXEC))
        NAMES(ProcessOption, whole, N(PR_SET_PDEATHSIG), N(PR_GET_DUMPABLE), N(PR_SET_DUMPABLE), N(PR_SET_KEEPCAPS),
              N(PR_SET_NAME), N(PR_GET_NAME), N(PR_GET_SECCOMP), N(PR_SET_SECCOMP), N(PR_CAPBSET_READ),
              N(PR_CAPBSET_DROP), N(PR_SET_MM), N(PR_SET_CHILD_SUBREAPER), N(PR_SET_NO_NEW_PRIVS), N(PR_CAP_AMBIENT),
              N(PR_SET_PTRACER))
        NAMES(Resource, whole, N(RLIMIT_CPU), N(RLIMIT_FSIZE), N(RLIMIT_DATA), N(RLIMIT_STACK), N(RLIMIT_CORE),
              N(RLIMIT_RSS), N(RLIMIT_NPROC), N(RLIMIT_NOFILE), N(RLIMIT_MEMLOCK), N(RLIMIT_AS), N(RLIMIT_LOCKS),
              N(RLIMIT_SIGPENDING), N(RLIMIT_MSGQUEUE), N(RLIMIT_NICE), N(RLIMIT_RTPRIO), N(RLIMIT_RTTIME))
        NAMES(SocketLevel, whole, N(SOL_SOCKET), N(SOL_IP), N(SOL_TCP), N(SOL_IPV6), N(SOL_NETLINK))
        NAMES(SocketType, 0xf, N(SOCK_STREAM), N(SOCK_DGRAM), N(SOCK_RAW), N(SOCK_SEQPACKET), N(SOCK_NONBLOCK),
              N(SOCK_CLOEXEC))
        NAMES(WaitFlags, 0, N(WNOHANG), N(WUNTRACED), N(WEXITED), N(WCONTINUED), N(WNOWAIT), N(__WNOTHREAD), N(__WALL),
              N(__WCLONE))
        NAMES(Whence, whole, N(SEEK_SET), N(SEEK_CUR), N(SEEK_END), N(SEEK_DATA), N(SEEK_HOLE))
        // clang-format on
        default: return std::to_string(value);
    }
}

#undef NAMES
#undef N

}  // namespace transom::os
