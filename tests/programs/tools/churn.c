/* Repeats one thing 100,000 times, and prints the peak memory in KiB after a fifth of them and at the end. */
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "check.h"

static void* echo(void* value) { return value; }

static void start_thread(long round) {
    pthread_t thread;
    void* result = NULL;
    EXPECT(!pthread_create(&thread, NULL, echo, (void*)round) && !pthread_join(thread, &result));
    EXPECT_EQUAL(result, round);
}

static void run_new_code(long round) {
    uint64_t value = round % 2048;
#ifdef __riscv
    uint64_t code = 0x0000806700000513 | value << 20; /* li a0; ret */
#elif defined(__aarch64__)
    uint64_t code = 0xd65f03c052800000 | value << 5; /* mov w0; ret */
#else
    uint64_t code = 0xc300000000b8 | value << 8; /* mov eax; ret */
#endif
    char* page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, &code, sizeof code);
    mprotect(page, 4096, PROT_READ | PROT_EXEC);
    __builtin___clear_cache(page, page + sizeof code);
    EXPECT_EQUAL(((int (*)(void))page)(), value);
    munmap(page, 4096);
}

static void spawn(long round) {
    pid_t child = vfork();
    if (child == 0) _exit(round % 256);
    EXPECT_EQUAL(status_of(child), round % 256 << 8);
}

/* getrusage would count the peak of the program that ran before the exec. */
static void print_peak_memory(void) {
    FILE* status = fopen("/proc/self/status", "r");
    char line[256];
    long size;
    while (fgets(line, sizeof line, status)) {
        if (sscanf(line, "VmHWM: %ld", &size) == 1) printf("%ld\n", size);
    }
    fclose(status);
}

int main(int argc, char** argv) {
    void (*action)(long) = !strcmp(argv[1], "threads") ? start_thread : !strcmp(argv[1], "code") ? run_new_code : spawn;
    for (long round = 1; round <= 100000 && !failures; round++) {
        action(round);
        if (round == 20000 || round == 100000) print_peak_memory();
    }
    return failures != 0;
}
