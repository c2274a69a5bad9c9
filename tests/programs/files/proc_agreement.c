// The files of /proc are on procfs, agree with each other and with mmap, and follow what prctl says of the process.
#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <math.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>

#include "check.h"
#include "generated_code.h"

static char text[1 << 18];

static size_t read_text(const char* path) {
    const int file = open(path, O_RDONLY);
    size_t used = 0;
    for (ssize_t size; (size = read(file, text + used, sizeof text - 1 - used)) > 0;) used += size;
    text[used] = 0;
    close(file);
    return used;
}

static void check_on_procfs(const char* name) {
    char path[64], link[64], target[256] = "";
    struct statfs system;
    struct stat by_path, by_descriptor, by_link;
    struct statx extended;
    snprintf(path, sizeof path, "/proc/%d/%s", getpid(), name);
    const int first = open(path, O_RDONLY), file = dup(first);
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    EXPECT(fstatfs(file, &system) == 0 && system.f_type == PROC_SUPER_MAGIC);
    EXPECT(stat(path, &by_path) == 0 && fstat(file, &by_descriptor) == 0 && stat(link, &by_link) == 0);
    EXPECT(by_path.st_dev == by_descriptor.st_dev && by_path.st_ino == by_descriptor.st_ino);
    EXPECT(by_path.st_ino == by_link.st_ino && by_path.st_mode == by_descriptor.st_mode && by_descriptor.st_size == 0);
    EXPECT(statx(file, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &extended) == 0 && extended.stx_ino == by_path.st_ino);
    EXPECT(readlink(link, target, sizeof target - 1) > 0 && strcmp(target, path) == 0);
    close(file);
    close(first);
}

static long sum_of(const char* path, const char* name) {
    long sum = 0;
    read_text(path);
    for (char* line = text; (line = strstr(line, name)); line++) sum += atol(line + strlen(name));
    return sum;
}

static void check_totals(void) {
    memset(text, 1, sizeof text);
    const long listed = sum_of("/proc/self/smaps", "\nRss:"), total = sum_of("/proc/self/smaps_rollup", "\nRss:");
    CHECK(total > 0 && labs(listed - total) <= 256, "smaps has %ld KiB and its total %ld", listed, total);
}

static void check_map_files(void) {
    char name[64], path[128], target[256];
    unsigned long start, end, inode;
    int mapped = 0, listed = 0;
    read_text("/proc/self/maps");
    for (char* line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        if (sscanf(line, "%lx-%lx %*s %*s %*s %lu", &start, &end, &inode) != 3 || inode == 0) continue;
        mapped++;
        snprintf(name, sizeof name, "%lx-%lx", start, end);
        snprintf(path, sizeof path, "/proc/self/map_files/%s", name);
        memset(target, 0, sizeof target);
        CHECK(readlink(path, target, sizeof target - 1) > 0 && strstr(line, target), "no link for %s", line);
    }
    DIR* folder = opendir("/proc/self/map_files");
    for (struct dirent* entry; (entry = readdir(folder));) {
        if (entry->d_name[0] == '.') continue;
        listed++;
        EXPECT(readlinkat(dirfd(folder), entry->d_name, target, sizeof target) > 0);
    }
    closedir(folder);
    EXPECT(mapped > 0);
    EXPECT_EQUAL(listed, mapped);
}

static void reserve_all_gaps(void) {
    unsigned long start, end, last = 1 << 20;
    read_text("/proc/self/maps");
    for (char* line = strtok(text, "\n"); line && sscanf(line, "%lx-%lx", &start, &end) == 2;
         line = strtok(NULL, "\n")) {
        const int is_stack = strstr(line, "[stack]") != NULL;
        if (is_stack) start -= 16 << 20;
        const int flags = ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
        if (start > last) EXPECT_EQUAL(mmap((void*)last, start - last, PROT_NONE, flags, -1, 0), last);
        if (end > last) last = end;
        if (is_stack) break;
    }
    double sum = 0;
    for (volatile int i = 1; i <= 100000; i++) sum += cbrt(1.0 / i);
    EXPECT_EQUAL(lround(sum), 3231);
}

static void describe_anew(void) {
    // Linux reads these only from anonymous memory.
    char title[] = "new\0title", variables[] = "A=1";
    static unsigned long auxiliary[] = {AT_ENTRY, 0x1234, AT_NULL, 0};
    extern char __executable_start[], etext[];
    // Spelled out, as a 64-bit kernel has only this layout.
    struct {
        uint64_t code[2], data[2], heap[2], stack, arguments[2], environment[2], auxiliary;
        uint32_t auxiliary_size, file;
    } map = {{(uintptr_t)__executable_start, (uintptr_t)etext},
             {(uintptr_t)title, (uintptr_t)title},
             {(uintptr_t)sbrk(0), (uintptr_t)sbrk(0)},
             (uintptr_t)&map,
             {(uintptr_t)title, (uintptr_t)title + sizeof title},
             {(uintptr_t)variables, (uintptr_t)variables + sizeof variables},
             (uintptr_t)auxiliary,
             sizeof auxiliary,
             -1};
    unsigned size = 0;
    // Only a kernel that is built for checkpoints has the option.
    if (prctl(PR_SET_MM, PR_SET_MM_MAP_SIZE, &size, 0, 0) != 0) return;
    EXPECT_EQUAL(size, sizeof map);
    EXPECT_EQUAL(prctl(PR_SET_MM, PR_SET_MM_MAP, &map, sizeof map, 0), 0);
    EXPECT(read_text("/proc/self/cmdline") == sizeof title && memcmp(text, title, sizeof title) == 0);
    EXPECT(read_text("/proc/self/environ") == sizeof variables && strcmp(text, variables) == 0);
    EXPECT(read_text("/proc/self/auxv") >= sizeof auxiliary && memcmp(text, auxiliary, sizeof auxiliary) == 0);
    map.arguments[1] = map.arguments[0] - 1;
    EXPECT_ERROR(prctl(PR_SET_MM, PR_SET_MM_MAP, &map, sizeof map, 0), EINVAL);
}

int main(void) {
    const char* const names[] = {"auxv", "cmdline", "maps", "smaps_rollup", "stat", "status"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) check_on_procfs(names[i]);
    check_totals();
    check_map_files();
    EXPECT_EQUAL(status_of_running(reserve_all_gaps), 0);
    EXPECT_EQUAL(status_of_running(describe_anew), 0);
    return verdict();
}
