/* A sampling profiler can unwind from wherever its signal lands, also from inside the vDSO, and so through the frame of
 * its own signal. */
#include <elf.h>
#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/time.h>
#include <time.h>

#include "check.h"

static void* volatile caller;
static volatile int samples, cut_short;

static void sample(void) {
    void* frames[32];
    int count = backtrace(frames, 32), found = 0;
    if (!caller) return;
    for (int i = 0; i < count; i++) found |= frames[i] == caller;
    samples++;
    cut_short += !found;
}

/* Once: with an interval, a handler that a tool slows would leave the program no time to run. */
static void start_timer(void) { setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 2000}}, NULL); }

static void on_timer(int signal) {
    sample();
    start_timer();
}

typedef int Clock(clockid_t, struct timespec*);

/* The C library's own wrapper has no unwind tables on some systems. */
static Clock* find_clock(const char* vdso) {
    const Elf64_Ehdr* file = (const void*)vdso;
    const Elf64_Shdr* sections = (const void*)(vdso + file->e_shoff);
    for (int i = 0; i < file->e_shnum; i++) {
        if (sections[i].sh_type != SHT_DYNSYM) continue;
        const Elf64_Sym* symbols = (const void*)(vdso + sections[i].sh_offset);
        const char* names = vdso + sections[sections[i].sh_link].sh_offset;
        for (size_t k = 0; k < sections[i].sh_size / sizeof *symbols; k++)
            if (strstr(names + symbols[k].st_name, "_clock_gettime")) return (Clock*)(vdso + symbols[k].st_value);
    }
    return NULL;
}

__attribute__((noinline)) static void read_clock(Clock* get_time) {
    struct timespec now;
    caller = __builtin_return_address(0);
    while (samples < 200) get_time(CLOCK_MONOTONIC, &now);
    caller = NULL;
}

static int has_unwind_segment(const Elf64_Ehdr* file) {
    const Elf64_Phdr* segments = (const void*)((const char*)file + file->e_phoff);
    for (int i = 0; i < file->e_phnum; i++)
        if (segments[i].p_type == PT_GNU_EH_FRAME) return 1;
    return 0;
}

int main(void) {
    EXPECT(has_unwind_segment((const void*)getauxval(AT_SYSINFO_EHDR)));
    sample(); /* The first backtrace may load a library, which a handler must not. */
    signal(SIGALRM, on_timer);
    start_timer();
    read_clock(find_clock((const char*)getauxval(AT_SYSINFO_EHDR)));
    signal(SIGALRM, SIG_IGN);
    CHECK(!cut_short, "%d of %d backtraces did not reach main", cut_short, samples);
    return verdict();
}
