// Raw host system calls. They return a negated error number and touch neither errno nor any other thread-local state.
#pragma once

#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <type_traits>

#include "support/types.h"

namespace transom {

constexpr bool is_error(i64 result) { return result < 0 && result >= -4095; }

inline i64 system_call_with(i64 number, const std::array<u64, 6>& all) {
    // Without optimisation, indexing the array is a call, which would overwrite the registers.
    const u64* const arguments = all.data();
#if defined(__x86_64__)
    register u64 fourth asm("r10") = arguments[3];
    register u64 fifth asm("r8") = arguments[4];
    register u64 sixth asm("r9") = arguments[5];
    asm volatile("syscall"
                 : "+a"(number)
                 : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                 : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register u64 a asm("x0") = arguments[0];
    register u64 b asm("x1") = arguments[1];
    register u64 c asm("x2") = arguments[2];
    register u64 d asm("x3") = arguments[3];
    register u64 e asm("x4") = arguments[4];
    register u64 f asm("x5") = arguments[5];
    register i64 call asm("x8") = number;
    asm volatile("svc 0" : "+r"(a) : "r"(b), "r"(c), "r"(d), "r"(e), "r"(f), "r"(call) : "memory");
    return a;
#else
    register u64 a asm("a0") = arguments[0];
    register u64 b asm("a1") = arguments[1];
    register u64 c asm("a2") = arguments[2];
    register u64 d asm("a3") = arguments[3];
    register u64 e asm("a4") = arguments[4];
    register u64 f asm("a5") = arguments[5];
    register i64 call asm("a7") = number;
#if defined(__riscv)
    asm volatile("ecall" : "+r"(a) : "r"(b), "r"(c), "r"(d), "r"(e), "r"(f), "r"(call) : "memory");
#else
    asm volatile("syscall 0"
                 : "+r"(a)
                 : "r"(b), "r"(c), "r"(d), "r"(e), "r"(f), "r"(call)
                 : "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7", "t8", "memory");
#endif
    return a;
#endif
}

template <typename T>
u64 to_register(T value) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
        return reinterpret_cast<u64>(value);
    } else {
        return static_cast<u64>(value);
    }
}

template <typename... Arguments>
i64 system_call(i64 number, Arguments... arguments) {
    return system_call_with(number, {to_register(arguments)...});
}

}  // namespace transom
