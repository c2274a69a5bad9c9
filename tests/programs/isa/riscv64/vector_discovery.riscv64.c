/* AT_HWCAP, riscv_hwprobe, /proc/cpuinfo and prctl all say that vectors may be used, and vlenb agrees with vsetvli. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check.h"
#include "isa/riscv64/vectors.h"

static char* slurp(const char* path) {
    char* text = calloc(1, 1 << 18);
    int fd = open(path, O_RDONLY);
    REQUIRE(fd >= 0, path);
    for (ssize_t size, used = 0; (size = read(fd, text + used, (1 << 18) - 1 - used)) > 0;) used += size;
    close(fd);
    return text;
}

int main(void) {
    struct {
        long key;
        unsigned long value;
    } probes[] = {{4, 0}, {9999, 1}};
    unsigned long bytes, most, fraction;
    CHECK(getauxval(AT_HWCAP) >> ('V' - 'A') & 1, "AT_HWCAP lacks V");
    REQUIRE(syscall(258, probes, 2, 0, NULL, 0) == 0, "riscv_hwprobe");
    CHECK(probes[0].value & 4, "riscv_hwprobe lacks V");
    CHECK(probes[1].key == -1 && probes[1].value == 0, "an unknown key was not cleared");
    char* isa = strstr(slurp("/proc/cpuinfo"), "rv64");
    CHECK(isa && memchr(isa + 4, 'v', strcspn(isa + 4, "_\n")), "/proc/cpuinfo lacks v");
    if (failures) return 1;
    asm volatile(V("csrr %0, vlenb\n vsetvli %1, zero, e8, m8, ta, ma\n vsetvli %2, zero, e32, mf2, ta, ma")
                 : "=r"(bytes), "=r"(most), "=r"(fraction));
    CHECK(bytes >= 16 && !(bytes & (bytes - 1)) && most == 8 * bytes && fraction == bytes / 8,
          "vlenb is %lu, the lengths %lu and %lu", bytes, most, fraction);
    int control = prctl(70, 0L, 0L, 0L, 0L);
    CHECK(control >= 0 && (control & 3) == 2, "PR_RISCV_V_GET_CONTROL gives %d", control);
    return verdict();
}
