/* Structures with longs and pointers reach the kernel, and come back, in the 32-bit layout. */
#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>

#include "check.h"

static siginfo_t seen;
static void note(int signal, siginfo_t* info, void* context) { seen = *info; }

static void files(void) {
    const int file = memfd_create("file", 0);
    const long long far = 5LL << 30;
    char text[4] = "";
    unsigned older[16];
    struct stat64 status;
    EXPECT_EQUAL(pwrite64(file, "far", 4, far), 4);
    EXPECT_EQUAL(preadv64v2(file, &(struct iovec){text, 4}, 1, far, 0), 4);
    EXPECT(!strcmp(text, "far") && lseek64(file, -4, SEEK_END) == far);
    EXPECT(!strcmp(mmap64(NULL, 4, PROT_READ, MAP_SHARED, file, far), "far"));
    EXPECT(syscall(SYS_fstat64, file, &status) == 0 && status.st_size == far + 4 && status.__st_ino == (long)status.st_ino);
    EXPECT_ERROR(syscall(SYS_fstat, file, older), EOVERFLOW);

    struct flock64 large = {F_WRLCK, SEEK_SET, far, 1};
    struct flock small = {F_WRLCK};
    EXPECT_EQUAL(syscall(SYS_fcntl64, file, F_OFD_SETLK, &large), 0);
    EXPECT_ERROR(syscall(SYS_fcntl64, file, 5, &small), EOVERFLOW);
    large = (struct flock64){F_WRLCK};
    EXPECT(syscall(SYS_fcntl64, file, F_GETLK64, &large) == 0 && large.l_start == far && large.l_len == 1);

    unsigned set[2] = {1 << file, 77};
    EXPECT(syscall(SYS__newselect, file + 1, set, NULL, NULL, (long[]){0, 0}) == 1 && set[0] == 1U << file && set[1] == 77);
}

static void signals(void) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = note, .sa_flags = SA_SIGINFO}, NULL);
    sigqueue(getpid(), SIGUSR1, (union sigval){.sival_ptr = &seen});
    EXPECT(seen.si_pid == getpid() && seen.si_value.sival_ptr == &seen);

    timer_t timer;
    long sleep[2] = {9, 0}, left[3] = {0, 0, 77};
    timer_create(CLOCK_MONOTONIC, &(struct sigevent){{.sival_int = 42}, SIGUSR1, SIGEV_SIGNAL}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){{0, 20000000}, {0, 20000000}}, NULL);
    EXPECT_ERROR(syscall(SYS_nanosleep, sleep, left), EINTR);
    timer_delete(timer);
    EXPECT(seen.si_value.sival_int == 42 && left[0] > 0 && left[0] <= 9 && left[2] == 77);

    const pid_t child = fork();
    if (child == 0) _exit(7);
    EXPECT(waitid(P_PID, child, &seen, WEXITED) == 0 && seen.si_pid == child && seen.si_status == 7);
    EXPECT(syscall(SYS_signal, SIGUSR2, SIG_IGN) == 0 && syscall(SYS_signal, SIGUSR2, SIG_DFL) == (long)SIG_IGN);
    unsigned masks[2] = {1 << (SIGUSR2 - 1), 77};
    EXPECT(syscall(SYS_sigprocmask, SIG_BLOCK, masks, NULL) == 0 && syscall(SYS_sigprocmask, SIG_BLOCK, NULL, masks) == 0);
    EXPECT(masks[0] & 1 << (SIGUSR2 - 1) && masks[1] == 77);
}

static void system_v(void) {
    struct {
        long type;
        char text[4];
    } message = {5, "abc"}, got = {0};
    struct msqid_ds queue_status;
    const int queue = msgget(IPC_PRIVATE, 0600);
    EXPECT(msgsnd(queue, &message, 4, 0) == 0 && msgctl(queue, IPC_STAT, &queue_status) == 0);
    EXPECT(queue_status.msg_qnum == 1 && queue_status.msg_lspid == getpid() && queue_status.msg_perm.mode == 0600);
    EXPECT(msgrcv(queue, &got, 4, -9, 0) == 4 && !memcmp(&got, &message, sizeof got));
    msgctl(queue, IPC_RMID, NULL);

    struct semid_ds set_status;
    const int set = semget(IPC_PRIVATE, 3, 0600);
    EXPECT(semctl(set, 1, SETVAL, 6) == 0 && semop(set, &(struct sembuf){1, -2}, 1) == 0 && semctl(set, 1, GETVAL) == 4);
    EXPECT(semctl(set, 0, IPC_STAT, &set_status) == 0 && set_status.sem_nsems == 3);
    semctl(set, 0, IPC_RMID);

    struct shmid_ds segment_status;
    const int segment = shmget(IPC_PRIVATE, 8192, 0600);
    char* place = shmat(segment, NULL, 0);
    EXPECT(place[8191] == 0 && shmctl(segment, IPC_STAT, &segment_status) == 0);
    EXPECT(segment_status.shm_segsz == 8192 && segment_status.shm_cpid == getpid() && shmdt(place) == 0);
    shmctl(segment, IPC_RMID, NULL);
}

static void sockets(void) {
    const int end = socket(AF_INET, SOCK_DGRAM, 0);
    struct timeval timeout = {3, 500000}, back;
    socklen_t size = sizeof back;
    EXPECT(setsockopt(end, SOL_SOCKET, SO_RCVTIMEO, &timeout, size) == 0);
    EXPECT(getsockopt(end, SOL_SOCKET, SO_RCVTIMEO, &back, &size) == 0 && size == 8 && !memcmp(&back, &timeout, size));

    struct ifreq requests[2] = {{"lo"}, {"kept"}}, all[16];
    EXPECT(ioctl(end, SIOCGIFFLAGS, requests) == 0 && requests[0].ifr_flags & IFF_LOOPBACK);
    EXPECT(!strcmp(requests[1].ifr_name, "kept"));
    struct ifconf list = {sizeof all, {(char*)all}};
    EXPECT(ioctl(end, SIOCGIFCONF, &list) == 0 && list.ifc_len % sizeof *all == 0);
    for (unsigned i = 0; i < list.ifc_len / sizeof *all; i++) EXPECT_EQUAL(all[i].ifr_addr.sa_family, AF_INET);
    EXPECT_ERROR(ioctl(end, _IOR('z', 1, long), &back), ENOTTY);
}

static void limits(void) {
    unsigned pair[2];
    struct sysinfo machine;
    struct rlimit64 file_size;
    EXPECT(syscall(SYS_ugetrlimit, RLIMIT_FSIZE, pair) == 0 && syscall(SYS_setrlimit, RLIMIT_FSIZE, pair) == 0);
    EXPECT(getrlimit64(RLIMIT_FSIZE, &file_size) == 0 && (pair[1] == ~0U) == (file_size.rlim_max == RLIM64_INFINITY));
    char line[64];
    unsigned long long kibibytes = 0;
    sscanf(fgets(line, sizeof line, fopen("/proc/meminfo", "r")), "MemTotal: %llu", &kibibytes);
    EXPECT(sysinfo(&machine) == 0 && (unsigned long long)machine.totalram * machine.mem_unit >> 20 == kibibytes >> 10);
    EXPECT_EQUAL(syscall(SYS_getuid), getuid() > 0xffff ? 65534 : getuid());
}

int main(void) {
    files();
    signals();
    system_v();
    sockets();
    limits();
    return verdict();
}
