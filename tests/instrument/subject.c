// Does what its argument says, for a tool to watch.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEEP __attribute__((noipa))

extern char __executable_start;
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
KEEP void sweep(const volatile char *bytes, long size) {
    for (long i = 0; i < size; i += 64) (void)bytes[i];
}
KEEP void begin(long n) { cell = n; }
KEEP void finish(void) {}
KEEP long chosen(long n) { return n + 1; }
static void *choose(void) { return chosen; }
long indirect(long n) __attribute__((ifunc("choose")));
KEEP void never(void) { puts("never"); }

// `spin` counts its argument down, from its very first instruction: it runs 2 * n + 1 of them.
void trap(void);
void spin(long n);
long unreserved(volatile long *place);
// Its first instruction adds a register to the first argument. The second compares, if the guest has flags.
long is_negative(long a, long b);
#define FUNCTION(name, code) asm(".text\n.type " name ", @function\n" name ": " code "\nret\n.size " name ", . - " name)
#ifdef __riscv
FUNCTION("trap", ".word 0x0000007b");
FUNCTION("spin", "addi a0, a0, -1; bnez a0, spin");
FUNCTION("is_negative", "add a0, a0, a1; nop; sltz a0, a0");
FUNCTION("unreserved", "sc.d a0, zero, (a0)");
#elif defined(__aarch64__)
FUNCTION("trap", "udf #0");
FUNCTION("spin", "sub x0, x0, 1; cbnz x0, spin");
FUNCTION("is_negative", "add x0, x0, x1; cmp x0, 0; cset x0, mi");
FUNCTION("unreserved", "stxr w1, xzr, [x0]; mov x0, x1");
#else
FUNCTION("is_negative", "lea (%rdi,%rsi), %rdi; cmp $0, %rdi; sets %al; movzbl %al, %eax");
FUNCTION("trap", "ud2");
FUNCTION("spin", "dec %rdi; jnz spin");
#endif

KEEP void *work(void *rounds) {
    spin((long)rounds);
    cell = 1;
    return NULL;
}

static int leave(void *unused) { return unused != NULL; }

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
    } else if (!strcmp(what, "phases")) {
        spin(100000);
        begin(5);
        spin(1000);
        finish();
        spin(100000);
    } else if (!strcmp(what, "details")) {
        printf("%ld ", is_negative(1, -5));
        printf("%ld\n", indirect(6));
        spin(1000);
        const int self = open(words[0], O_RDONLY);
        for (int i = 0; i < 2; ++i) {
            char *copy = mmap(NULL, 1 << 20, PROT_READ | PROT_EXEC, MAP_PRIVATE, self, 0);
            ((int (*)(void))(copy + ((char *)one - &__executable_start)))();
            munmap(copy, 1 << 20);
        }
    } else if (!strcmp(what, "sweep")) {
        char *bytes = calloc(1 << 20, 1);
        sweep(bytes, 1 << 20);
        for (int i = 0; i < 100; ++i) sweep(bytes, 16 << 10);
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
    } else if (!strcmp(what, "sharers")) {
        static char stack[64 << 10] __attribute__((aligned(16)));
        for (int i = 0, status; i < 5; ++i) {
            waitpid(clone(leave, stack + sizeof stack, CLONE_VM | SIGCHLD, NULL), &status, 0);
            printf("%d", status);
        }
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
