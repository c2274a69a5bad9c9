/* stat, statx and epoll exchange structures in the calling architecture's own layout:
 * every field arrives in place and nothing is written past the end. */
#define _FILE_OFFSET_BITS 64
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <sys/personality.h>

#include "check.h"

static void check_stat(void) {
    struct {
        struct stat st;
        uint64_t canary;
    } out = {.canary = 0x1122334455667788};
    struct timespec times[2] = {{1000000001, 111}, {1500000002, 222}};
    struct statx wide = {0};
    int fd = fileno(tmpfile());
    CHECK(!ftruncate(fd, 0x123456789) && !fchmod(fd, 0641) && !futimens(fd, times), "cannot prepare a file");
    CHECK(fstat(fd, &out.st) == 0 && out.canary == 0x1122334455667788, "fstat failed or wrote too much");
    struct stat* st = &out.st;
    CHECK(st->st_mode == (S_IFREG | 0641) && st->st_nlink == 0, "mode %o, links %ld", st->st_mode, (long)st->st_nlink);
    CHECK(st->st_size == 0x123456789 && st->st_uid == geteuid(), "size %#lx, owner %d", st->st_size, st->st_uid);
    CHECK(st->st_atime == 1000000001 && st->st_atim.tv_nsec == 111, "access time %ld", st->st_atime);
    CHECK(st->st_mtime == 1500000002 && st->st_mtim.tv_nsec == 222, "modification time %ld", st->st_mtime);
    CHECK(statx(fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &wide) == 0, "statx failed");
    CHECK(wide.stx_ino == st->st_ino && wide.stx_blksize == st->st_blksize && wide.stx_gid == st->st_gid &&
              makedev(wide.stx_dev_major, wide.stx_dev_minor) == st->st_dev,
          "statx and fstat disagree");
}

static void check_epoll(void) {
    const uint64_t tag = 0xa1b2c3d4e5f60700;
    struct epoll_event events[6];
    int poller = epoll_create1(0), seen = 0, ends[2];
    for (int i = 0; i < 5; i++) {
        CHECK(pipe(ends) == 0 && write(ends[1], "x", 1) == 1, "pipe failed");
        struct epoll_event interest = {EPOLLIN | EPOLLOUT, {.u64 = tag + i}};
        epoll_ctl(poller, EPOLL_CTL_ADD, ends[i % 2], &interest);
    }
    memset(events, 0xee, sizeof events);
    int count = epoll_wait(poller, events, 5, 0);
    for (int i = 0; i < count; i++) {
        uint64_t index = events[i].data.u64 - tag;
        CHECK(index < 5 && events[i].events == (index % 2 ? EPOLLOUT : EPOLLIN), "event %d: mask %#x, data %#lx", i,
              events[i].events, index + tag);
        seen |= 1 << (index & 7);
    }
    CHECK(count == 5 && seen == 31, "%d events, set %#x", count, seen);
    CHECK(events[5].events == 0xeeeeeeee, "epoll_wait wrote past the array");
}

int main(void) {
#ifdef __riscv
    const char* machine = "riscv64";
#elif defined(__aarch64__)
    const char* machine = "aarch64";
#elif defined(__i386__)
    const char* machine = "i686";
    personality(PER_LINUX32);
#else
    const char* machine = "x86_64";
#endif
    struct utsname name;
    CHECK(uname(&name) == 0 && !strcmp(name.machine, machine), "uname machine is %s", name.machine);
    check_stat();
    check_epoll();
    return verdict();
}
