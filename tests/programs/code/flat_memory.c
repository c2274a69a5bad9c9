// Mapping, running and unmapping code over and over needs no more memory at the end than early on.
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "check.h"
#include "generated_code.h"

static long resident_kib(void) {
    long pages = -1;
    FILE* statm = fopen("/proc/self/statm", "r");
    CHECK(fscanf(statm, "%*d %ld", &pages) == 1, "cannot read statm");
    fclose(statm);
    return pages * (PAGE / 1024);
}

int main(int count, char** words) {
    const int rounds = count > 1 ? atoi(words[1]) : 100000;
    const int slots = count > 2 ? atoi(words[2]) : 1 << 16;
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // A single huge page would use up the allowance.
    const int file = memfd_create("code", 0);
    const uint64_t function = function_returning(9);
    CHECK(write(file, &function, sizeof function) == sizeof function, "write: %m");
    char* arena = map_anonymous((size_t)slots * PAGE, PROT_NONE);

    long early = 0;
    for (int round = 0; round < rounds && !failures; round++) {
        if (round == rounds / 4) early = resident_kib();
        const int from_file = round % 2, value = from_file ? 9 : round % 2000;
        char* code = arena + (size_t)(round % slots) * PAGE;
        mmap(code, PAGE, from_file ? RX : RWX, MAP_FIXED | (from_file ? MAP_PRIVATE : ANONYMOUS), from_file ? file : -1,
             0);
        if (!from_file) emit_function(code, value);
        flush_function(code);
        CHECK(call_function(code) == value, "round %d ran stale code", round);
        munmap(code, PAGE);
    }
    const long growth = resident_kib() - early;
    CHECK(growth < 2048, "memory grew by %ld KiB", growth);
    return verdict();
}
