// Does what its argument says, for a tool to watch.
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEEP __attribute__((noipa))

static jmp_buf landing;
static volatile long cell = 0x1234;

KEEP long doubled(long n) { return 2 * n; }
KEEP long recurse(long n) {
    volatile long inner = n ? recurse(n - 1) : 0;
    return inner + n;
}
KEEP void escape(void) { longjmp(landing, 1); }
KEEP long survive(void) {
    if (!setjmp(landing)) escape();
    return 7;
}
KEEP void fill(char *text) { (void)text; }
KEEP void replace_code(void *to, const void *from) { (void)to, (void)from; }
KEEP int one(void) { return 1; }
KEEP int two(void) { return 2; }
KEEP void store(volatile long *place) { *place = 5; }
KEEP void handler(int number) { cell = number; }
KEEP void never(void) { puts("never"); }

// `spin` counts its argument down, from its very first instruction: it runs 2 * n + 1 of them.
void trap(void);
void spin(long n);
long unreserved(volatile long *place);
#define FUNCTION(name, code) asm(".text\n.type " name ", @function\n" name ": " code "\nret\n.size " name ", . - " name)
#ifdef __riscv
FUNCTION("trap", ".word 0x0000007b");
FUNCTION("spin", "addi a0, a0, -1; bnez a0, spin");
FUNCTION("unreserved", "sc.d a0, zero, (a0)");
#elif defined(__aarch64__)
FUNCTION("trap", "udf #0");
FUNCTION("spin", "sub x0, x0, 1; cbnz x0, spin");
FUNCTION("unreserved", "stxr w1, xzr, [x0]; mov x0, x1");
#else
FUNCTION("trap", "ud2");
FUNCTION("spin", "dec %rdi; jnz spin");
#endif

KEEP void *work(void *rounds) {
    spin((long)rounds);
    cell = 1;
    return NULL;
}

int main(int count, char **words) {
    const char *what = count > 1 ? words[1] : "";
    if (!strcmp(what, "events")) {
        char text[8] = "";
        fill(text);
        printf("%ld %ld %ld %s\n", doubled(1), recurse(2), survive(), text);
        trap();
        spin(3);
        store(&cell);
        close(999);
        signal(SIGUSR1, handler);
        raise(SIGUSR1);
    } else if (!strcmp(what, "code")) {
        char *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        memcpy(code, one, 8);
        __builtin___clear_cache(code, code + 8);
        printf("%d ", ((int (*)(void))code)());
        replace_code(code, two);
        __builtin___clear_cache(code, code + 8);
        printf("%d\n", ((int (*)(void))code)());
#ifndef __x86_64__
    } else if (!strcmp(what, "unreserved")) {
        const long failed = unreserved(&cell);
        printf("%ld %#lx\n", failed, cell);
#endif
    } else if (!strcmp(what, "threads")) {
        pthread_t threads[4];
        for (int i = 0; i < 4; ++i) pthread_create(&threads[i], NULL, work, (void *)100000);
        for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
    } else if (!strcmp(what, "busy_exit")) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, (void *)-1);
        work((void *)1000000);
    } else if (!strcmp(what, "family")) {
        work((void *)1000);
        if (fork() == 0) {
            work((void *)2000);
            execl(words[0], words[0], "killed", NULL);
        }
        wait(NULL);
    } else if (!strcmp(what, "killed")) {
        work((void *)3000);
        raise(SIGTERM);
    } else if (!strcmp(what, "allocate")) {
        void *volatile block = malloc(1000000);
        free(block);
    } else {
        never();
    }
    return 0;
}
