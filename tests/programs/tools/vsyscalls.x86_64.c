/* Calls the vsyscall page's three functions. Many kernels are built without it, so this does not run natively. */
#include <sched.h>
#include <sys/time.h>
#include <time.h>

#include "check.h"

static long call(long offset, void* first) {
    return ((long (*)(void*, void*, void*))(0xffffffffff600000 + offset))(first, 0, 0);
}

int main(void) {
    const time_t before = time(NULL);
    struct timeval now = {0};
    EXPECT(call(0, &now) == 0 && now.tv_sec >= before);
    time_t seconds = 0;
    const time_t returned = call(0x400, &seconds);
    EXPECT(returned == seconds && seconds >= before);
    unsigned processor = -1;
    EXPECT(call(0x800, &processor) == 0 && processor < CPU_SETSIZE);
    return verdict();
}
