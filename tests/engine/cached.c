// A guest for the disk cache's tests. It prints ANSWER and a checksum that takes hot loops, indirect calls and faults
// to work out. Given libraries, it prints each one's answer instead, and unloads it before it loads the next.
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

// Large files are hashed less often than small ones.
#ifdef LARGE
__asm__(".pushsection .text\n.skip 2000000\n.popsection");
#endif

__attribute__((noipa)) int answer(void) { return ANSWER; }

// Its translation is larger than the smallest code cache.
#if defined(LONG) && defined(__riscv)
__asm__(".pushsection .text\nlong_function:\n.rept 12000\nj 1f\n1:\n.endr\nret\n.popsection");
#elif defined(LONG) && defined(__aarch64__)
__asm__(".pushsection .text\nlong_function:\n.rept 12000\nb 1f\n1:\n.endr\nret\n.popsection");
#elif defined(LONG)
__asm__(".pushsection .text\nlong_function:\n.rept 12000\njmp 1f\n1:\n.endr\nret\n.popsection");
#endif
__attribute__((visibility("hidden"))) void long_function(void);

#ifndef LIBRARY
static sigjmp_buf recovery;
static void recover(int number) { siglongjmp(recovery, number); }
static int compare(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

#ifdef LOADS
static int print_answers(char** libraries) {
    for (; *libraries; ++libraries) {
        void* library = dlopen(*libraries, RTLD_NOW);
        int (*function)(void) = dlsym(library, "answer");
        int sum = 0;
        for (int i = 0; i < 1000; ++i) sum += function();
        printf("%d\n", sum / 1000);
        dlclose(library);
    }
    return 0;
}
#endif

int main(int count, char** words) {
#ifdef LOADS
    if (count > 1) return print_answers(words + 1);
#endif
    static int numbers[5000];
    static volatile unsigned checksum;
    for (int i = 0; i < 5000; ++i) numbers[i] = i * 7919 % 10007;
#ifdef LONG
    for (int i = 0; i < 2; ++i) long_function();
#endif
#ifdef CLAIMS
    // Where the images of a position-independent program and its libraries are.
    char* const far_below = (char*)((unsigned long)main & -65536) - (950 << 20);
    if (mmap(far_below, 700 << 20, PROT_NONE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != far_below) return 1;
#endif
#ifdef DETOURS
    // A larger host page refuses these accesses, since it also holds a guard page.
    volatile char* const guarded = mmap(NULL, 3 << 12, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mprotect((char*)guarded + (1 << 12), 1 << 12, PROT_NONE) != 0) return 1;
    for (int i = 0; i < 1000; ++i) guarded[i] = 1;
#endif
    qsort(numbers, 5000, sizeof *numbers, compare);
    signal(SIGSEGV, recover);
    if (!sigsetjmp(recovery, 1)) {
        int* volatile from = numbers;
        for (int i = 0;; from = ++i < 5000 ? numbers + i : NULL) checksum = checksum * 31 + *from;
    }
    printf("%d %u\n", answer(), checksum);
}
#endif
