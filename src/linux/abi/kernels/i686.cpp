// 32-bit x86 has up to three numbers for one call, each with its own layouts. So it is described as three ABIs that
// share one range of numbers.
#include <elf.h>

#include <string>

#include "linux/abi/kernels/generic.h"

namespace transom::os {
namespace {

using enum Structure;

#define PERMISSIONS(of) \
    of ".key:i " of ".uid:I " of ".gid:I " of ".cuid:I " of ".cgid:I " of ".mode:H _:H " of ".seq:H _:H _:2L "

constexpr KernelDescription narrowed(KernelDescription description) {
    return description.narrow()
        .clone_takes_tls_first()
        .converted(Siginfo)
        .structure(Sigevent, "value:P signal:i how:i thread:i _:12i")
        .structure(Sysinfo,
                   "uptime:l loads:3L totalram:L freeram:L sharedram:L bufferram:L totalswap:L freeswap:L procs:H _:H "
                   "totalhigh:L freehigh:L mem_unit:I _:8B")
        .structure(SemaphoreStatus, PERMISSIONS("sem_perm") "sem_otime:q sem_ctime:q sem_nsems:L _:2L")
        .structure(QueueStatus, PERMISSIONS("msg_perm") "msg_stime:q msg_rtime:q msg_ctime:q msg_cbytes:L msg_qnum:L "
                                                        "msg_qbytes:L msg_lspid:i msg_lrpid:i _:2L")
        .structure(SegmentStatus, PERMISSIONS("shm_perm") "shm_segsz:L shm_atime:q shm_dtime:q shm_ctime:q shm_cpid:i "
                                                          "shm_lpid:i shm_nattch:L _:2L");
}

#undef PERMISSIONS

constexpr KernelDescription usual_calls() {
    using enum CallId;
    // clang-format off
    return describe_any_kernel(EM_386).calls({
        {0, {restart_syscall, exit, fork, read, write, open, close}},
        {8, {creat, link, unlink, execve, chdir, time, mknod, chmod}}, {19, {lseek, getpid, mount}},
        {26, {ptrace, alarm}}, {29, {pause, utime}}, {33, {access, nice}},
        {36, {sync, kill, rename, mkdir, rmdir, dup, pipe, times}}, {45, {brk}}, {48, {signal}}, {51, {acct, umount2}},
        {54, {ioctl, fcntl}}, {57, {setpgid}}, {60, {umask, chroot, ustat, dup2, getppid, getpgrp, setsid}},
        {72, {sigsuspend}}, {74, {sethostname, setrlimit}}, {77, {getrusage, gettimeofday, settimeofday}},
        {83, {symlink}}, {85, {readlink}}, {87, {swapon, reboot}}, {91, {munmap, truncate, ftruncate, fchmod}},
        {96, {getpriority, setpriority}},
        {99, {statfs, fstatfs, ioperm, socketcall, syslog, setitimer, getitimer, stat, lstat, fstat}},
        {110, {iopl, vhangup}},
        {114, {wait4, swapoff, sysinfo, ipc, fsync, sigreturn, clone, setdomainname, uname, modify_ldt, adjtimex}},
        {125, {mprotect}}, {128, {init_module, delete_module}}, {131, {quotactl, getpgid, fchdir}},
        {135, {sysfs, personality}}, {140, {llseek, getdents, select, flock, msync, readv, writev, getsid, fdatasync}},
        {150, {mlock, munlock, mlockall, munlockall, sched_setparam, sched_getparam, sched_setscheduler}},
        {157, {sched_getscheduler, sched_yield, sched_get_priority_max, sched_get_priority_min, sched_rr_get_interval}},
        {162, {nanosleep, mremap}}, {168, {poll}},
        {172, {prctl, rt_sigreturn, rt_sigaction, rt_sigprocmask, rt_sigpending, rt_sigtimedwait, rt_sigqueueinfo}},
        {179, {rt_sigsuspend}}, {183, {getcwd, capget, capset, sigaltstack, sendfile}},
        {190, {vfork, getrlimit, mmap}},
        {198, {lchown, getuid, getgid, geteuid, getegid, setreuid, setregid, getgroups, setgroups, fchown, setresuid}},
        {209, {getresuid, setresgid, getresgid, chown, setuid, setgid, setfsuid, setfsgid, pivot_root, mincore}},
        {219, {madvise, getdents64}}, {224, {gettid}},
        {226, {setxattr, lsetxattr, fsetxattr, getxattr, lgetxattr, fgetxattr, listxattr, llistxattr, flistxattr}},
        {235, {removexattr, lremovexattr, fremovexattr, tkill}},
        {240, {futex, sched_setaffinity, sched_getaffinity, set_thread_area, get_thread_area, io_setup, io_destroy}},
        {247, {io_getevents, io_submit, io_cancel}}, {252, {exit_group}},
        {254, {epoll_create, epoll_ctl, epoll_wait, remap_file_pages, set_tid_address, timer_create, timer_settime}},
        {261, {timer_gettime, timer_getoverrun, timer_delete, clock_settime, clock_gettime, clock_getres}},
        {267, {clock_nanosleep}}, {270, {tgkill, utimes}},
        {274, {mbind, get_mempolicy, set_mempolicy, mq_open, mq_unlink, mq_timedsend, mq_timedreceive, mq_notify}},
        {282, {mq_getsetattr, kexec_load, waitid}},
        {286, {add_key, request_key, keyctl, ioprio_set, ioprio_get, inotify_init, inotify_add_watch}},
        {293, {inotify_rm_watch, migrate_pages, openat, mkdirat, mknodat, fchownat, futimesat}},
        {301, {unlinkat, renameat, linkat, symlinkat, readlinkat, fchmodat, faccessat, pselect6, ppoll, unshare}},
        {311, {set_robust_list, get_robust_list, splice}},
        {315, {tee, vmsplice, move_pages, getcpu, epoll_pwait, utimensat, signalfd, timerfd_create, eventfd}},
        {325, {timerfd_settime, timerfd_gettime, signalfd4, eventfd2, epoll_create1, dup3, pipe2, inotify_init1}},
        {335, {rt_tgsigqueueinfo, perf_event_open, recvmmsg, fanotify_init, fanotify_mark, prlimit64}},
        {341, {name_to_handle_at, open_by_handle_at, clock_adjtime, syncfs, sendmmsg, setns, process_vm_readv}},
        {348, {process_vm_writev, kcmp, finit_module, sched_setattr, sched_getattr, renameat2, seccomp, getrandom}},
        {356, {memfd_create, bpf, execveat, socket, socketpair, bind, connect, listen, accept4, getsockopt}},
        {366, {setsockopt, getsockname, getpeername, sendto, sendmsg, recvfrom, recvmsg, shutdown, userfaultfd}},
        {375, {membarrier, mlock2, copy_file_range}},
        {380, {pkey_mprotect, pkey_alloc, pkey_free, statx, arch_prctl, io_pgetevents, rseq}},
        {393, {semget, semctl, shmget, shmctl, shmat, shmdt, msgget, msgsnd, msgrcv, msgctl}},
        {505, {vdso_clock_gettime64, vsyscall}},
    });
    // clang-format on
}

constexpr KernelDescription large_calls() {
    using enum CallId;
    // clang-format off
    return describe_any_kernel(EM_386).calls({
        {180, {pread64, pwrite64}}, {193, {truncate, ftruncate, stat, lstat, fstat}}, {221, {fcntl}},
        {225, {readahead}}, {239, {sendfile}}, {268, {statfs, fstatfs}}, {272, {fadvise64}}, {300, {newfstatat}},
        {314, {sync_file_range}}, {324, {fallocate}}, {333, {preadv, pwritev}}, {378, {preadv2, pwritev2}},
        {403, {clock_gettime, clock_settime, clock_adjtime, clock_getres, clock_nanosleep, timer_gettime}},
        {409, {timer_settime, timerfd_gettime, timerfd_settime, utimensat, pselect6, ppoll}},
        {416, {io_pgetevents, recvmmsg, mq_timedsend, mq_timedreceive, semtimedop, rt_sigtimedwait, futex}},
        {423, {sched_rr_get_interval}},
        {500, {unknown, unknown, unknown, unknown, unknown, vdso_clock_gettime64}},
    });
    // clang-format on
}

constexpr KernelDescription oldest_calls() {
    using enum CallId;
    // clang-format off
    return KernelDescription(EM_386).calls({
        {7, {wait4}}, {16, {lchown}}, {22, {umount2, setuid, getuid}}, {46, {setgid, getgid}},
        {49, {geteuid, getegid}}, {67, {rt_sigaction}}, {70, {setreuid, setregid}}, {73, {rt_sigpending}},
        {76, {getrlimit}}, {80, {getgroups, setgroups, select}}, {90, {mmap}}, {95, {fchown}}, {126, {rt_sigprocmask}},
        {138, {setfsuid, setfsgid}}, {164, {setresuid, getresuid}}, {170, {setresgid, getresgid}}, {182, {chown}},
        {250, {fadvise64}},
    });
    // clang-format on
}

}  // namespace

constinit const KernelAbi i686_kernel =
    narrowed(usual_calls())
        .structure(Stat,
                   "st_dev:L st_ino:L st_mode:H st_nlink:H st_uid:H st_gid:H st_rdev:L st_size:l st_blksize:L "
                   "st_blocks:L st_atime:L st_atime_nsec:L st_mtime:L st_mtime_nsec:L st_ctime:L st_ctime_nsec:L _:2L")
        .abi();

// The kernel ignores the upper half of nanoseconds.
constinit const KernelAbi i686_large_kernel =
    narrowed(large_calls())
        .structure(Long, "value:q")
        .structure(Timespec, "tv_sec:q tv_nsec:i _:i")
        .structure(Itimerspec,
                   "it_interval.tv_sec:q it_interval.tv_nsec:i _:i it_value.tv_sec:q it_value.tv_nsec:i _:i")
        .as_in_64_bits(Timex)
        .structure(Stat,
                   "st_dev:Q _:2I st_mode:I st_nlink:I st_uid:L st_gid:L st_rdev:Q _:I st_size:q st_blksize:L "
                   "st_blocks:Q st_atime:L st_atime_nsec:L st_mtime:L st_mtime_nsec:L st_ctime:L st_ctime_nsec:L "
                   "st_ino:Q")
        .structure(Statfs,
                   "f_type:I f_bsize:I f_blocks:Q f_bfree:Q f_bavail:Q f_files:Q f_ffree:Q f_fsid:2i f_namelen:I "
                   "f_frsize:I f_flags:I _:4I")
        .structure(Flock, "l_type:h l_whence:h l_start:q l_len:q l_pid:i")
        .abi();

constinit const KernelAbi i686_oldest_kernel =
    narrowed(oldest_calls())
        .structure(UserId, "value:H")
        .structure(SignalMask, "value:I")
        .structure(Sigaction, "sa_handler:P sa_mask:I sa_flags:L sa_restorer:P")
        .structure(Rlimit, "rlim_cur:l rlim_max:l")
        .abi();

}  // namespace transom::os
