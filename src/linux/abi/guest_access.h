// The translator's own accesses to guest memory during a system call. A bad address gives EFAULT.
#pragma once

#include <cerrno>
#include <optional>
#include <string>

#include "support/access/guarded_access.h"

namespace transom::os {

inline i64 copy_from_guest(void* to, u64 address, size_t size) {
    return try_copy(to, reinterpret_cast<const void*>(address), size) ? 0 : -EFAULT;
}

inline i64 copy_to_guest(u64 address, const void* from, size_t size) {
    return try_copy(reinterpret_cast<void*>(address), from, size) ? 0 : -EFAULT;
}

template <typename T>
std::optional<T> read_guest(u64 address) {
    T value;
    if (copy_from_guest(&value, address, sizeof value)) return std::nullopt;
    return value;
}

template <typename T>
i64 write_guest(u64 address, const T& value) {
    return copy_to_guest(address, static_cast<const void*>(&value), sizeof value);
}

// The string at `address`, cut off after `limit` bytes.
std::optional<std::string> read_guest_string(u64 address, size_t limit);

}  // namespace transom::os
