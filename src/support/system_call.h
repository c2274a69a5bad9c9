// Raw host system calls. They return a negated error number and touch neither errno nor any other thread-local state.
#pragma once

#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <type_traits>

#include "support/types.h"

namespace transom {

constexpr bool is_error(i64 result) { return result < 0 && result >= -4095; }

inline i64 system_call_with(i64 number, const std::array<u64, 6>& arguments) {
#if defined(__x86_64__)
    register u64 fourth asm("r10") = arguments[3];
    register u64 fifth asm("r8") = arguments[4];
    register u64 sixth asm("r9") = arguments[5];
    asm volatile("syscall"
                 : "+a"(number)
                 : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                 : "rcx", "r11", "memory");
    return number;
#else
#error "This host has no raw system call yet"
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
