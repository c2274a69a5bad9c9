/* The guest of the command line tests: does what each argument says, in turn. */
#include <fcntl.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "generated_code.h"

__attribute__((noipa)) void store_to(volatile int* address) { *address = 1; }

__attribute__((noipa)) void run_illegal_instruction(void) {
#ifdef __riscv
    __asm__ volatile("unimp");
#elif defined(__aarch64__)
    __asm__ volatile("udf #0");
#else
    __asm__ volatile("ud2");
#endif
}

static void print_file(const char* path) {
    char text[256];
    int file = open(path, O_RDONLY);
    ssize_t size = read(file, text, sizeof text);
    if (size < 0) perror(path);
    close(file);
    if (size > 0) fwrite(text, 1, size, stdout);
}

static void unmount_in_child(const char* path) {
    if (fork() == 0) {
        if (umount2(path, MNT_DETACH)) perror(path);
        _exit(0);
    }
    wait(NULL);
}

static void run_to_end(const char* path) {
    if (fork() == 0) _exit(execl(path, path, NULL));
    wait(NULL);
}

/* Each runs much code that the parent never does. */
static void fork_workers(int count) {
    while (count-- > 0) {
        if (fork() == 0) _exit(regcomp(&(regex_t){0}, "(a|b)*[c-f]{2,3}$", REG_EXTENDED));
        wait(NULL);
    }
}

static void redirect_errors(const char* path) {
    const int file = open(path, O_WRONLY | O_CREAT, 0600);
    dup2(file, 2);
    if (file != 2) close(file);
}

/* It lives until its standard input ends. */
static void become_daemon(void) {
    if (fork() != 0) _exit(0);
    close(1);
    close(2);
    _exit(read(0, &(char){0}, 1));
}

/* Adds 100 functions to a page that is never writable and executable at once, and calls all of them after each. */
static void grow_code(void) {
    char* page = map_anonymous(PAGE, RW);
    long sum = 0;
    for (int last = 0; last < 100; last++) {
        mprotect(page, PAGE, RW);
        emit_function(page + 32 * last, last);
        mprotect(page, PAGE, RX);
        flush_function(page + 32 * last);
        for (int i = 0; i <= last; i++) sum += call_function(page + 32 * i);
    }
    printf("%ld\n", sum);
}

int main(int argc, char** argv) {
    struct utsname system;
    struct rlimit stack;
    uname(&system);
    getrlimit(RLIMIT_STACK, &stack);
    setvbuf(stdout, NULL, _IONBF, 0);
    for (char** word = argv + 1; *word; word++) {
        const char* action = *word;
        if (!strcmp(action, "name")) puts(argv[0]);
        if (!strcmp(action, "path")) puts((char*)getauxval(AT_EXECFN));
        if (!strcmp(action, "machine")) puts(system.machine);
        if (!strcmp(action, "release")) puts(system.release);
        if (!strcmp(action, "stack")) printf("%ld\n", stack.rlim_cur);
        if (!strcmp(action, "user")) printf("%d\n", geteuid());
        if (!strcmp(action, "secure")) printf("%lu\n", getauxval(AT_SECURE));
        if (!strcmp(action, "random")) printf("%lx\n", *(long*)getauxval(AT_RANDOM));
        if (!strcmp(action, "become") && setuid(atoi(*++word))) perror("setuid");
        if (!strcmp(action, "descriptor")) printf("%d\n", dup(1));
        if (!strcmp(action, "environment")) {
            for (char** entry = environ; *entry; entry++) puts(*entry);
        }
        if (!strcmp(action, "echo")) puts(*++word);
        if (!strcmp(action, "cat")) print_file(*++word);
        if (!strcmp(action, "chroot") && (chroot(*++word) || chdir("/"))) perror("chroot");
        if (!strcmp(action, "unmount")) unmount_in_child(*++word);
        if (!strcmp(action, "close")) close(atoi(*++word));
        if (!strcmp(action, "redirect")) redirect_errors(*++word);
        if (!strcmp(action, "child") && fork() != 0) return wait(NULL) < 0;
        if (!strcmp(action, "run")) run_to_end(*++word);
        if (!strcmp(action, "workers")) fork_workers(atoi(*++word));
        if (!strcmp(action, "daemon")) become_daemon();
        if (!strcmp(action, "sleep")) usleep(1);
        if (!strcmp(action, "exit")) return atoi(*++word);
        if (!strcmp(action, "grow")) grow_code();
        if (!strcmp(action, "store")) store_to((int*)64);
        if (!strcmp(action, "illegal")) run_illegal_instruction();
        if (!strcmp(action, "exec")) {
            execv(word[1], word + 2);
            perror(word[1]);
            return 1;
        }
    }
    return 0;
}
