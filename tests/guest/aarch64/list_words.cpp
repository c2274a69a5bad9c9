// Usage: aarch64_list_words SEED WORDS_PER_ROW RANDOM_WORDS
// Prints each word in hexadecimal, and its text unless the decoder rejects it.
#include <fmt/core.h>

#include "guest/aarch64/words.h"

int main(int count, char** words) {
    using namespace transom::guest::aarch64;
    if (count != 4) return 2;
    std::mt19937 random(std::stoul(words[1]));
    const auto print = [](transom::u32 word) {
        const std::optional<Instruction> instruction = decode(word);
        fmt::print("{:08x} {}\n", word, instruction ? to_string(*instruction, 0) : "");
    };
    for (unsigned row = 0; row < row_count(); ++row) {
        for (unsigned long left = std::stoul(words[2]); left > 0; --left) {
            const transom::u32 word = random_word(row, random);
            print(word);
            // The mistakes in an encoding lie next to it.
            print(word ^ 1U << random() % 32);
        }
    }
    for (unsigned long left = std::stoul(words[3]); left > 0; --left) print(random());
}
