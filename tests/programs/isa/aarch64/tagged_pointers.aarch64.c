/* Loads, stores and atomics ignore an address's top byte, and a fault reports the address without it.
 * mprotect ignores it too, and other calls do once the process has asked for that. */
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "check.h"

#define TAG(pointer, tag) ((char*)((uintptr_t)(pointer) | (uintptr_t)(tag) << 56))
static sigjmp_buf escape;
static void* volatile reported;

static void fault(int sig, siginfo_t* info, void* context) {
    (void)context;
    reported = info->si_addr;
    siglongjmp(escape, sig);
}

// The kernel follows these pointers, and writes to the message too.
static void pass_tags_in_structures(char* page) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0, "socketpair failed");
    memcpy(page + 200, "abcdef", 6);
    struct iovec from[] = {{TAG(page + 200, 3), 2}, {page + 202, 4}}, to = {TAG(page + 300, 4), 5};
    EXPECT_EQUAL(writev(ends[1], (struct iovec*)TAG(from, 5), 2), 6);
    struct msghdr message = {.msg_iov = (struct iovec*)TAG(&to, 6), .msg_iovlen = 1};
    EXPECT_EQUAL(recvmsg(ends[0], &message, 0), 5);
    EXPECT(memcmp(page + 300, "abcde", 5) == 0 && message.msg_flags == MSG_TRUNC);
    EXPECT((char*)message.msg_iov == TAG(&to, 6) && to.iov_base == TAG(page + 300, 4));
}

int main(void) {
    int ends[2];
    char* page = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char* volatile one = TAG(page, 0xb4), * volatile two = TAG(page, 0x01);
    CHECK(pipe(ends) == 0, "pipe failed");
    memset(one, 7, 4096);
    __atomic_fetch_add((long*)two, 1, __ATOMIC_SEQ_CST);
    CHECK(*(volatile char*)page == 8 && one[4095] == 7 && !memcmp(one, two, 4096), "tagged accesses went elsewhere");
    CHECK(write(ends[1], one, 4) == -1 && errno == EFAULT, "write took a tagged pointer before it was asked to");
    CHECK(prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE, 0L, 0L, 0L) == 0, "PR_SET_TAGGED_ADDR_CTRL failed");
    CHECK(prctl(PR_GET_TAGGED_ADDR_CTRL, 0L, 0L, 0L, 0L) & PR_TAGGED_ADDR_ENABLE, "the setting is not read back");
    CHECK(write(ends[1], one, 4) == 4 && read(ends[0], two + 100, 4) == 4 && page[100] == 8,
          "calls refuse tagged pointers");
    pass_tags_in_structures(page);
    CHECK(mprotect(one, 4096, PROT_READ) == 0, "mprotect of a tagged pointer failed");
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = fault, .sa_flags = SA_SIGINFO}, NULL);
    if (!sigsetjmp(escape, 1)) *(volatile char*)(one + 24) = 1;
    CHECK(reported == page + 24, "the fault is reported at %p, want %p", reported, page + 24);
    return verdict();
}
