/* The older calls that only x86-64 has, made directly: the C library prefers their successors. */
#include <asm/prctl.h>
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <utime.h>

#include "check.h"

#define SUCCEEDS(name, ...) EXPECT_EQUAL(syscall(SYS_##name, __VA_ARGS__), 0)

static void listing(void) {
    char records[1024];
    int found = 0;
    long size = syscall(SYS_getdents, syscall(SYS_open, ".", O_RDONLY), records, sizeof records);
    for (long at = 0, length; at < size; at += length) {
        length = *(unsigned short*)&records[at + 16];
        char type = records[at + length - 1];
        found += !strcmp(&records[at + 18], "link") && (type == DT_LNK || type == DT_UNKNOWN);
    }
    EXPECT_EQUAL(found, 1);
}

static void files(void) {
    char folder[] = "/tmp/legacy-XXXXXX", target[8] = "";
    struct stat status;
    EXPECT(mkdtemp(folder) && chdir(folder) == 0);
    EXPECT_EQUAL(write(syscall(SYS_creat, "first", 0600), "abc", 3), 3);
    SUCCEEDS(rename, "first", "second");
    SUCCEEDS(renameat, AT_FDCWD, "second", AT_FDCWD, "file");
    SUCCEEDS(link, "file", "twin");
    SUCCEEDS(symlink, "file", "link");
    SUCCEEDS(chmod, "link", 0604);
    SUCCEEDS(chown, "link", -1, -1);
    SUCCEEDS(lchown, "link", -1, -1);
    SUCCEEDS(access, "link", R_OK);
    SUCCEEDS(utime, "link", &(struct utimbuf){100, 200});
    SUCCEEDS(stat, "link", &status);
    EXPECT(status.st_mode == (S_IFREG | 0604) && status.st_nlink == 2 && status.st_size == 3 && status.st_mtime == 200);
    SUCCEEDS(utimes, "file", (struct timeval[]){{1, 2}, {3, 4}});
    EXPECT_ERROR(syscall(SYS_utimes, "file", (struct timeval[]){{1, 1000000}, {3, 4}}), EINVAL);
    EXPECT(stat("file", &status) == 0 && status.st_mtim.tv_nsec == 4000);
    EXPECT(syscall(SYS_lstat, "link", &status) == 0 && S_ISLNK(status.st_mode));
    EXPECT(syscall(SYS_readlink, "link", target, 7) == 4 && !strcmp(target, "file"));
    listing();
    SUCCEEDS(mknod, "fifo", S_IFIFO | 0600, 0);
    SUCCEEDS(mkdir, "folder", 0700);
    SUCCEEDS(rmdir, "folder");
    const char* names[] = {"file", "twin", "link", "fifo"};
    for (int i = 0; i < 4; i++) SUCCEEDS(unlink, names[i]);
    SUCCEEDS(rmdir, folder);
}

static void on_alarm(int signal) {}

static void waiting(void) {
    int ends[2];
    struct timeval timeout = {0, 1000};
    struct epoll_event event = {EPOLLIN, {.u64 = -2}};
    SUCCEEDS(pipe, ends);
    EXPECT_EQUAL(syscall(SYS_dup2, ends[0], ends[0]), ends[0]);
    EXPECT_ERROR(syscall(SYS_dup2, 999, 999), EBADF);
    SUCCEEDS(poll, &(struct pollfd){ends[0], POLLIN}, 1, 1);
    SUCCEEDS(select, 0, NULL, NULL, NULL, &timeout);
    EXPECT_EQUAL(timeout.tv_usec, 0);

    int poller = syscall(SYS_epoll_create, 1);
    EXPECT_ERROR(syscall(SYS_epoll_create, 0), EINVAL);
    epoll_ctl(poller, EPOLL_CTL_ADD, syscall(SYS_eventfd, 1), &event);
    EXPECT(syscall(SYS_epoll_wait, poller, &event, 1, -1) == 1 && event.data.u64 == -2UL);

    SUCCEEDS(alarm, 1000);
    EXPECT(syscall(SYS_alarm, 0) > 900);
    signal(SIGALRM, on_alarm);
    ualarm(1000, 1000);
    EXPECT_ERROR(syscall(SYS_pause), EINTR);
    ualarm(0, 0);
}

static void process(void) {
    long word = 1234, base = 0, through_segment;
    SUCCEEDS(arch_prctl, ARCH_SET_GS, &word);
    SUCCEEDS(arch_prctl, ARCH_GET_GS, &base);
    __asm__ volatile("mov %%gs:0, %0" : "=r"(through_segment) : : "memory");
    EXPECT(base == (long)&word && through_segment == 1234);
    EXPECT_ERROR(syscall(SYS_arch_prctl, ARCH_SET_GS, -4096L), EPERM);
    EXPECT_ERROR(syscall(SYS_arch_prctl, ARCH_GET_FS, 64), EFAULT);

    EXPECT((unsigned long)mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0) < 1UL << 31);
    EXPECT_EQUAL(syscall(SYS_getpgrp), getpgid(0));
    long now = syscall(SYS_time, &word);
    EXPECT(now > 1000000000 && now == word);
    pid_t child = syscall(SYS_fork);
    if (child == 0) _exit(2);
    EXPECT_EQUAL(status_of(child), 2 << 8);
}

int main(void) {
    files();
    waiting();
    process();
    return verdict();
}
