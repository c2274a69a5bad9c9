// An indirect call or jump that has long had one target still goes wherever its pointer leads, and returns from there.
#include <setjmp.h>

#include "check.h"

enum { OFTEN = 300000 };

static jmp_buf back;

__attribute__((noipa)) static unsigned usual(unsigned x) { return x + 1; }
__attribute__((noipa)) static unsigned rare(unsigned x) { return x + 1000; }
__attribute__((noipa)) static unsigned leaving(unsigned x) { longjmp(back, x); }

static unsigned (*volatile target)(unsigned) = usual;

__attribute__((noipa)) static unsigned by_jump(unsigned x) { return target(x); }

__attribute__((noipa)) static unsigned sum(unsigned count) {
    unsigned total = 0;
    for (unsigned i = 0; i < count; i++) total = by_jump(target(total) + 2);
    return total;
}

int main(void) {
    EXPECT_EQUAL(sum(OFTEN), 4 * OFTEN);
    target = rare;
    EXPECT_EQUAL(sum(3), 3 * 2002);
    EXPECT_EQUAL(sum(OFTEN), 2002 * OFTEN);
    target = leaving;
    const int arrived = setjmp(back);
    if (!arrived) by_jump(77);
    EXPECT_EQUAL(arrived, 77);
    target = usual;
    EXPECT_EQUAL(sum(OFTEN), 4 * OFTEN);
    return verdict();
}
