// What the architectures share.
#pragma once

#include "linux/abi/kernels/description.h"

namespace transom::os {

// Every architecture gives new calls the same numbers. Those from 500 on are the translator's, for its vDSO.
constexpr KernelDescription describe_any_kernel(u16 elf_machine) {
    using enum CallId;
    // clang-format off
    return KernelDescription(elf_machine).calls({
        {424, {pidfd_send_signal, io_uring_setup, io_uring_enter, io_uring_register, open_tree, move_mount, fsopen}},
        {431, {fsconfig, fsmount, fspick, pidfd_open, clone3, close_range, openat2, pidfd_getfd, faccessat2}},
        {440, {process_madvise, epoll_pwait2, mount_setattr, quotactl_fd, landlock_create_ruleset, landlock_add_rule}},
        {446, {landlock_restrict_self, memfd_secret, process_mrelease, futex_waitv, set_mempolicy_home_node}},
        {451, {cachestat, fchmodat2, map_shadow_stack, futex_wake, futex_wait, futex_requeue, statmount, listmount}},
        {459, {lsm_get_self_attr, lsm_set_self_attr, lsm_list_modules, mseal, setxattrat, getxattrat, listxattrat}},
        {466, {removexattrat, open_tree_attr, file_getattr, file_setattr, listns, rseq_slice_yield, fchroot}},
        {500, {vdso_clock_gettime, vdso_gettimeofday, vdso_time, vdso_clock_getres, vdso_getcpu}},
    });
    // clang-format on
}

// The numbers of all architectures that have joined Linux since 2011.
constexpr KernelDescription describe_generic_kernel(u16 elf_machine) {
    using enum CallId;
    // clang-format off
    return describe_any_kernel(elf_machine).calls({
        {0, {io_setup, io_destroy, io_submit, io_cancel, io_getevents, setxattr, lsetxattr, fsetxattr, getxattr}},
        {9, {lgetxattr, fgetxattr, listxattr, llistxattr, flistxattr, removexattr, lremovexattr, fremovexattr}},
        {17, {getcwd}},
        {19, {eventfd2, epoll_create1, epoll_ctl, epoll_pwait, dup, dup3, fcntl, inotify_init1, inotify_add_watch}},
        {28, {inotify_rm_watch, ioctl, ioprio_set, ioprio_get, flock, mknodat, mkdirat, unlinkat, symlinkat, linkat}},
        {39, {umount2, mount, pivot_root}},
        {43, {statfs, fstatfs, truncate, ftruncate, fallocate, faccessat, chdir, fchdir, chroot, fchmod, fchmodat}},
        {54, {fchownat, fchown, openat, close, vhangup, pipe2, quotactl, getdents64, lseek, read, write, readv}},
        {66, {writev, pread64, pwrite64, preadv, pwritev, sendfile, pselect6, ppoll, signalfd4, vmsplice, splice}},
        {77, {tee, readlinkat, newfstatat, fstat, sync, fsync, fdatasync, sync_file_range, timerfd_create}},
        {86, {timerfd_settime, timerfd_gettime, utimensat, acct, capget, capset, personality, exit, exit_group}},
        {95, {waitid, set_tid_address, unshare, futex, set_robust_list, get_robust_list, nanosleep, getitimer}},
        {103, {setitimer, kexec_load, init_module, delete_module, timer_create, timer_gettime, timer_getoverrun}},
        {110, {timer_settime, timer_delete, clock_settime, clock_gettime, clock_getres, clock_nanosleep, syslog}},
        {117, {ptrace, sched_setparam, sched_setscheduler, sched_getscheduler, sched_getparam, sched_setaffinity}},
        {123, {sched_getaffinity, sched_yield, sched_get_priority_max, sched_get_priority_min, sched_rr_get_interval}},
        {128, {restart_syscall, kill, tkill, tgkill, sigaltstack, rt_sigsuspend, rt_sigaction, rt_sigprocmask}},
        {136, {rt_sigpending, rt_sigtimedwait, rt_sigqueueinfo, rt_sigreturn, setpriority, getpriority, reboot}},
        {143, {setregid, setgid, setreuid, setuid, setresuid, getresuid, setresgid, getresgid, setfsuid, setfsgid}},
        {153, {times, setpgid, getpgid, getsid, setsid, getgroups, setgroups, uname, sethostname, setdomainname}},
        {163, {getrlimit, setrlimit, getrusage, umask, prctl, getcpu, gettimeofday, settimeofday, adjtimex, getpid}},
        {173, {getppid, getuid, geteuid, getgid, getegid, gettid, sysinfo, mq_open, mq_unlink, mq_timedsend}},
        {183, {mq_timedreceive, mq_notify, mq_getsetattr, msgget, msgctl, msgrcv, msgsnd, semget, semctl, semtimedop}},
        {193, {semop, shmget, shmctl, shmat, shmdt, socket, socketpair, bind, listen, accept, connect, getsockname}},
        {205, {getpeername, sendto, recvfrom, setsockopt, getsockopt, shutdown, sendmsg, recvmsg, readahead, brk}},
        {215, {munmap, mremap, add_key, request_key, keyctl, clone, execve, mmap, fadvise64, swapon, swapoff}},
        {226, {mprotect, msync, mlock, munlock, mlockall, munlockall, mincore, madvise, remap_file_pages, mbind}},
        {236, {get_mempolicy, set_mempolicy, migrate_pages, move_pages, rt_tgsigqueueinfo, perf_event_open, accept4}},
        {243, {recvmmsg}},
        {260, {wait4, prlimit64, fanotify_init, fanotify_mark, name_to_handle_at, open_by_handle_at, clock_adjtime}},
        {267, {syncfs, setns, sendmmsg, process_vm_readv, process_vm_writev, kcmp, finit_module, sched_setattr}},
        {275, {sched_getattr, renameat2, seccomp, getrandom, memfd_create, bpf, execveat, userfaultfd, membarrier}},
        {284, {mlock2, copy_file_range, preadv2, pwritev2, pkey_mprotect, pkey_alloc, pkey_free, statx, io_pgetevents}},
        {293, {rseq, kexec_file_load}},
    });
    // clang-format on
}

// For an architecture whose signal handlers always return through the vDSO.
constexpr std::string_view action_without_restorer = "sa_handler:P sa_flags:L sa_mask:Q";

}  // namespace transom::os
