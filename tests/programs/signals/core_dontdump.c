/* A core file has the memory that coredump_filter asks for, but none that is marked MADV_DONTDUMP, and the parent learns
 * whether one was written. Where the system sends cores elsewhere, only a file that does appear is checked. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "check.h"

enum { KEY_SIZE = 256, PAGE = 4096, SPACING = 65536, DEFAULT_FILTER = 0x33 };
// Each kind of memory has a key of its own. The first four are in the order of the filter's bits.
enum Kind { PRIVATE, SHARED, FILE_PRIVATE, FILE_SHARED, WITHHELD, GIVEN_BACK, KINDS };

static int dumps_here;

// Byte by byte, so that no copy is left in the program or in vector registers.
static void write_key(volatile unsigned char* to, enum Kind kind) {
    for (unsigned i = 0, state = 12345 + kind; i < KEY_SIZE; i++) {
        state = state * 1103515245 + 12345;
        to[i] = state >> 16;
    }
}

static void* map(int flags, int file) { return mmap(NULL, SPACING, PROT_READ | PROT_WRITE, flags, file, 0); }

static int file_with_key(const char* name, enum Kind kind) {
    const int file = open(name, O_RDWR | O_CREAT, 0600);
    EXPECT(ftruncate(file, SPACING) == 0);
    void* const bytes = map(MAP_SHARED, file);
    write_key(bytes, kind);
    munmap(bytes, SPACING);
    return file;
}

static void place_keys(void) {
    write_key(map(MAP_PRIVATE | MAP_ANONYMOUS, -1), PRIVATE);
    write_key(map(MAP_SHARED | MAP_ANONYMOUS, -1), SHARED);
    map(MAP_PRIVATE, file_with_key("private", FILE_PRIVATE));
    map(MAP_SHARED, file_with_key("shared", FILE_SHARED));
    for (enum Kind kind = WITHHELD; kind <= GIVEN_BACK; kind++) {
        void* const bytes = map(MAP_PRIVATE | MAP_ANONYMOUS, -1);
        write_key(bytes, kind);
        madvise(bytes, SPACING, MADV_DONTDUMP);
        if (kind == GIVEN_BACK) madvise(bytes, SPACING, MADV_DODUMP);
    }
}

static void set_core_limit(int allows) {
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = allows ? limit.rlim_max : 0;
    setrlimit(RLIMIT_CORE, &limit);
}

static void check_keys(const char* name, int filter) {
    struct stat status;
    const int file = open(name, O_RDONLY);
    fstat(file, &status);
    void* const core = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    unsigned char* const key = map(MAP_PRIVATE | MAP_ANONYMOUS, -1);
    for (enum Kind kind = 0; kind < KINDS; kind++) {
        write_key(key, kind);
        const int is_wanted = kind != WITHHELD && (filter >> (kind == GIVEN_BACK ? PRIVATE : kind) & 1);
        CHECK(!!memmem(core, status.st_size, key, KEY_SIZE) == is_wanted, "filter %#x, kind %d", filter, kind);
    }
    munmap(key, SPACING);
    munmap(core, status.st_size);
    close(file);
}

// Checks the keys unless the filter is negative.
static void check_death(pid_t child, int signal_number, int wants_core, int filter) {
    int status, cores = 0;
    waitpid(child, &status, 0);
    EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == signal_number);
    unlink("private");
    unlink("shared");
    DIR* const listing = opendir(".");
    for (struct dirent* entry; (entry = readdir(listing));) {
        if (entry->d_name[0] == '.') continue;
        cores++;
        if (filter >= 0) check_keys(entry->d_name, filter);
        unlink(entry->d_name);
    }
    closedir(listing);
    if (dumps_here || !wants_core) CHECK(cores == wants_core, "signal %d left %d files", signal_number, cores);
    if (dumps_here) CHECK(!!WCOREDUMP(status) == wants_core, "signal %d gave status %#x", signal_number, status);
}

static void check_filter(int filter) {
    const pid_t child = fork();
    if (child == 0) {
        set_core_limit(1);
        dprintf(open("/proc/self/coredump_filter", O_WRONLY), "%#x", filter);
        place_keys();
        close(STDERR_FILENO);
        *(volatile int*)mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
    }
    check_death(child, SIGSEGV, 1, filter);
}

static void check_signal(int signal_number, int is_allowed, int is_dumpable) {
    const pid_t child = fork();
    if (child == 0) {
        set_core_limit(is_allowed);
        prctl(PR_SET_DUMPABLE, is_dumpable);
        signal(signal_number, SIG_DFL);
        kill(getpid(), signal_number);
        _exit(0);
    }
    check_death(child, signal_number, is_allowed && is_dumpable && signal_number != SIGTERM, -1);
}

// One lock is held by a descriptor, and one by a mapping alone.
static void check_that_locks_are_free_at_once(void) {
    const pid_t child = fork();
    if (child == 0) {
        const int kept = file_with_key("private", PRIVATE), mapped = file_with_key("shared", SHARED);
        flock(kept, LOCK_EX);
        flock(mapped, LOCK_EX);
        map(MAP_SHARED, mapped);
        close(mapped);
        set_core_limit(1);
        abort();
    }
    siginfo_t info;
    waitid(P_PID, child, &info, WEXITED | WNOWAIT);
    EXPECT(flock(open("private", O_RDONLY), LOCK_SH | LOCK_NB) == 0);
    EXPECT(flock(open("shared", O_RDONLY), LOCK_SH | LOCK_NB) == 0);
    check_death(child, SIGABRT, 1, -1);
}

static void check_child_that_borrows_memory(void) {
    const pid_t child = vfork();
    if (child == 0) {
        set_core_limit(1);
        kill(getpid(), SIGABRT);
        _exit(0);
    }
    check_death(child, SIGABRT, 1, -1);
    EXPECT_EQUAL(prctl(PR_GET_DUMPABLE), 1);
}

int main(int count, char** words) {
    // The limit is to be raised while the program runs.
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    set_core_limit(0);
    if (limit.rlim_cur != 0) execv("/proc/self/exe", words);

    char pattern[256] = "", folder[] = "/tmp/dontdump-XXXXXX";
    EXPECT(read(open("/proc/sys/kernel/core_pattern", O_RDONLY), pattern, sizeof pattern - 1) > 0);
    dumps_here = !strpbrk(pattern, "|@/") && limit.rlim_max == RLIM_INFINITY;
    if (!mkdtemp(folder) || chdir(folder)) return puts("no folder"), 1;

    const int filters[] = {DEFAULT_FILTER, 0, 1 << SHARED | 1 << FILE_SHARED, 1 << PRIVATE | 1 << FILE_PRIVATE};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) check_filter(filters[i]);
    const int signals[] = {SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGXCPU, SIGXFSZ, SIGSYS, SIGTERM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) check_signal(signals[i], 1, 1);
    check_signal(SIGABRT, 0, 1);
    check_signal(SIGABRT, 1, 0);
    check_that_locks_are_free_at_once();
    check_child_that_borrows_memory();
    EXPECT(rmdir(folder) == 0);
    return verdict();
}
