/* fork is safe while other threads map memory, run new code and start threads:
 * every child can do all of those things itself and exit. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "kill_child.h"

/* Writes an 8-byte function that returns value (0..2047). */
static void emit_return(void* at, unsigned value) {
#ifdef __riscv
    uint32_t code[2] = {0x00000513 | value << 20, 0x00008067}; /* li a0; ret */
#elif defined(__aarch64__)
    uint32_t code[2] = {0x52800000 | value << 5, 0xd65f03c0}; /* mov w0; ret */
#else
    uint8_t code[8] = {0xb8, value & 255, value >> 8, 0, 0, 0xc3}; /* mov eax; ret */
#endif
    memcpy(at, code, sizeof code);
}

static int sync_and_call(char* code) {
    __builtin___clear_cache(code, code + 8);
    return ((int (*)(void))code)();
}

static atomic_int stop, wrong;

static void* run_fresh_code(void* value) {
    char* page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    emit_return(page, (long)value);
    mprotect(page, 4096, PROT_READ | PROT_EXEC);
    wrong += sync_and_call(page) != (long)value;
    munmap(page, 4096);
    return NULL;
}

static void work(long value) {
    pthread_t helper;
    run_fresh_code((void*)value);
    if (pthread_create(&helper, NULL, run_fresh_code, (void*)(value + 1)) || pthread_join(helper, NULL)) wrong++;
}

static void* background(void* unused) {
    for (long i = 0; !stop; i++) work(i % 2000);
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, background, NULL);
    for (int round = 0; round < 40 && !failures; round++) {
        int status = -1, waited = 0;
        pid_t pid = fork();
        if (pid == 0) {
            work(round);
            _exit(wrong != 0);
        }
        while (pid > 0 && waitpid(pid, &status, WNOHANG) == 0) {
            if (++waited == 60000) kill_child(pid, SIGKILL);
            usleep(1000);
        }
        CHECK(status == 0, "child %d: status %#x%s", round, status, waited >= 60000 ? " (hung)" : "");
    }
    stop = 1;
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    CHECK(!wrong, "%d wrong results in the parent", wrong);
    return verdict();
}
