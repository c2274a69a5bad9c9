/* AT_HWCAP, riscv_hwprobe and /proc/cpuinfo agree, and traps raise the signals that Linux gives them. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <ucontext.h>

#include "check.h"

enum { HWPROBE = 258, KEY_BASE = 3, KEY_EXTENSIONS = 4, KEY_HIGHEST_ADDRESS = 7 };

static siginfo_t seen;
static volatile unsigned long seen_pc;

static void skip_instruction(int signal, siginfo_t* info, void* context) {
    seen = *info;
    seen_pc = ((ucontext_t*)context)->uc_mcontext.__gregs[REG_PC];
    ((ucontext_t*)context)->uc_mcontext.__gregs[REG_PC] += 4;
}

#define EXPECT_TRAP(word, signal, code)                                                                         \
    do {                                                                                                        \
        unsigned long pc;                                                                                       \
        sigaction(signal, &(struct sigaction){.sa_sigaction = skip_instruction, .sa_flags = SA_SIGINFO}, NULL); \
        __asm__ volatile("lla %0, 1f\n1: .word " #word : "=r"(pc) : : "memory");                                \
        EXPECT(seen.si_signo == signal && seen.si_code == code && seen.si_addr == (void*)pc && seen_pc == pc);  \
    } while (0)

int main(void) {
    static char cpuinfo[4096];
    long probes[3][2] = {{KEY_BASE}, {KEY_EXTENSIONS}, {1000, 5}};
    EXPECT(read(open("/proc/cpuinfo", O_RDONLY), cpuinfo, sizeof cpuinfo - 1) > 0 && strstr(cpuinfo, "rv64imafdc"));
    EXPECT_EQUAL(getauxval(AT_HWCAP), 0x20112d);
    EXPECT_EQUAL(syscall(HWPROBE, probes, 3, 0, NULL, 0), 0);
    EXPECT(probes[0][1] == 1 && probes[2][0] == -1 && probes[2][1] == 0);
    EXPECT_EQUAL(probes[1][1] & 7, 7); /* F and D, C, and V */
    const char* names[64] = {[3] = "_zba", [4] = "_zbb", [5] = "_zbs", [7] = "_zbc", [27] = "_zfh", [35] = "_zicond"};
    for (int bit = 0; bit < 64; bit++) {
        if (names[bit]) CHECK(!!strstr(cpuinfo, names[bit]) == (probes[1][1] >> bit & 1), "%s disagrees", names[bit]);
    }
    long highest[2] = {KEY_HIGHEST_ADDRESS};
    EXPECT_EQUAL(syscall(HWPROBE, highest, 1, 0, NULL, 0), 0);
    EXPECT((long)&highest < highest[1] && !strstr(cpuinfo, "sv39") == (highest[1] > 1L << 38));
    EXPECT_ERROR(syscall(HWPROBE, probes, 3, 0, NULL, 2), EINVAL);
    EXPECT_ERROR(syscall(HWPROBE, 64, 1, 0, NULL, 0), EFAULT);

    EXPECT_TRAP(0x00100073, SIGTRAP, TRAP_BRKPT); /* ebreak */
    EXPECT_TRAP(0x30200073, SIGILL, ILL_ILLOPC);  /* mret */
    return verdict();
}
