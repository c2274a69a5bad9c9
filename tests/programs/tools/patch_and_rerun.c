/* For the disk cache's tests: a large library of small functions, and ways to change the first of them.
 *
 *   patch FILE    makes the library, keeps a shared mapping of it, and makes the function return each number that is
 *                 read from the standard input
 *   run FILE      prints what the functions return in all
 *   poke FILE     the same, after another process has made the function return 99 in this one's memory alone
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 3 << 19, FUNCTIONS = 8000, SPACING = 16, POKED = 99 };

static void write_function(void* place, int result) {
#ifdef __riscv
    const uint32_t code[] = {0x00000513 | result << 20, 0x00008067};
#elif defined(__aarch64__)
    const uint32_t code[] = {0x52800000 | result << 5, 0xd65f03c0};
#else
    const uint8_t code[] = {0xb8, result, 0, 0, 0, 0xc3};
#endif
    memcpy(place, code, sizeof code);
}

static int patch(const char* path) {
    const int file = open(path, O_RDWR | O_CREAT, 0644);
    if (ftruncate(file, SIZE)) return 1;
    char* const bytes = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    for (int i = 0; i < FUNCTIONS; i++) write_function(bytes + i * SPACING, 0);
    for (int result; scanf("%d", &result) == 1; fflush(stdout)) {
        write_function(bytes, result);
        puts("patched");
    }
    return 0;
}

static void have_poked(char* code) {
    char path[64], function[SPACING] = "";
    sprintf(path, "/proc/%d/mem", getpid());
    write_function(function, POKED);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    if (fork() == 0) _exit(pwrite(open(path, O_WRONLY), function, SPACING, (off_t)code) != SPACING);
    wait(NULL);
}

int main(int count, char** words) {
    if (!strcmp(words[1], "patch")) return patch(words[2]);
    char* const code = mmap(NULL, lseek(open(words[2], O_RDONLY), 0, SEEK_END), PROT_READ | PROT_EXEC, MAP_PRIVATE,
                            open(words[2], O_RDONLY), 0);
    if (!strcmp(words[1], "poke")) have_poked(code);
    int sum = 0;
    for (int i = 0; i < FUNCTIONS; i++) sum += ((int (*)(void))(code + i * SPACING))();
    printf("%d\n", sum);
    return 0;
}
