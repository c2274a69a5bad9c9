// x86 needs no flush: a store changes the very next instruction, a loop in another thread, or a signal stack that
// shares its page with code.
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "check.h"
#include "generated_code.h"

static void check_next_instruction(const char* where, char* write_view, char* run_view) {
    static const uint8_t patcher[] = {
        0x89, 0x7e, 0x04,        // mov [rsi + 4], edi
        0xb8, 0,    0,    0, 0,  // mov eax, 0
        0xc3,                    // ret
    };
    memcpy(write_view, patcher, sizeof patcher);
    int wrong = 0;
    for (int value = 1; value <= 3000; value++) wrong += ((int (*)(int, char*))run_view)(value, write_view) != value;
    CHECK(wrong == 0, "%s: %d stale results", where, wrong);
}

static void check_data_beside_code(void) {
    static const uint8_t counter[] = {
        0xff, 0x06,  // again: inc dword [rsi]
        0xff, 0xcf,  // dec edi
        0x75, 0xfa,  // jnz again
        0xc3,        // ret
    };
    char* page = map_anonymous(PAGE, RWX);
    memcpy(page, counter, sizeof counter);
    volatile int* count = (int*)(page + 2048);
    ((void (*)(int, volatile int*))page)(2000000, count);
    CHECK(*count == 2000000, "the count is %d", *count);
}

static void check_string_store(void) {
    char* pages = map_anonymous(3 * PAGE, RWX);
    static uint64_t image[3 * PAGE / FUNCTION_SIZE];
    for (int version = 1; version <= 5; version++) {
        for (size_t i = 0; i < sizeof image / sizeof *image; i++) image[i] = function_returning(version);
        void *to = pages, *from = image;
        size_t size = sizeof image;
        __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
        for (int i = 0; i < 3; i++) CHECK(call_function(pages + i * PAGE) == version, "rep movsb: page %d is stale", i);
    }
}

static volatile int spinning;

static void* spin(void* loop) { return ((void* (*)(volatile int*))loop)(&spinning); }

static void check_loop_in_other_thread(void) {
    static const uint8_t loop[] = {
        0xc6, 0x07, 0x01,  // again: mov byte [rdi], 1
        0xeb, 0xfb,        // jmp again
        0xc3,              // ret
    };
    volatile char* page = map_anonymous(PAGE, RWX);
    for (int round = 0; round < 6; round++) {
        memcpy((char*)page, loop, sizeof loop);
        spinning = 0;
        pthread_t thread;
        pthread_create(&thread, NULL, spin, (char*)page);
        while (!spinning) usleep(1000);
        page[4] = 0;
        pthread_join(thread, NULL);
    }
}

static volatile sig_atomic_t handled;

static void on_signal(int signal) { handled = signal; }

static void check_signal_frame(void) {
    enum { SIZE = 16 * PAGE };
    char* stack = map_anonymous(SIZE + PAGE, RWX);
    char* function = stack + SIZE + PAGE - FUNCTION_SIZE;
    emit_function(function, 7);
    call_function(function);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIZE + PAGE / 2}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    CHECK(handled == SIGUSR1 && call_function(function) == 7, "a signal frame beside code went wrong");
}

int main(void) {
    char* page = map_anonymous(PAGE, RWX);
    check_next_instruction("in place", page, page);
    char* shared = mmap(NULL, PAGE, RWX, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    check_next_instruction("second mapping", shared, mremap(shared, 0, PAGE, MREMAP_MAYMOVE));
    check_data_beside_code();
    check_string_store();
    check_loop_in_other_thread();
    check_signal_frame();
    return verdict();
}
