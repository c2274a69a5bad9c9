// A program can use nearly all of a large stack limit, also without address randomisation, as under a debugger.
#include <sys/personality.h>
#include <sys/resource.h>

#include "check.h"

enum { LIMIT = 160 << 20, USED = LIMIT - (256 << 10) };

__attribute__((noinline)) static void use_stack(void) {
    volatile char* block = __builtin_alloca(USED);
    for (long i = USED - 1; i >= 0; i -= 65536) block[i] = 1;
}

int main(int count, char** words) {
    if (count > 1) {
        use_stack();
        return verdict();
    }
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = LIMIT;
    EXPECT(setrlimit(RLIMIT_STACK, &limit) == 0 && personality(ADDR_NO_RANDOMIZE) != -1);
    if (!failures) execve(words[0], (char*[]){words[0], "again", NULL}, NULL);
    CHECK(0, "exec: %m");
    return verdict();
}
