// System calls, whatever their numbers. One line of call_table.inc gives a call its handler and its parameters.
#pragma once

#include <array>

#include "linux/abi/parameter.h"

namespace transom::os {

using Arguments = std::array<u64, 6>;

// The result of a call that has not happened and must be made again once signals are delivered. No call returns it.
constexpr i64 call_postponed = -0x7fffffff7fffffff;

enum class CallId : u16 {
    unknown,
#define SYSCALL(name, ...) name,
#include "linux/abi/call_table.inc"
#undef SYSCALL
};

constexpr size_t call_count = std::size({
    CallId::unknown,
#define SYSCALL(name, ...) CallId::name,
#include "linux/abi/call_table.inc"
#undef SYSCALL
});

constexpr bool returns_from_handler(CallId id) { return id == CallId::rt_sigreturn || id == CallId::sigreturn; }

struct CallInfo {
    std::array<char, 24> name;  // Not a pointer, which would need a relocation at every start.
    std::array<Parameter, 6> parameters;
    // All that its parameters may involve.
    KindSet kinds = 0;
    StructureSet structures = 0;
    bool is_for_vdso = false;  // Anywhere else its number means nothing.
};

extern const std::array<CallInfo, call_count> call_table;
inline const CallInfo& call_info(CallId id) { return call_table[static_cast<size_t>(id)]; }

template <typename T>
u64 address_of(const T& object) {
    return reinterpret_cast<u64>(&object);
}

}  // namespace transom::os
