#include "support/hex.h"

#include <fmt/core.h>

#include <charconv>

#include "support/types.h"

namespace transom {

std::string to_hex(std::string_view bytes) {
    std::string digits;
    for (const u8 byte : bytes) digits += fmt::format("{:02x}", byte);
    return digits;
}

std::optional<std::string> from_hex(std::string_view digits) {
    if (digits.size() % 2 != 0) return std::nullopt;
    std::string bytes;
    for (const char* pair = digits.data(); pair != digits.data() + digits.size(); pair += 2) {
        u8 byte = 0;
        if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) return std::nullopt;
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

}  // namespace transom
