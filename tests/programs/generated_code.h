// Functions made at run time.
#pragma once

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    RW = PROT_READ | PROT_WRITE,
    RX = PROT_READ | PROT_EXEC,
    RWX = RW | PROT_EXEC,
    ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS,
    FUNCTION_SIZE = 8,
};

// The bytes of a function that returns `value`, which is below 2048.
static inline uint64_t function_returning(uint64_t value) {
#ifdef __riscv
    return 0x0000806700000513 | value << 20;  // li a0, value; ret
#elif defined(__aarch64__)
    return 0xd65f03c052800000 | value << 5;  // mov w0, value; ret
#else
    return 0xc300000000b8 | value << 8;  // mov eax, value; ret
#endif
}

static inline void emit_function(void* at, unsigned value) {
    const uint64_t code = function_returning(value);
    memcpy(at, &code, sizeof code);
    __asm__ volatile("" ::: "memory");
}

static inline void flush_function(char* at) { __builtin___clear_cache(at, at + FUNCTION_SIZE); }
static inline int call_function(void* at) { return ((int (*)(void))at)(); }
static inline char* map_anonymous(size_t size, int protection) {
    return mmap(NULL, size, protection, ANONYMOUS, -1, 0);
}
