// The architecture's part in system calls, as filters, tracers and signal handlers see it.
#pragma once

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "check.h"

// WORD_ gives a place in NT_PRSTATUS.
#if defined(__x86_64__)
enum { WORD_PC = 16, WORD_SP = 19, WORD_ARGUMENT = 14, WORD_RESULT = 10, WORD_NUMBER = 15 };
#define OWN_ARCH AUDIT_ARCH_X86_64
#define RESULT_IN(context) ((ucontext_t*)(context))->uc_mcontext.gregs[REG_RAX]
#elif defined(__i386__)
enum { WORD_PC = 12, WORD_SP = 15, WORD_ARGUMENT = 0, WORD_RESULT = 6, WORD_NUMBER = 11 };
#define OWN_ARCH AUDIT_ARCH_I386
#define RESULT_IN(context) ((ucontext_t*)(context))->uc_mcontext.gregs[REG_EAX]
#elif defined(__aarch64__)
enum { WORD_PC = 32, WORD_SP = 31, WORD_ARGUMENT = 0, WORD_RESULT = 0 };
#define OWN_ARCH AUDIT_ARCH_AARCH64
#define RESULT_IN(context) ((ucontext_t*)(context))->uc_mcontext.regs[0]
#else
enum { WORD_PC = 0, WORD_SP = 2, WORD_ARGUMENT = 10, WORD_RESULT = 10, WORD_NUMBER = 17 };
#define OWN_ARCH AUDIT_ARCH_RISCV64
#define RESULT_IN(context) ((ucontext_t*)(context))->uc_mcontext.__gregs[10]
#endif

#define LOAD(field) BPF_STMT(BPF_LD | BPF_ABS, offsetof(struct seccomp_data, field))
#define UNLESS(value, skip) BPF_JUMP(BPF_JMP | BPF_JEQ, value, 0, skip)
#define ANSWER(action) BPF_STMT(BPF_RET, action)
#define INSTALL(flags, ...)                                    \
    install_filter(flags, (struct sock_filter[]){__VA_ARGS__}, \
                   sizeof((struct sock_filter[]){__VA_ARGS__}) / sizeof(struct sock_filter))

static inline long install_filter(unsigned flags, struct sock_filter* program, unsigned short length) {
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &(struct sock_fprog){length, program});
}

static inline long answer_call(unsigned flags, int number, unsigned action) {
    return INSTALL(flags, LOAD(arch), UNLESS(OWN_ARCH, 3), LOAD(nr), UNLESS(number, 1), ANSWER(action),
                   ANSWER(SECCOMP_RET_ALLOW));
}

static inline void catch_with(int signal, void (*handler)(int, siginfo_t*, void*), int flags) {
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags}, NULL);
}
