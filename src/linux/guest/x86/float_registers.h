// The x87, SSE and AVX registers as debuggers see them, in either width.
#pragma once

#include "guest/x86/saved_state.h"
#include "linux/abi/register_format.h"

namespace transom::os::x86 {

struct FloatImage {
    static FloatImage of(const guest::x86::State& state);
    bool restore(guest::x86::State& state) const;

    std::array<u8, guest::x86::largest_x87_image> older;  // As fsave gives it.
    guest::x86::XsaveImage extended;
};

extern const RegisterFormat::StatusFlags status_flag_access;

// The three features that gdb expects. The first begins with the general registers. `offset` is that of the FloatImage.
std::vector<RegisterFormat::Feature> describe_registers(std::vector<RegisterFormat::Register> general, size_t offset,
                                                        size_t vector_count);

}  // namespace transom::os::x86
