/* Messages sent and received through socketcall have 32-bit headers, and control messages that are aligned to four bytes
 * and fit a buffer of exactly their size. */
#include <errno.h>
#include <linux/net.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "check.h"


#define CALL(which, ...) syscall(SYS_socketcall, which, (long[]){ __VA_ARGS__ })

int main(void)
{
    int pair[2], ends[2], on = 1, kinds = 0;
    char first[3] = "", second[4] = "";
    long out[CMSG_SPACE(12) / 4], in[(CMSG_SPACE(12) + CMSG_SPACE(sizeof(struct ucred)) + CMSG_SPACE(8)) / 4];
    REQUIRE(CALL(SYS_SOCKETPAIR, AF_UNIX, SOCK_DGRAM, 0, (long)pair) == 0 && pipe(ends) == 0, "socketpair");
    REQUIRE(CALL(SYS_SETSOCKOPT, pair[1], SOL_SOCKET, SO_PASSCRED, (long)&on, 4) == 0, "SO_PASSCRED");
    REQUIRE(CALL(SYS_SETSOCKOPT, pair[1], SOL_SOCKET, SO_TIMESTAMP, (long)&on, 4) == 0, "SO_TIMESTAMP");
    struct iovec whole = { "abcdef", 7 }, parts[] = { { first, 3 }, { second, 4 } };
    struct mmsghdr sent[2] = { { { NULL, 0, &whole, 1, out, sizeof out } }, { { NULL, 0, &whole, 1 } } };
    struct cmsghdr *control = CMSG_FIRSTHDR(&sent[0].msg_hdr);
    *control = (struct cmsghdr){ CMSG_LEN(12), SOL_SOCKET, SCM_RIGHTS };
    memcpy(CMSG_DATA(control), (int[]){ ends[0], ends[1], pair[0] }, 12);
    REQUIRE(CALL(SYS_SENDMMSG, pair[0], (long)sent, 2, 0) == 2, "sendmmsg");
    CHECK(sent[0].msg_len == 7 && sent[1].msg_len == 7, "the lengths sent are wrong");
    struct msghdr got = { NULL, 0, parts, 2, in, sizeof in };
    REQUIRE(CALL(SYS_RECVMSG, pair[1], (long)&got, 0) == 7, "recvmsg");
    CHECK(!memcmp(first, "abc", 3) && !strcmp(second, "def"), "the data is wrong");
    CHECK(got.msg_flags == 0 && got.msg_controllen == sizeof in, "flags %#x, %zu control bytes", got.msg_flags, got.msg_controllen);
    for (control = CMSG_FIRSTHDR(&got); control; control = CMSG_NXTHDR(&got, control)) {
        int *words = (int *)CMSG_DATA(control);
        struct stat status;
        struct timeval now;
        gettimeofday(&now, NULL);
        if (control->cmsg_type == SCM_RIGHTS)
            kinds |= control->cmsg_len == CMSG_LEN(12) && fstat(words[2], &status) == 0 && S_ISSOCK(status.st_mode);
        if (control->cmsg_type == SCM_CREDENTIALS)
            kinds |= (words[0] == getpid()) << 1;
        if (control->cmsg_type == SCM_TIMESTAMP)
            kinds |= (control->cmsg_len == CMSG_LEN(8) && (unsigned)(now.tv_sec - words[0]) < 3) << 2;
    }
    CHECK(kinds == 7, "of descriptors (1), credentials (2) and time (4), only %d arrived right", kinds);
    return verdict();
}
