#include <elf.h>

#include "linux/abi/kernels/generic.h"

namespace transom::os {
namespace {

constexpr KernelDescription describe_calls() {
    using enum CallId;
    // clang-format off
    return describe_any_kernel(EM_X86_64).calls({
        {0, {read, write, open, close, stat, fstat, lstat, poll, lseek, mmap, mprotect, munmap, brk, rt_sigaction}},
        {14, {rt_sigprocmask, rt_sigreturn, ioctl, pread64, pwrite64, readv, writev, access, pipe, select}},
        {24, {sched_yield, mremap, msync, mincore, madvise, shmget, shmat, shmctl, dup, dup2, pause, nanosleep}},
        {36, {getitimer, alarm, setitimer, getpid, sendfile, socket, connect, accept, sendto, recvfrom, sendmsg}},
        {47, {recvmsg, shutdown, bind, listen, getsockname, getpeername, socketpair, setsockopt, getsockopt, clone}},
        {57, {fork, vfork, execve, exit, wait4, kill, uname, semget, semop, semctl, shmdt, msgget, msgsnd, msgrcv}},
        {71, {msgctl, fcntl, flock, fsync, fdatasync, truncate, ftruncate, getdents, getcwd, chdir, fchdir, rename}},
        {83, {mkdir, rmdir, creat, link, unlink, symlink, readlink, chmod, fchmod, chown, fchown, lchown, umask}},
        {96, {gettimeofday, getrlimit, getrusage, sysinfo, times, ptrace, getuid, syslog, getgid, setuid, setgid}},
        {107, {geteuid, getegid, setpgid, getppid, getpgrp, setsid, setreuid, setregid, getgroups, setgroups}},
        {117, {setresuid, getresuid, setresgid, getresgid, getpgid, setfsuid, setfsgid, getsid, capget, capset}},
        {127, {rt_sigpending, rt_sigtimedwait, rt_sigqueueinfo, rt_sigsuspend, sigaltstack, utime, mknod}},
        {135, {personality, ustat, statfs, fstatfs, sysfs, getpriority, setpriority, sched_setparam, sched_getparam}},
        {144, {sched_setscheduler, sched_getscheduler, sched_get_priority_max, sched_get_priority_min}},
        {148, {sched_rr_get_interval, mlock, munlock, mlockall, munlockall, vhangup, modify_ldt, pivot_root}},
        {157, {prctl, arch_prctl, adjtimex, setrlimit, chroot, sync, acct, settimeofday, mount, umount2, swapon}},
        {168, {swapoff, reboot, sethostname, setdomainname, iopl, ioperm}},
        {175, {init_module, delete_module}},
        {179, {quotactl}},
        {186, {gettid, readahead, setxattr, lsetxattr, fsetxattr, getxattr, lgetxattr, fgetxattr, listxattr}},
        {195, {llistxattr, flistxattr, removexattr, lremovexattr, fremovexattr, tkill, time, futex, sched_setaffinity}},
        {204, {sched_getaffinity, set_thread_area, io_setup, io_destroy, io_getevents, io_submit, io_cancel}},
        {211, {get_thread_area}},
        {213, {epoll_create}},
        {216, {remap_file_pages, getdents64, set_tid_address, restart_syscall, semtimedop, fadvise64, timer_create}},
        {223, {timer_settime, timer_gettime, timer_getoverrun, timer_delete, clock_settime, clock_gettime}},
        {229, {clock_getres, clock_nanosleep, exit_group, epoll_wait, epoll_ctl, tgkill, utimes}},
        {237, {mbind, set_mempolicy, get_mempolicy, mq_open, mq_unlink, mq_timedsend, mq_timedreceive, mq_notify}},
        {245, {mq_getsetattr, kexec_load, waitid, add_key, request_key, keyctl, ioprio_set, ioprio_get, inotify_init}},
        {254, {inotify_add_watch, inotify_rm_watch, migrate_pages, openat, mkdirat, mknodat, fchownat, futimesat}},
        {262, {newfstatat, unlinkat, renameat, linkat, symlinkat, readlinkat, fchmodat, faccessat, pselect6, ppoll}},
        {272, {unshare, set_robust_list, get_robust_list, splice, tee, sync_file_range, vmsplice, move_pages}},
        {280, {utimensat, epoll_pwait, signalfd, timerfd_create, eventfd, fallocate, timerfd_settime, timerfd_gettime}},
        {288, {accept4, signalfd4, eventfd2, epoll_create1, dup3, pipe2, inotify_init1, preadv, pwritev}},
        {297, {rt_tgsigqueueinfo, perf_event_open, recvmmsg, fanotify_init, fanotify_mark, prlimit64}},
        {303, {name_to_handle_at, open_by_handle_at, clock_adjtime, syncfs, sendmmsg, setns, getcpu, process_vm_readv}},
        {311, {process_vm_writev, kcmp, finit_module, sched_setattr, sched_getattr, renameat2, seccomp, getrandom}},
        {319, {memfd_create, kexec_file_load, bpf, execveat, userfaultfd, membarrier, mlock2, copy_file_range}},
        {327, {preadv2, pwritev2, pkey_mprotect, pkey_alloc, pkey_free, statx, io_pgetevents, rseq}},
    });
    // clang-format on
}

}  // namespace

constinit const KernelAbi x86_64_kernel =
    describe_calls()
        .structure(Structure::Stat,
                   "st_dev:L st_ino:L st_nlink:L st_mode:I st_uid:I st_gid:I _:I st_rdev:L st_size:l st_blksize:l "
                   "st_blocks:l st_atime:L st_atime_nsec:L st_mtime:L st_mtime_nsec:L st_ctime:L st_ctime_nsec:L _:3l")
        .structure(Structure::EpollEvent, "events:I data:Q", 1)
        .structure(Structure::SemaphoreStatus,
                   "sem_perm.key:i sem_perm.uid:I sem_perm.gid:I sem_perm.cuid:I sem_perm.cgid:I sem_perm.mode:I "
                   "sem_perm.seq:H _:2L sem_otime:l _:L sem_ctime:l _:L sem_nsems:L _:2L")
        .abi();

}  // namespace transom::os
