#pragma once

#include <string>
#include <string_view>

namespace languages {

// For a message: such as "'@'", "'é' (U+00E9)", "a no-break space (U+00A0)", or "the byte 255" if it is no UTF-8.
std::string name_of_first_character(std::string_view text);

}  // namespace languages
