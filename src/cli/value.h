// An option's value, which knows where it came from for the sake of error messages.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/types.h"

namespace transom::cli {

// Each method ends the process if the text is not what it asks for.
struct Value {
    std::string_view source;
    std::string_view text;

    [[noreturn]] void reject(std::string_view expected) const;
    // For one of QEMU's options or items.
    [[noreturn]] void refuse(std::string_view advice) const;

    std::vector<Value> list(char separator = ',') const;
    size_t choice(std::initializer_list<std::string_view> names) const;
    // Takes the prefix 0x, and a suffix K, M, G or T.
    u64 number() const;
    u64 size_between(u64 least, u64 most, std::string_view expected) const;
    std::string path() const;
};

[[noreturn]] void print_and_exit(std::string_view text);

}  // namespace transom::cli
