/* A thread has three descriptor slots, of which the C library takes one. Each thread has its own, starting as a copy,
 * and changing a slot moves a segment register that is loaded from it. */
#include <asm/ldt.h>
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check.h"


static int first[2] = { 1, 11 }, second[2] = { 2, 22 }, slot;

static int set(int entry, int *base)
{
    struct user_desc area = { entry, (uintptr_t)base, 0xfffff, .seg_32bit = 1, .limit_in_pages = 1, .useable = 1 };
    return syscall(SYS_set_thread_area, &area) == 0 ? (int)area.entry_number : -1;
}

static int peek(void)
{
    int value;
    asm volatile("mov %%fs:4, %0" : "=r"(value) : : "memory");
    return value;
}

static void *other(void *unused)
{
    CHECK(peek() == 11, "a new thread did not inherit the segment");
    set(slot, second);
    CHECK(peek() == 22, "changing the slot did not move the loaded segment");
    return unused;
}

int main(void)
{
    pthread_t thread;
    REQUIRE((slot = set(-1, first)) >= 0, "set_thread_area");
    CHECK(set(-1, second) == slot + 1, "there is no third slot");
    CHECK(set(-1, second) == -1 && errno == ESRCH, "there is a fourth slot");
    asm volatile("mov %0, %%fs" : : "r"(slot << 3 | 3));
    CHECK(peek() == 11, "fs:4 holds %d", peek());
    pthread_create(&thread, NULL, other, NULL);
    pthread_join(thread, NULL);
    sched_yield();
    CHECK(peek() == 11, "another thread's change reached this one");
    struct user_desc area = { .entry_number = slot };
    CHECK(syscall(SYS_get_thread_area, &area) == 0 && area.base_addr == (uintptr_t)first && area.limit == 0xfffff,
          "the slot reads back with base %#x", area.base_addr);
    area.entry_number = slot + 2;
    CHECK(syscall(SYS_get_thread_area, &area) == -1 && errno == EINVAL, "a slot past the last can be read");
    return verdict();
}
