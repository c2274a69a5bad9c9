/* /proc/self/exe, cmdline, auxv, maps and stat describe the running program:
 * its own file, arguments, auxiliary vector, mappings, code range and stack. */
#include <elf.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"

static _Alignas(8) char text[1 << 18];

static size_t slurp(const char* path) {
    int fd = open(path, O_RDONLY);
    size_t used = 0;
    for (ssize_t n; (n = read(fd, text + used, sizeof text - 1 - used)) > 0;) used += n;
    close(fd);
    text[used] = 0;
    return used;
}

static void expect_mapping(const char* what, uintptr_t address, const char* perms, const char* name) {
    slurp("/proc/self/maps");
    for (char* line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        uintptr_t from, to;
        char got[5];
        if (sscanf(line, "%lx-%lx %4s", &from, &to, got) == 3 && from <= address && address < to) {
            CHECK(!strcmp(got, perms) && strstr(line, name), "%s: want %s %s, maps has: %s", what, perms, name, line);
            return;
        }
    }
    CHECK(0, "%s: %#lx is not in maps", what, address);
}

int main(int argc, char** argv) {
    char exe[4096] = "";
    struct stat by_name = {0}, by_link = {0}, by_text = {0};
    CHECK(readlink("/proc/self/exe", exe, sizeof exe - 1) > 0, "readlink of exe failed");
    CHECK(stat((char*)getauxval(AT_EXECFN), &by_name) == 0, "AT_EXECFN names no file");
    CHECK(!stat(exe, &by_text) && by_text.st_ino == by_name.st_ino, "exe points to %s", exe);
    CHECK(!stat("/proc/self/exe", &by_link) && by_link.st_ino == by_name.st_ino, "stat of exe is another file");
    slurp("/proc/self/exe");
    CHECK(((Elf64_Ehdr*)text)->e_entry == getauxval(AT_ENTRY), "exe holds another program");

    size_t size = slurp("/proc/self/cmdline"), at = 0;
    for (int i = 0; i < argc; at += strlen(argv[i++]) + 1)
        CHECK(!strcmp(text + at, argv[i]), "cmdline word %d is '%s'", i, text + at);
    CHECK(at == size, "cmdline has %zu bytes, want %zu", size, at);

    int seen = 0;
    size = slurp("/proc/self/auxv");
    for (Elf64_auxv_t* a = (void*)text; (char*)a < text + size; a++)
        if (a->a_type == AT_PHDR || a->a_type == AT_ENTRY || a->a_type == AT_RANDOM)
            seen += a->a_un.a_val == getauxval(a->a_type);
    CHECK(seen == 3, "auxv agrees on %d of 3 entries", seen);

    char* area = mmap(NULL, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(area + 4096, 4096, PROT_NONE);
    expect_mapping("writable page", (uintptr_t)area, "rw-p", "");
    expect_mapping("guard page", (uintptr_t)area + 4096, "---p", "");
    expect_mapping("main", (uintptr_t)main, "r-xp", exe);
    expect_mapping("local variable", (uintptr_t)&seen, "rw-p", "[stack]");

    unsigned long field[29] = {0};
    slurp("/proc/self/stat");
    CHECK(atoi(text) == getpid(), "stat: pid %d", atoi(text));
    char* next = strrchr(text, ')');
    if (next) {
        next += 3;
        for (int i = 4; i <= 28; i++) field[i] = strtoul(next, &next, 10);
    }
    CHECK(field[4] == (unsigned long)getppid(), "stat: parent %lu", field[4]);
    CHECK(field[20] == 1, "stat: %lu threads", field[20]);
    CHECK(field[26] <= (uintptr_t)main && (uintptr_t)main < field[27], "stat: code %#lx-%#lx", field[26], field[27]);
    expect_mapping("stat: start of stack", field[28], "rw-p", "[stack]");
    return verdict();
}
