// Starting a tracee and following it.
#pragma once

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include "kill_child.h"
#include "supervision/calls.h"

enum { CALL_STOP = SIGTRAP | 0x80 };
#define EVENT(name) (SIGTRAP | PTRACE_EVENT_##name << 8)
#define EXPECT_STOP(child, status) EXPECT_EQUAL(status_of(child), (status) << 8 | 0x7f)
// Goes on to the next stop, which must be this one.
#define ADVANCE(request, child, status)                \
    do {                                               \
        EXPECT_EQUAL(ptrace(request, child, 0, 0), 0); \
        EXPECT_STOP(child, status);                    \
    } while (0)
#define FINISH(child, status)                              \
    do {                                                   \
        EXPECT_EQUAL(ptrace(PTRACE_CONT, child, 0, 0), 0); \
        EXPECT_EQUAL(status_of(child), status);            \
    } while (0)

// The child is stopped just before `body`, and exits with its result.
static inline pid_t start_traced(int (*body)(void), long options) {
    const pid_t child = fork();
    if (child == 0) {
        REQUIRE(ptrace(PTRACE_TRACEME, 0, 0, 0) == 0, "PTRACE_TRACEME");
        syscall(SYS_kill, getpid(), SIGSTOP);
        _exit(body());
    }
    EXPECT_STOP(must_have_started(child), SIGSTOP);
    EXPECT_EQUAL(ptrace(PTRACE_SETOPTIONS, child, 0, options | PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL), 0);
    return child;
}

// Gives the size that the set has.
static inline long transfer_set(int request, pid_t child, int type, void* bytes, size_t size) {
    struct iovec span = {bytes, size};
    return ptrace(request, child, type, &span) == 0 ? (long)span.iov_len : -1;
}

static inline unsigned long get_word(pid_t child, int place) {
    unsigned long words[64] = {0};
    EXPECT(transfer_set(PTRACE_GETREGSET, child, NT_PRSTATUS, words, sizeof words) > 0);
    return words[place];
}

static inline void set_word(pid_t child, int place, unsigned long value) {
    unsigned long words[64];
    const long size = transfer_set(PTRACE_GETREGSET, child, NT_PRSTATUS, words, sizeof words);
    words[place] = value;
    EXPECT_EQUAL(transfer_set(PTRACE_SETREGSET, child, NT_PRSTATUS, words, size), size);
}

static inline unsigned long message_of(pid_t child) {
    unsigned long message = 0;
    EXPECT_EQUAL(ptrace(PTRACE_GETEVENTMSG, child, 0, &message), 0);
    return message;
}

static inline siginfo_t signal_of(pid_t child) {
    siginfo_t info = {0};
    EXPECT_EQUAL(ptrace(PTRACE_GETSIGINFO, child, 0, &info), 0);
    return info;
}

static inline struct __ptrace_syscall_info call_of(pid_t child) {
    struct __ptrace_syscall_info call = {0};
    EXPECT(ptrace(PTRACE_GET_SYSCALL_INFO, child, sizeof call, &call) > 0);
    EXPECT_EQUAL(call.arch, OWN_ARCH);
    return call;
}
