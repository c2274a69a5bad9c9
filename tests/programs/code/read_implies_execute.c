// Under the personality READ_IMPLIES_EXEC, memory that a thread maps or protects as readable can be executed.
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/personality.h>
#include <sys/shm.h>

#include "check.h"
#include "generated_code.h"

static sigjmp_buf back;

static void escape(int signal) { siglongjmp(back, signal); }

static int can_execute(char* page) {
    emit_function(page, 5);
    flush_function(page);
    return sigsetjmp(back, 1) ? 0 : call_function(page) == 5;
}

static void* with_personality(void* earlier) {
    EXPECT(personality(READ_IMPLIES_EXEC) != -1);
    EXPECT(can_execute(map_anonymous(PAGE, RW)));
    EXPECT(!can_execute(earlier));
    EXPECT(mprotect(earlier, PAGE, RW) == 0 && can_execute(earlier));
    EXPECT(can_execute((char*)sbrk(3 * PAGE) + PAGE));
    const int segment = shmget(IPC_PRIVATE, PAGE, 0700);
    EXPECT(can_execute(shmat(segment, NULL, 0)));
    shmctl(segment, IPC_RMID, NULL);
    return NULL;
}

int main(void) {
    pthread_t thread;
    signal(SIGSEGV, escape);
    pthread_create(&thread, NULL, with_personality, map_anonymous(PAGE, RW));
    pthread_join(thread, NULL);
    EXPECT(!can_execute(map_anonymous(PAGE, RW)));
    return verdict();
}
