// Random instruction words for a row of the table.
#pragma once

#include <random>

#include "guest/aarch64/decode/decoder.h"

namespace transom::guest::aarch64 {

inline u32 random_word(unsigned row, std::mt19937& random) {
    for (unsigned attempt = 0; attempt < 100'000; ++attempt) {
        // Fields of all zeros and of all ones are the special ones.
        const u32 first = random(), second = random();
        const unsigned style = random() % 6;
        const u32 bits = style == 0 ? first & second : style == 1 ? first | second : first;
        const u32 word = pattern_of(row).match | (bits & ~pattern_of(row).mask);
        if (const std::optional<Instruction> found = decode(word); found && found->row == row) return word;
    }
    std::fprintf(stderr, "no word decodes as %s\n", std::string(syntax_of(row)).c_str());
    std::exit(1);
}

}  // namespace transom::guest::aarch64
