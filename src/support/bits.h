#pragma once

#include <cstring>

#include "support/types.h"

namespace transom {

constexpr u64 low_mask(unsigned width) { return width >= 64 ? ~u64{0} : (u64{1} << width) - 1; }

// Bits `high` down to `low`, both included.
constexpr u64 bit_field(u64 value, unsigned high, unsigned low) { return (value >> low) & low_mask(high - low + 1); }

constexpr i64 sign_extend(u64 value, unsigned width) { return static_cast<i64>(value << (64 - width)) >> (64 - width); }

constexpr bool fits_signed(i64 value, unsigned width) { return sign_extend(value, width) == value; }

constexpr u64 align_down(u64 value, u64 alignment) { return value & ~(alignment - 1); }
constexpr u64 align_up(u64 value, u64 alignment) { return align_down(value + alignment - 1, alignment); }

template <typename T>
T read_unaligned(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <typename T>
void write_unaligned(void* to, const T& value) {
    std::memcpy(to, static_cast<const void*>(&value), sizeof value);
}

}  // namespace transom
