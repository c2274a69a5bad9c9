// What system calls point to: STRUCTURE(name, the type in the kernel's headers, fields).
//
// A field is `name:type`, as the generic 64-bit ABI has it. A kernel ABI that differs lists the same names in its own
// way. The types are b, h, i and q for 8, 16, 32 and 64 bits, l for a long, and capitals for their unsigned kin; P is a
// pointer. A number in front makes an array. The name `_` is padding, or a structure that is the same in every ABI.
// clang-format off

// Runs of bytes
STRUCTURE(Byte, "char", "_:B")           // Data, which -strace shows.
STRUCTURE(Blob, "char", "_:B")           // Structures that carry their own size, or whose size is an argument.
STRUCTURE(SocketAddress, "char", "_:B")
STRUCTURE(CloneArguments, "char", "_:B")

// Numbers
STRUCTURE(Int16, "short", "_:H")
STRUCTURE(Int32, "int", "_:I")
STRUCTURE(Int64, "long long", "_:Q")
STRUCTURE(UserId, "int", "value:I")
STRUCTURE(SignalNumber, "int", "value:i")
STRUCTURE(WaitStatus, "int", "value:i")
STRUCTURE(ModemLines, "int", "value:I")
STRUCTURE(Long, "long", "value:l")
STRUCTURE(BitWord, "long", "value:L")
STRUCTURE(Pointer, "void*", "value:P")
STRUCTURE(StringPointer, "char*", "value:P")

// Time
STRUCTURE(Timespec, "struct __kernel_timespec", "tv_sec:l tv_nsec:l")
STRUCTURE(Itimerspec, "struct __kernel_itimerspec",
          "it_interval.tv_sec:l it_interval.tv_nsec:l it_value.tv_sec:l it_value.tv_nsec:l")
STRUCTURE(Timex, "struct __kernel_timex",
          "modes:I offset:l freq:l maxerror:l esterror:l status:i constant:l precision:l tolerance:l time:2l tick:l "
          "ppsfreq:l jitter:l shift:i stabil:l jitcnt:l calcnt:l errcnt:l stbcnt:l tai:i _:11i")
STRUCTURE(Timezone, "struct timezone", "_:2I")
STRUCTURE(Timeval, "struct __kernel_old_timeval", "tv_sec:l tv_usec:l")
STRUCTURE(Itimerval, "struct __kernel_old_itimerval",
          "it_interval.tv_sec:l it_interval.tv_usec:l it_value.tv_sec:l it_value.tv_usec:l")
STRUCTURE(Utimbuf, "struct utimbuf", "actime:l modtime:l")
STRUCTURE(Tms, "struct tms", "tms_utime:l tms_stime:l tms_cutime:l tms_cstime:l")

// Files
STRUCTURE(Stat, "struct stat",
          "st_dev:L st_ino:L st_mode:I st_nlink:I st_uid:I st_gid:I st_rdev:L _:L st_size:l st_blksize:i _:i st_blocks:l "
          "st_atime:l st_atime_nsec:L st_mtime:l st_mtime_nsec:L st_ctime:l st_ctime_nsec:L _:2I")
STRUCTURE(Statx, "struct statx", "_:32Q")
STRUCTURE(Statfs, "struct statfs",
          "f_type:l f_bsize:l f_blocks:l f_bfree:l f_bavail:l f_files:l f_ffree:l f_fsid:2i f_namelen:l f_frsize:l "
          "f_flags:l _:4l")
STRUCTURE(Flock, "struct flock", "l_type:h l_whence:h l_start:l l_len:l l_pid:i")
STRUCTURE(FileOwner, "struct f_owner_ex", "_:2I")
STRUCTURE(CacheRange, "struct cachestat_range", "_:2Q")
STRUCTURE(CacheStatus, "struct cachestat", "_:5Q")
STRUCTURE(Iovec, "struct iovec", "iov_base:P iov_len:L")
#define MODES(type) "c_iflag:" type " c_oflag:" type " c_cflag:" type " c_lflag:" type " c_line:B "
#define FIRST_KEYS "c_cc[VINTR]:4B c_cc[VEOF]:B c_cc[VTIME]:B c_cc[VMIN]:B "
#define LATER_KEYS "c_cc[VSWTC]:4B c_cc[VEOL]:B c_cc[VREPRINT]:4B c_cc[VEOL2]:B _:2B"
STRUCTURE(Termio, "struct termio", MODES("H") FIRST_KEYS "c_cc[VSWTC]:B")
STRUCTURE(Termios, "struct termios", MODES("I") FIRST_KEYS LATER_KEYS)
STRUCTURE(Termios2, "struct termios2", MODES("I") FIRST_KEYS LATER_KEYS " c_ispeed:I c_ospeed:I")
#undef MODES
#undef FIRST_KEYS
#undef LATER_KEYS
STRUCTURE(WindowSize, "struct winsize", "_:4H")

// Events
STRUCTURE(Pollfd, "struct pollfd", "_:2I")
STRUCTURE(EpollEvent, "struct epoll_event", "events:I data:Q")
STRUCTURE(IoEvent, "struct io_event", "_:4Q")
STRUCTURE(FutexWaiter, "struct futex_waitv", "val:Q uaddr:Q flags:I __reserved:I")

// A structure with no type is in none of the kernel's headers for programs, or only in the latest.
STRUCTURE(Message, "", "name:P name_size:i pieces:P piece_count:L control:P control_size:L flags:I")
STRUCTURE(CountedMessage, "", "name:P name_size:i pieces:P piece_count:L control:P control_size:L flags:L size:I")
STRUCTURE(AttributeValue, "", "value:Q size:I flags:I")

// Signals
STRUCTURE(SignalMask, "", "value:Q")
STRUCTURE(SizedSignalMask, "", "mask:P size:L")
STRUCTURE(Sigaction, "struct sigaction", "sa_handler:P sa_flags:L sa_restorer:P sa_mask:Q")
STRUCTURE(Siginfo, "siginfo_t", "si_signo:i si_errno:i si_code:i _:14Q")
STRUCTURE(Sigevent, "", "value:P signal:i how:i thread:i _:11i")
STRUCTURE(AlternateStack, "stack_t", "ss_sp:P ss_flags:i ss_size:L")

// Processes and the system
STRUCTURE(Rlimit, "struct rlimit", "rlim_cur:L rlim_max:L")
STRUCTURE(Rlimit64, "struct rlimit64", "_:2Q")
STRUCTURE(Rusage, "struct rusage",
          "ru_utime:2l ru_stime:2l ru_maxrss:l ru_ixrss:l ru_idrss:l ru_isrss:l ru_minflt:l ru_majflt:l ru_nswap:l "
          "ru_inblock:l ru_oublock:l ru_msgsnd:l ru_msgrcv:l ru_nsignals:l ru_nvcsw:l ru_nivcsw:l")
STRUCTURE(CapabilityHeader, "struct __user_cap_header_struct", "_:2I")
STRUCTURE(CapabilitySets, "struct __user_cap_data_struct", "_:3I")
STRUCTURE(Probe, "", "_:2Q")
STRUCTURE(Utsname, "struct new_utsname", "_:390B")
STRUCTURE(Sysinfo, "struct sysinfo",
          "uptime:l loads:3L totalram:L freeram:L sharedram:L bufferram:L totalswap:L freeswap:L procs:H _:H "
          "totalhigh:L freehigh:L mem_unit:I")

// IPC
#define PERMISSIONS(of) of ".key:i " of ".uid:I " of ".gid:I " of ".cuid:I " of ".cgid:I " of ".mode:I " of ".seq:H _:2L "
STRUCTURE(SemaphoreStatus, "struct semid64_ds", PERMISSIONS("sem_perm") "sem_otime:l sem_ctime:l sem_nsems:L _:2L")
STRUCTURE(QueueStatus, "struct msqid64_ds", PERMISSIONS("msg_perm")
          "msg_stime:l msg_rtime:l msg_ctime:l msg_cbytes:L msg_qnum:L msg_qbytes:L msg_lspid:i msg_lrpid:i _:2L")
STRUCTURE(SegmentStatus, "struct shmid64_ds", PERMISSIONS("shm_perm")
          "shm_segsz:L shm_atime:l shm_dtime:l shm_ctime:l shm_cpid:i shm_lpid:i shm_nattch:L _:2L")
#undef PERMISSIONS
STRUCTURE(SemaphoreChange, "struct sembuf", "_:3H")
STRUCTURE(SemaphoreLimits, "struct seminfo", "_:10I")
STRUCTURE(QueueLimits, "struct msginfo", "_:8I")
STRUCTURE(SegmentLimits, "struct shminfo64", "shmmax:L shmmin:L shmmni:L shmseg:L shmall:L _:4L")
STRUCTURE(SegmentUsage, "struct shm_info", "used_ids:i shm_tot:L shm_rss:L shm_swp:L swap_attempts:L swap_successes:L")
STRUCTURE(QueueAttributes, "struct mq_attr", "mq_flags:l mq_maxmsg:l mq_msgsize:l mq_curmsgs:l _:4l")
