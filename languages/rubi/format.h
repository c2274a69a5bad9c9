// C's printf for 32-bit words, with every mistake caught.
#pragma once

#include <functional>
#include <span>

#include "rubi/tree.h"

namespace languages::rubi {

using Argument = std::variant<Word, double>;

struct FormatError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// `text_at` gives the string at an address, up to a length.
std::string apply_format(std::string_view pattern, std::span<const Argument> arguments,
                         const std::function<std::string_view(Word, std::size_t)>& text_at);

}  // namespace languages::rubi
