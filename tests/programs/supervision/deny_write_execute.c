// After PR_SET_MDWE a process still runs, but can neither map writable code nor make data executable.
#include <string.h>
#include <sys/prctl.h>

#include "check.h"
#include "generated_code.h"

enum { SET_MDWE = 65, GET_MDWE = 66, REFUSE = 1, NO_INHERIT = 2 };

static int denial(void) { return prctl(GET_MDWE, 0L, 0L, 0L, 0L); }
static int deny(long flags) { return prctl(SET_MDWE, flags, 0L, 0L, 0L); }

static void expect_denial(void) {
    EXPECT_EQUAL(denial(), REFUSE);
    EXPECT_ERROR(map_anonymous(PAGE, RWX), EACCES);
    EXPECT_ERROR(mprotect(map_anonymous(PAGE, RW), PAGE, RX), EACCES);
    char* const code = map_anonymous(PAGE, RX);
    EXPECT_EQUAL(mprotect(code, PAGE, RX), 0);
    EXPECT_ERROR(mprotect(code, PAGE, RWX), EACCES);
    EXPECT_ERROR(deny(0), EPERM);
}

static void expect_none(void) { EXPECT(denial() == 0 && map_anonymous(PAGE, RWX) != MAP_FAILED); }

static void for_itself_alone(void) {
    EXPECT_EQUAL(deny(REFUSE | NO_INHERIT), 0);
    EXPECT_ERROR(map_anonymous(PAGE, RWX), EACCES);
    EXPECT_EQUAL(status_of_running(expect_none), 0);
}

static void execute_self(void) {
    execl("/proc/self/exe", "self", "again", NULL);
    failures++;
}

int main(int count, char** words) {
    if (count > 1 && strcmp(words[1], "again") == 0) {
        expect_denial();
        return failures;
    }
    EXPECT_ERROR(deny(NO_INHERIT), EINVAL);
    EXPECT_EQUAL(status_of_running(for_itself_alone), 0);
    REQUIRE(deny(REFUSE) == 0, "PR_SET_MDWE");
    expect_denial();
    EXPECT_EQUAL(status_of_running(execute_self), 0);
    return verdict();
}
