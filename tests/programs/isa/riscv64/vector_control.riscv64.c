// A program can turn vectors off for those that it executes, which can turn them on again.
#include <signal.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

#include "check.h"
#include "isa/riscv64/vectors.h"

enum { SET_CONTROL = 69, GET_CONTROL = 70, OFF = 1, ON = 2, NEXT_OFF = OFF << 2, INHERIT = 16 };

static void use_vectors(void) { __asm__ volatile(V("vsetivli zero, 1, e8, m1, ta, ma\n vmv.v.i v1, 0")); }

static void expect_control(long control) {
    const int is_on = (control & 3) == ON;
    EXPECT_EQUAL(prctl(GET_CONTROL, 0L), control);
    EXPECT_EQUAL(getauxval(AT_HWCAP) >> ('V' - 'A') & 1, is_on);
    signal(SIGILL, _exit);
    EXPECT_EQUAL(status_of_running(use_vectors), is_on ? 0 : SIGILL << 8);
}

// Each stage has one more argument.
int main(int count, char** arguments) {
    expect_control((const long[]){ON, OFF | NEXT_OFF | INHERIT, OFF | NEXT_OFF | INHERIT, OFF, ON}[count - 1]);
    if (count == 1) {
        EXPECT_ERROR(prctl(SET_CONTROL, OFF), EPERM);
        EXPECT_ERROR(prctl(SET_CONTROL, 3L), EINVAL);
        EXPECT_EQUAL(prctl(SET_CONTROL, NEXT_OFF | INHERIT), 0);
    } else if (count == 3) {
        EXPECT_EQUAL(prctl(SET_CONTROL, ON | NEXT_OFF), 0);
        use_vectors();
    }
    if (count == 5 || failures) return verdict();
    char* next[] = {arguments[0], "2", "3", "4", "5", NULL};
    next[count + 1] = NULL;
    return execv(arguments[0], next);
}
