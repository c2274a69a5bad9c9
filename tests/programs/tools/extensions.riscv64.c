/* Prints the optional extensions three times: those that run, those in riscv_hwprobe and those in /proc/cpuinfo. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

static volatile int illegal;

static void skip_instruction(int signal, siginfo_t* info, void* context) {
    illegal++;
    ((ucontext_t*)context)->uc_mcontext.__gregs[REG_PC] += 4;
}

/* Runs an extension's first and last rows of the table, which must fare alike. */
#define TRY(name, first, last)                                         \
    illegal = 0;                                                       \
    __asm__ volatile(".word " #first "\n.word " #last : : : "memory"); \
    printf("%s ", illegal == 0 ? name : illegal == 2 ? "" : "part")

int main(void) {
    sigaction(SIGILL, &(struct sigaction){.sa_sigaction = skip_instruction, .sa_flags = SA_SIGINFO}, NULL);
    TRY("zicond", 0x0e005033, 0x0e007033); /* czero.eqz, czero.nez */
    TRY("zba", 0x20002033, 0x0800101b);    /* sh1add, slli.uw */
    TRY("zbb", 0x40007033, 0x6b805013);    /* andn, rev8 */
    TRY("zbs", 0x48001033, 0x48005013);    /* bclr, bexti */
    puts("");

    const char* names[] = {"zicond", "zba", "zbb", "zbs"};
    const int bits[] = {35, 3, 4, 5};
    long probe[2] = {4};
    syscall(258, probe, 1, 0, NULL, 0);
    for (int i = 0; i < 4; i++) printf("%s ", probe[1] >> bits[i] & 1 ? names[i] : "");
    puts("");

    static char cpuinfo[4096];
    if (read(open("/proc/cpuinfo", O_RDONLY), cpuinfo, sizeof cpuinfo - 1) <= 0) return 1;
    for (int i = 0; i < 4; i++) printf("%s ", strstr(cpuinfo, names[i]) ? names[i] : "");
    puts("");
    return 0;
}
