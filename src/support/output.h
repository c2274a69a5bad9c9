// Text output without stdio.
#pragma once

#include <string>
#include <string_view>

namespace transom {

constexpr int standard_output = 1;
constexpr int standard_error = 2;

// Returns false if the descriptor refuses some of the text.
bool write_all(int descriptor, std::string_view text);

template <typename T>
std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

// `text` with C escapes for backslashes, double quotes, control characters and bytes that are not UTF-8.
std::string escaped(std::string_view text);

std::string hexadecimal(unsigned long number);

// The usual English text for a positive error number.
std::string_view error_text(int error);

}  // namespace transom
