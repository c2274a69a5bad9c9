#include "linux/abi/guest_access.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace transom::os {

std::optional<std::string> read_guest_string(u64 address, size_t limit) {
    std::array<char, 256> piece;  // Aligned pieces never reach into the page after the string's end.
    std::string text;
    while (text.size() < limit) {
        const u64 next = address + text.size();
        const size_t size = std::min(piece.size() - next % piece.size(), limit - text.size());
        if (copy_from_guest(piece.data(), next, size)) return std::nullopt;
        const size_t length = strnlen(piece.data(), size);
        text.append(piece.data(), length);
        if (length < size) break;
    }
    return text;
}

}  // namespace transom::os
