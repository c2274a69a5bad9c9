// Raw host system calls. They return a negated error number and touch neither errno nor any other thread-local state.
#pragma once

#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <type_traits>

#include "support/host/instructions.h"
#include "support/types.h"

namespace transom {

constexpr bool is_error(i64 result) { return result < 0 && result >= -4095; }

// Without optimisation, indexing the array is a call, which would overwrite the registers of the arguments.
inline i64 system_call_with(i64 number, const std::array<u64, 6>& all) { return enter_kernel(number, all.data()); }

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
