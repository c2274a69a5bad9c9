/* execve and execveat run programs and scripts by path, by descriptor and from memory, with Linux's arguments, names
 * and errors, and carry limits and pending signals along. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "check.h"

static char self[4096];

/* As the executed program: compares "name|task name|argument|..." with the variable WANT. */
static int describe(int argc, char** argv) {
    char text[8192], name[16];
    prctl(PR_GET_NAME, name);
    int size = sprintf(text, "%s|%s", (char*)getauxval(AT_EXECFN), getenv("ANY_NAME") ? "" : name);
    for (int i = 0; i < argc; i++) size += sprintf(text + size, "|%s", argv[i]);
    CHECK(!strcmp(text, getenv("WANT")), "started as %s, want %s", text, getenv("WANT"));
    return failures;
}

static void write_script(const char* path, const char* text) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0755);
    EXPECT_EQUAL(write(file, text, strlen(text)), strlen(text));
    close(file);
}

static long exec_at(int folder, const char* path, int flags, char* want) {
    char* environment[] = {want, folder == AT_FDCWD ? NULL : "ANY_NAME=1", NULL};
    return syscall(SYS_execveat, folder, path, (char*[]){"first", "last", NULL}, environment, flags);
}

static void expect_start(int folder, const char* path, int flags, char* want) {
    pid_t child = vfork();
    if (child == 0) _exit(exec_at(folder, path, flags, want) ? errno : 0);
    int status = status_of(child);
    CHECK(status == 0, "%s: status %#x", want, status);
}

static void scripts(void) {
    write_script("inner", "#! ./program  two words \nignored");
    write_script("outer", "#!inner\n");
    expect_start(AT_FDCWD, "./program", 0, "WANT=./program|program|first|last");
    expect_start(AT_FDCWD, "outer", 0, "WANT=outer|outer|./program|two words|inner|outer|last");
    dup2(open(".", O_PATH), 30);
    expect_start(30, "inner", 0, "WANT=/dev/fd/30/inner||./program|two words|/dev/fd/30/inner|last");
    EXPECT_ERROR(exec_at(open("inner", O_RDONLY | O_CLOEXEC), "", AT_EMPTY_PATH, NULL), ENOENT);

    write_script("outer", "#!outer\n");
    EXPECT_ERROR(exec_at(AT_FDCWD, "outer", 0, NULL), ELOOP);
    write_script("outer", "#!missing\n");
    EXPECT_ERROR(exec_at(AT_FDCWD, "outer", 0, NULL), ENOENT);
    write_script("outer", "no program\n");
    EXPECT_ERROR(exec_at(AT_FDCWD, "outer", 0, NULL), ENOEXEC);
    /* AT_EXECVE_CHECK, since Linux 6.14, does not look inside the file. */
    const int only_check = 0x10000;
    if (exec_at(AT_FDCWD, "missing", only_check, NULL) == -1 && errno != EINVAL) {
        EXPECT_EQUAL(errno, ENOENT);
        EXPECT_EQUAL(exec_at(AT_FDCWD, "outer", only_check, NULL), 0);
    }
    write_script("outer", "#!/bin/sh\nexit 0\n");
    expect_start(AT_FDCWD, "outer", 0, "a script of the host's");
}

static void descriptors(void) {
    dup3(open(self, O_PATH), 31, O_CLOEXEC);
    expect_start(31, "", AT_EMPTY_PATH, "WANT=/dev/fd/31||first|last");
    dup3(memfd_create("copy", 0), 32, O_CLOEXEC);
    EXPECT(sendfile(32, open(self, O_RDONLY), NULL, 1 << 30) > 0);
    expect_start(32, "", AT_EMPTY_PATH, "WANT=/dev/fd/32||first|last");
}

static void errors(void) {
    static char huge[3 << 20]; /* The limit is 32 of the host's pages. */
    memset(huge, 'x', sizeof huge - 1);
    EXPECT_ERROR(exec_at(AT_FDCWD, "program", AT_SYMLINK_NOFOLLOW, NULL), ELOOP);
    EXPECT_ERROR(exec_at(AT_FDCWD, "program", 1, NULL), EINVAL);
    EXPECT_ERROR(exec_at(AT_FDCWD, "", 0, NULL), ENOENT);
    EXPECT_ERROR(exec_at(AT_FDCWD, ".", 0, NULL), EACCES);
    EXPECT_ERROR(exec_at(AT_FDCWD, huge, 0, NULL), ENAMETOOLONG);
    EXPECT_ERROR(exec_at(AT_FDCWD, "program", 0, huge), E2BIG);
    EXPECT_ERROR(syscall(SYS_execve, "program", 64, NULL), EFAULT);
    int lowest = dup(1);
    close(lowest);
    EXPECT_ERROR(syscall(SYS_execve, "program", (char*[]){(char*)64, NULL}, NULL), EFAULT);
    EXPECT_EQUAL(dup(1), lowest);
}

static int check_inheritance(void) {
    struct rlimit limit;
    sigset_t set;
    getrlimit(RLIMIT_AS, &limit);
    EXPECT(limit.rlim_cur == 100 << 20 && limit.rlim_max == 200 << 20);
    EXPECT(mmap(NULL, 101 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED);
    sigpending(&set);
    EXPECT(sigismember(&set, SIGSEGV) && sigismember(&set, SIGTERM));
    EXPECT(signal(SIGBUS, SIG_DFL) == SIG_IGN);
    EXPECT_EQUAL(gettid(), getpid());
    return failures;
}

static void* exec_with_state(void* unused) {
    raise(SIGSEGV);
    raise(SIGTERM);
    execve(self, (char*[]){"heir", NULL}, (char*[]){"INHERIT=1", "QEMU_STRACE=1", "QEMU_UNSET_ENV=INHERIT", NULL});
    _exit(1);
}

static void exec_from_thread(void) {
    pthread_t thread;
    sigset_t set;
    sigfillset(&set);
    sigprocmask(SIG_SETMASK, &set, NULL);
    signal(SIGBUS, SIG_IGN);
    setrlimit(RLIMIT_AS, &(struct rlimit){100 << 20, 200 << 20});
    pthread_create(&thread, NULL, exec_with_state, NULL);
    for (;;) continue;
}

int main(int argc, char** argv) {
    if (getenv("WANT")) return describe(argc, argv);
    if (!strcmp(argv[0], "heir")) return getenv("INHERIT") ? check_inheritance() : 1;
    char folder[] = "/tmp/exec-XXXXXX";
    EXPECT(readlink("/proc/self/exe", self, sizeof self) > 0);
    EXPECT(mkdtemp(folder) && chdir(folder) == 0 && symlink(self, "program") == 0);
    scripts();
    descriptors();
    errors();
    EXPECT_EQUAL(status_of_running(exec_from_thread), 0);
    EXPECT(unlink("program") + unlink("inner") + unlink("outer") + rmdir(folder) == 0);
    return verdict();
}
