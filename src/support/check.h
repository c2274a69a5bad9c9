#pragma once

#include <string_view>

namespace transom {

// Reports a bug in the translator on standard error and ends the process.
[[noreturn]] void internal_error(std::string_view message);

inline void check(bool invariant, const char* message) {
    if (!invariant) [[unlikely]] {
        internal_error(message);
    }
}

}  // namespace transom
