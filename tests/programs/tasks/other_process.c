// What one process sees of another, and that its writes to the other's code take effect.
#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "check.h"
#include "generated_code.h"
#include "kill_child.h"

enum { HOT = 20000, TEXT_SIZE = 1 << 18 };

typedef void Writer(pid_t child, char* address, uint64_t code);

static int open_of(pid_t process, const char* name, int flags) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    return open(path, flags);
}

static void read_of(pid_t process, const char* name, char* text) {
    const int file = open_of(process, name, O_RDONLY);
    memset(text, 0, TEXT_SIZE);
    for (ssize_t size, used = 0; (size = read(file, text + used, TEXT_SIZE - 1 - used)) > 0;) used += size;
    close(file);
}

static void write_at_offset(pid_t child, char* address, uint64_t code) {
    const int memory = open_of(child, "mem", O_RDWR);
    EXPECT_EQUAL(pwrite64(memory, &code, sizeof code, (uintptr_t)address), sizeof code);
    close(memory);
}

static void write_at_position(pid_t child, char* address, uint64_t code) {
    const int first = open_of(child, "mem", O_WRONLY), memory = dup(first);
    lseek64(memory, (uintptr_t)address, SEEK_SET);
    EXPECT_EQUAL(write(memory, &code, sizeof code), sizeof code);
    close(memory);
    close(first);
}

static void write_by_vector(pid_t child, char* address, uint64_t code) {
    const struct iovec here[] = {{&code, 3}, {(char*)&code + 3, 5}}, there = {address, sizeof code};
    EXPECT_EQUAL(process_vm_writev(child, here, 2, &there, 1, 0), sizeof code);
}

// The function gives 11 at first. The child either sleeps in a system call meanwhile, or spins.
static void check_patching(char* function, Writer* writer, int spins) {
    volatile int* shared = mmap(NULL, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int down[2], up[2];
    char byte;
    REQUIRE(pipe(down) == 0 && pipe(up) == 0, "pipe");
    const pid_t child = fork();
    REQUIRE(child >= 0, "fork");
    if (child == 0) {
        alarm(60);
        for (int value = 11; value <= 13; value++) {
            // Where stores do not reach instruction fetch by themselves, only the memory file flushes for them.
            if (writer == write_by_vector) flush_function(function);
            for (int i = 0; i < HOT; i++) {
                if (call_function(function) != value) _exit(value);
            }
            if (write(up[1], "x", 1) != 1) _exit(1);
            while (spins && *shared != value) continue;
            if (!spins && read(down[0], &byte, 1) != 1) _exit(1);
        }
        _exit(0);
    }
    close(up[1]);
    for (int value = 11; value <= 13 && read(up[0], &byte, 1) == 1; value++) {
        writer(child, function, function_returning(value + 1));
        *shared = value;
        EXPECT_EQUAL(write(down[1], "x", 1), 1);
    }
    EXPECT_EQUAL(status_of(child), 0);
    close(up[0]), close(down[0]), close(down[1]);
}

static char* new_function(int protection) {
    char* page = map_anonymous(PAGE, RW);
    emit_function(page, 11);
    flush_function(page);
    EXPECT_EQUAL(mprotect(page, PAGE, protection), 0);
    return page;
}

// The program's own file has this one, with room for any other.
__attribute__((noinline, aligned(16), patchable_function_entry(8))) static int in_text(void) { return 11; }

static void check_description(void) {
    static char own[TEXT_SIZE], theirs[TEXT_SIZE];
    char* const only_theirs = map_anonymous(3 * PAGE, PROT_NONE);
    int ends[2];
    char byte, line[64];
    REQUIRE(pipe(ends) == 0, "pipe");
    const pid_t child = fork();
    REQUIRE(child >= 0, "fork");
    if (child == 0) {
        mprotect(only_theirs + PAGE, PAGE, RWX);
        emit_function(only_theirs + PAGE, 1);
        flush_function(only_theirs + PAGE);
        _exit(write(ends[1], "x", call_function(only_theirs + PAGE)) + pause());
    }
    REQUIRE(read(ends[0], &byte, 1) == 1, "read");
    snprintf(line, sizeof line, "%08lx-%08lx rwxp", (long)(only_theirs + PAGE), (long)(only_theirs + 2 * PAGE));
    const char* const lists[] = {"maps", "smaps"};
    for (int i = 0; i < 2; i++) {
        read_of(child, lists[i], theirs);
        EXPECT(strstr(theirs, line) && strstr(theirs, "[stack]") && strstr(theirs, " r-xp "));
        EXPECT(!strstr(theirs, "bin/transom"));
    }
    read_of(getpid(), "auxv", own);
    read_of(child, "auxv", theirs);
    EXPECT(own[0] != 0 && memcmp(own, theirs, TEXT_SIZE) == 0);

    const struct iovec here = {&byte, 1}, forbidden = {only_theirs, 1}, code = {in_text, 1};
    EXPECT_ERROR(process_vm_writev(child, &here, 1, &forbidden, 1, 0), EFAULT);
    EXPECT_ERROR(process_vm_writev(child, &here, 1, &code, 1, 0), EFAULT);
    kill_child(child, SIGKILL);
    status_of(child);
}

int main(void) {
    for (int spins = 0; spins <= 1; spins++) {
        check_patching(new_function(RX), write_at_offset, spins);
        check_patching(new_function(RWX), write_at_position, spins);
        check_patching(new_function(RWX), write_by_vector, spins);
        check_patching((char*)in_text, write_at_offset, spins);
    }
    check_description();
    return verdict();
}
