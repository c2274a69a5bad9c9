#include "support/output.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "support/bits.h"
#include "support/system/system_call.h"

namespace transom {
namespace {

// The length of the printable UTF-8 character that starts `text`, or 0.
size_t printable_length(std::string_view text) {
    const u8 lead = text[0];
    if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
    const size_t length = std::countl_one(lead);
    if (length < 2 || length > 4 || length > text.size()) return 0;
    u64 code = lead & low_mask(7 - length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xc0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3f);
    }
    constexpr std::array<u64, 3> smallest{0xa0, 0x800, 0x10000};
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    return code >= smallest[length - 2] && code <= 0x10ffff && !surrogate ? length : 0;
}

}  // namespace

bool write_all(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const i64 written = system_call(SYS_write, descriptor, text.data(), text.size());
        if (written == -EINTR) continue;
        if (written <= 0) return false;
        text.remove_prefix(written);
    }
    return true;
}

std::string escaped(std::string_view text) {
    constexpr std::string_view special = "\\\"\n\r\t";
    constexpr std::string_view letters = "\\\"nrt";
    constexpr std::string_view digits = "0123456789abcdef";
    std::string result;
    while (!text.empty()) {
        size_t length = 1;
        if (const size_t index = special.find(text[0]); index != std::string_view::npos) {
            result += {'\\', letters[index]};
        } else if (const size_t printable = printable_length(text)) {
            length = printable;
            result += text.substr(0, length);
        } else {
            const u8 byte = text[0];
            result += {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
        }
        text.remove_prefix(length);
    }
    return result;
}

std::string_view error_text(int error) {
    const char* text = strerrordesc_np(error);
    return text != nullptr ? text : "Unknown error";
}

std::string hexadecimal(unsigned long number) {
    std::array<char, 16> digits;
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr};
}

}  // namespace transom
