// Every spelling of /proc/self describes the program, and its files agree with each other.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "check.h"
#include "generated_code.h"

static char text[1 << 18];
static char** arguments;

static size_t read_file(int folder, const char* path) {
    const int file = openat(folder, path, O_RDONLY);
    CHECK(file >= 0, "%s: %m", path);
    size_t size = 0;
    for (ssize_t count; (count = read(file, text + size, sizeof text - 1 - size)) > 0;) size += count;
    close(file);
    text[size] = 0;
    return size;
}

static unsigned long number_after(const char* path, const char* label, int base) {
    read_file(AT_FDCWD, path);
    const char* found = strstr(text, label);
    return found ? strtoul(found + strlen(label), NULL, base) : -1UL;
}

static void check_spelling(int folder, const char* prefix) {
    char path[128];
    struct stat by_name, by_link;
    stat((char*)getauxval(AT_EXECFN), &by_name);
    snprintf(path, sizeof path, "%sexe", prefix);
    CHECK(fstatat(folder, path, &by_link, 0) == 0 && by_link.st_ino == by_name.st_ino, "%s is another file", path);
    CHECK(fstatat(folder, path, &by_link, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(by_link.st_mode), "%s is no link", path);
    snprintf(path, sizeof path, "%scmdline", prefix);
    CHECK(read_file(folder, path) == strlen(arguments[0]) + 1 && !strcmp(text, arguments[0]), "%s: %s", path, text);
    snprintf(path, sizeof path, "%smaps", prefix);
    read_file(folder, path);
    CHECK(strstr(text, " r-xp ") && !strstr(text, "/bin/transom"), "%s:\n%s", path, text);
    snprintf(path, sizeof path, "%snuma_maps", prefix);
    if (faccessat(folder, path, R_OK, 0) != 0) return;
    read_file(folder, path);
    CHECK(strstr(text, " file=") && !strstr(text, "/bin/transom"), "%s:\n%s", path, text);
}

static void* check_spellings(void* unused) {
    char prefix[64];
    check_spelling(AT_FDCWD, "/proc/self/");
    check_spelling(AT_FDCWD, "/proc/thread-self/");
    check_spelling(AT_FDCWD, "//proc/./self/fd/../");
    snprintf(prefix, sizeof prefix, "/proc/%d/", gettid());
    check_spelling(AT_FDCWD, prefix);
    snprintf(prefix, sizeof prefix, "/proc/%d/task/%d/", getpid(), gettid());
    check_spelling(AT_FDCWD, prefix);
    check_spelling(open("/proc/self", O_PATH), "");
    check_spelling(open("/proc", O_RDONLY), "self/");
    return unused;
}

static void check_sizes(void) {
    unsigned long listed = 0, previous_end = 0;
    read_file(AT_FDCWD, "/proc/self/maps");
    for (char* line = strtok(text, "\n"); line && !strstr(line, "[vsyscall]"); line = strtok(NULL, "\n")) {
        // What a translator keeps for itself is neither mapped nor free.
        if (strstr(line, "[anon:reserved]")) continue;
        const unsigned long start = strtoul(line, &line, 16), end = strtoul(line + 1, NULL, 16);
        CHECK(previous_end <= start && start < end, "maps is out of order at %lx", start);
        CHECK(msync((void*)start, end - start, MS_ASYNC) == 0, "%lx is not mapped", start);
        listed += end - start;
        previous_end = end;
    }
    CHECK(listed < 64 << 20, "maps lists %lu bytes", listed);
    CHECK(number_after("/proc/self/status", "VmSize:", 10) * 1024 == listed, "status:\n%s", text);
    CHECK(number_after("/proc/self/statm", "", 10) * PAGE == listed, "statm: %s", text);

    const unsigned long data = number_after("/proc/self/status", "VmData:", 10);
    map_anonymous(10 * PAGE, RW);
    CHECK(number_after("/proc/self/status", "VmData:", 10) == data + 40, "status:\n%s", text);
}

// Pages that differ only in being executable, and code that has run, must not change how mappings are cut.
static void check_smaps(void) {
    char* area = map_anonymous(9 * PAGE, PROT_NONE);
    mprotect(area + PAGE, 3 * PAGE, RWX);
    mprotect(area + 4 * PAGE, 4 * PAGE, RW);
    emit_function(area + 2 * PAGE, 1);
    flush_function(area + 2 * PAGE);
    call_function(area + 2 * PAGE);

    char heading[96];
    snprintf(heading, sizeof heading, "%lx-%lx rwxp 00000000 00:00 0 \nSize:", (long)area + PAGE,
             (long)area + 4 * PAGE);
    CHECK(number_after("/proc/self/smaps", heading, 10) == 12, "no entry %s", heading);
    const char* entry = strstr(text, heading);
    CHECK(entry && !strncmp(strstr(entry, "VmFlags:"), "VmFlags: rd wr ex ", 18), "wrong flags after %s", heading);

    CHECK(sbrk(PAGE) != (void*)-1, "sbrk: %m");
    read_file(AT_FDCWD, "/proc/self/maps");
    CHECK(strstr(text, " [heap]\n") && strstr(text, " [stack]\n") && strstr(text, " [vdso]\n"), "maps:\n%s", text);
}

static void on_signal(int signal) { (void)signal; }

static void check_signals(void) {
    signal(SIGUSR1, on_signal);
    signal(SIGBUS, SIG_IGN);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGSEGV);
    sigprocmask(SIG_SETMASK, &set, NULL);
    CHECK((number_after("/proc/self/status", "SigCgt:", 16) & 0x7fffffff) == 1 << (SIGUSR1 - 1), "status:\n%s", text);
    CHECK(number_after("/proc/self/status", "SigIgn:", 16) & 1 << (SIGBUS - 1), "status:\n%s", text);
    CHECK(number_after("/proc/self/status", "SigBlk:", 16) == 1 << (SIGSEGV - 1), "status:\n%s", text);
}

static void check_names(void) {
    read_file(AT_FDCWD, "/proc/self/comm");
    CHECK(!strncmp(strtok(text, "\n"), basename((char*)getauxval(AT_EXECFN)), 15), "comm is %s", text);
    size_t at = 0;
    const size_t size = read_file(AT_FDCWD, "/proc/self/environ");
    for (char** entry = environ; *entry; at += strlen(*entry++) + 1) CHECK(!strcmp(text + at, *entry), "%s", *entry);
    CHECK(at == size, "environ has %zu bytes, not %zu", size, at);
    arguments[0][0] = '#';
    read_file(AT_FDCWD, "/proc/self/cmdline");
    CHECK(text[0] == '#', "cmdline misses a change");
}

static void check_descriptors(void) {
    const int lowest = dup(0);
    close(lowest);
    const int plain = open("/proc/self/stat", O_RDONLY), closing = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    CHECK(plain == lowest && fcntl(plain, F_GETFD) == 0 && fcntl(closing, F_GETFD) == FD_CLOEXEC, "wrong descriptors");
    CHECK(write(plain, "x", 1) == -1 && errno == EBADF, "writing gave errno %d", errno);

    // A reader such as top keeps the file open.
    const int statm = open("/proc/self/statm", O_RDONLY);
    const long pages = read(statm, text, 64) > 0 ? atol(text) : 0;
    map_anonymous(PAGE, RW);
    CHECK(lseek(statm, 0, SEEK_SET) == 0 && read(statm, text, 64) > 0 && atol(text) == pages + 1, "lseek: %s", text);
    map_anonymous(PAGE, RW);
    CHECK(pread(statm, text, 64, 0) > 0 && atol(text) == pages + 2, "pread: %s", text);

    char path[64];
    snprintf(path, sizeof path, "/proc/%d/stat", getppid());
    CHECK(number_after(path, "", 10) == (unsigned long)getppid(), "the parent's stat is %s", text);
}

int main(int count, char** given) {
    (void)count;
    arguments = given;
    check_sizes();
    check_smaps();
    check_spellings(NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, check_spellings, NULL);
    pthread_join(thread, NULL);
    check_signals();
    check_names();
    check_descriptors();

    setrlimit(RLIMIT_AS, &(struct rlimit){1UL << 33, 1UL << 34});
    CHECK(number_after("/proc/self/limits", "Max address space", 10) == 1UL << 33, "limits:\n%s", text);
    struct utsname system;
    if (uname(&system) == 0 && access("/proc/sys/kernel/arch", R_OK) == 0) {
        read_file(AT_FDCWD, "/proc/sys/kernel/arch");
        CHECK(!strcmp(strtok(text, "\n"), system.machine), "arch is %s", text);
    }
    read_file(AT_FDCWD, "/proc/cpuinfo");
    int processors = 0;
    for (const char* line = text; (line = strstr(line, "processor\t:")); line++) processors++;
    EXPECT_EQUAL(processors, sysconf(_SC_NPROCESSORS_ONLN));
#ifdef __riscv
    CHECK(strstr(text, "\nisa\t\t: rv64imafdc") && !strstr(text, "vendor_id"), "cpuinfo:\n%s", text);
#elif defined(__aarch64__)
    CHECK(strstr(text, "\nFeatures\t: fp asimd") && !strstr(text, "vendor_id"), "cpuinfo:\n%s", text);
#else
    CHECK(strstr(text, " sse2"), "cpuinfo:\n%s", text);
#endif
    return verdict();
}
