// The n64 ABI of MIPS, which took its constants from IRIX.
#include <elf.h>

#include "linux/abi/kernels/generic.h"

namespace transom::os {
namespace {

constexpr KernelDescription describe_calls() {
    using enum CallId;
    // clang-format off
    return describe_any_kernel(EM_MIPS).calls({
        {0, {read, write, open, close, stat, fstat, lstat, poll, lseek, mmap, mprotect, munmap, brk, rt_sigaction}},
        {14, {rt_sigprocmask, ioctl, pread64, pwrite64, readv, writev, access, pipe, select, sched_yield, mremap}},
        {25, {msync, mincore, madvise, shmget, shmat, shmctl, dup, dup2, pause, nanosleep, getitimer, setitimer}},
        {37, {alarm, getpid, sendfile, socket, connect, accept, sendto, recvfrom, sendmsg, recvmsg, shutdown, bind}},
        {49, {listen, getsockname, getpeername, socketpair, setsockopt, getsockopt, clone, fork, execve, exit, wait4}},
        {60, {kill, uname, semget, semop, semctl, shmdt, msgget, msgsnd, msgrcv, msgctl, fcntl, flock, fsync}},
        {73, {fdatasync, truncate, ftruncate, getdents, getcwd, chdir, fchdir, rename, mkdir, rmdir, creat, link}},
        {85, {unlink, symlink, readlink, chmod, fchmod, chown, fchown, lchown, umask, gettimeofday, getrlimit}},
        {96, {getrusage, sysinfo, times, ptrace, getuid, syslog, getgid, setuid, setgid, geteuid, getegid, setpgid}},
        {108, {getppid, getpgrp, setsid, setreuid, setregid, getgroups, setgroups, setresuid, getresuid, setresgid}},
        {118, {getresgid, getpgid, setfsuid, setfsgid, getsid, capget, capset, rt_sigpending, rt_sigtimedwait}},
        {127, {rt_sigqueueinfo, rt_sigsuspend, sigaltstack, utime, mknod, personality, ustat, statfs, fstatfs, sysfs}},
        {137, {getpriority, setpriority, sched_setparam, sched_getparam, sched_setscheduler, sched_getscheduler}},
        {143, {sched_get_priority_max, sched_get_priority_min, sched_rr_get_interval, mlock, munlock, mlockall}},
        {149, {munlockall, vhangup, pivot_root}},
        {153, {prctl, adjtimex, setrlimit, chroot, sync, acct, settimeofday, mount, umount2, swapon, swapoff, reboot}},
        {165, {sethostname, setdomainname}},
        {168, {init_module, delete_module}},
        {172, {quotactl}},
        {178, {gettid, readahead, setxattr, lsetxattr, fsetxattr, getxattr, lgetxattr, fgetxattr, listxattr}},
        {187, {llistxattr, flistxattr, removexattr, lremovexattr, fremovexattr, tkill}},
        {194, {futex, sched_setaffinity, sched_getaffinity}},
        {200, {io_setup, io_destroy, io_getevents, io_submit, io_cancel, exit_group}},
        {207, {epoll_create, epoll_ctl, epoll_wait, remap_file_pages, rt_sigreturn, set_tid_address, restart_syscall}},
        {214, {semtimedop, fadvise64, timer_create, timer_settime, timer_gettime, timer_getoverrun, timer_delete}},
        {221, {clock_settime, clock_gettime, clock_getres, clock_nanosleep, tgkill, utimes, mbind, get_mempolicy}},
        {229, {set_mempolicy, mq_open, mq_unlink, mq_timedsend, mq_timedreceive, mq_notify, mq_getsetattr}},
        {237, {waitid}},
        {239, {add_key, request_key, keyctl, set_thread_area}},
        {243, {inotify_init, inotify_add_watch, inotify_rm_watch, migrate_pages, openat, mkdirat, mknodat, fchownat}},
        {251, {futimesat, newfstatat, unlinkat, renameat, linkat, symlinkat, readlinkat, fchmodat, faccessat}},
        {260, {pselect6, ppoll, unshare, splice, sync_file_range, tee, vmsplice, move_pages, set_robust_list}},
        {269, {get_robust_list, kexec_load, getcpu, epoll_pwait, ioprio_set, ioprio_get, utimensat, signalfd}},
        {278, {eventfd, fallocate, timerfd_create, timerfd_gettime, timerfd_settime, signalfd4, eventfd2}},
        {285, {epoll_create1, dup3, pipe2, inotify_init1, preadv, pwritev, rt_tgsigqueueinfo, perf_event_open}},
        {293, {accept4, recvmmsg, fanotify_init, fanotify_mark, prlimit64, name_to_handle_at, open_by_handle_at}},
        {300, {clock_adjtime, syncfs, sendmmsg, setns, process_vm_readv, process_vm_writev, kcmp, finit_module}},
        {308, {getdents64, sched_setattr, sched_getattr, renameat2, seccomp, getrandom, memfd_create, bpf, execveat}},
        {317, {userfaultfd, membarrier, mlock2, copy_file_range, preadv2, pwritev2, pkey_mprotect, pkey_alloc}},
        {325, {pkey_free, statx, rseq, io_pgetevents}},
    }).numbered_from(5000).clone_takes_tls_first();
    // clang-format on
}

constexpr KernelDescription with_constants(KernelDescription description) {
    using enum ArgumentKind;
    constexpr u32 flag = 0, whole = ~u32{0}, direction = 0xe000'0000;
    return description
        .exchanged_constants({
#define CONSTANT(kind, name, generic, own, field) {kind, generic, own, field},
#include "linux/abi/kernels/mips64_constants.inc"
#undef CONSTANT
            {MaskSize, 8, 16, whole},
            {IoDirection, 0, 0x2000'0000, direction},
            {IoDirection, 0x4000'0000, 0x8000'0000, direction},
            {IoDirection, 0x8000'0000, 0x4000'0000, direction},
        })
        .constants({{PollEvents, 0x100, 0x4}, {PollEvents, 0x200, 0x100}});  // POLLWRNORM is POLLOUT.
}

#define MODES(type) "c_iflag:" type " c_oflag:" type " c_cflag:" type " c_lflag:" type " c_line:B "
#define FIRST_KEYS "c_cc[VINTR]:4B c_cc[VMIN]:B c_cc[VTIME]:B "
#define LATER_KEYS "c_cc[VEOL2]:B c_cc[VSWTC]:4B _:B c_cc[VREPRINT]:4B c_cc[VEOF]:B c_cc[VEOL]:B _:5B"

// `stat` is the C library's, which support/host/mips64/kernel_entry.cpp fills in.
constexpr KernelDescription with_structures(KernelDescription description) {
    using enum Structure;
    return description
        .structure(Stat,
                   "st_dev:L _:3i st_ino:L st_mode:I st_nlink:L st_uid:I st_gid:I st_rdev:L _:2I st_size:l _:i "
                   "st_atime:l st_atime_nsec:L st_mtime:l st_mtime_nsec:L st_ctime:l st_ctime_nsec:L st_blksize:l _:I "
                   "st_blocks:l _:14i")
        .structure(Statfs,
                   "f_type:l f_bsize:l f_frsize:l f_blocks:l f_bfree:l f_files:l f_ffree:l f_bavail:l f_fsid:2i "
                   "f_namelen:l f_flags:l _:5l")
        .structure(Termio, MODES("H") FIRST_KEYS "_:B c_cc[VSWTC]:B _:8B c_cc[VEOF]:B _:6B")
        .structure(Termios, MODES("I") FIRST_KEYS LATER_KEYS)
        .structure(Termios2, MODES("I") FIRST_KEYS LATER_KEYS " c_ispeed:I c_ospeed:I")
        .structure(SignalMask, "value:2Q")
        .structure(Sigaction, "sa_flags:I sa_handler:P sa_mask:2Q")
        .structure(Siginfo, "si_signo:i si_code:i si_errno:i _:14Q")
        .structure(AlternateStack, "ss_sp:P ss_size:L ss_flags:i")
        .converted(SignalNumber)
        .converted(WaitStatus)
        .converted(ModemLines)
        .converted(Sigevent)
        .converted(QueueAttributes);
}

#undef MODES
#undef FIRST_KEYS
#undef LATER_KEYS

}  // namespace

constinit const KernelAbi mips64_kernel = with_structures(with_constants(describe_calls())).abi();

}  // namespace transom::os
