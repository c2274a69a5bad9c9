// Each row of forms.inc is what llvm-mc makes of its syntax.
#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <set>

#include "host/aarch64/disassembler.h"
#include "support/scratch_folder.h"

namespace transom::host::aarch64 {
namespace {

using Kind = Field::Kind;

// Registers all differ, as some instructions demand.
std::optional<u32> random_instruction(Form form, std::mt19937_64& random) {
    u32 instruction = encoding_of(form).bits;
    std::set<i64> registers;
    for (const Field field : encoding_of(form).operands) {
        if (field.width == 0) break;
        const bool is_wide = instruction >> 31;
        u32 bits = random() & field.mask();
        if (field.kind == Kind::BitNumber && !is_wide) bits &= field.encode(31);
        if (field.letter == 'q' && !is_wide) bits &= field.encode(1);
        if (field.kind == Kind::Pattern) {
            const auto pattern = encode_pattern(decode_pattern(field.decode(bits), is_wide), is_wide);
            if (!pattern) return std::nullopt;
            bits = field.encode(*pattern);
        }
        if (field.width == 5 && !registers.insert(field.decode(bits)).second) return std::nullopt;
        instruction |= field.encode(field.decode(bits));
        EXPECT_EQ(instruction & field.mask(), bits);
    }
    if (to_string(form, instruction).find('?') != std::string::npos) return std::nullopt;
    return instruction;
}

TEST(AArch64Encoding, EveryFormMatchesTheAssembler) {
    std::mt19937_64 random(1);
    std::vector<std::pair<std::string, u32>> lines;
    for (u16 number = 0; number < std::size(encodings); ++number) {
        const Form form{number};
        ASSERT_EQ(encoding_of(form).bits & encoding_of(form).operand_bits, 0) << to_string(form, 0);
        for (int count = 0; count < 24;) {
            const auto instruction = random_instruction(form, random);
            if (!instruction) continue;
            lines.emplace_back(to_string(form, *instruction), *instruction);
            if (count++ != 0) continue;
            const auto found = form_of(*instruction);
            ASSERT_TRUE(found) << lines.back().first;
            lines.emplace_back(to_string(*found, *instruction), *instruction);
        }
    }
    const ScratchFolder folder;
    const std::string source = folder.path() + "/forms.s", listing = folder.path() + "/forms.txt";
    for (std::ofstream file(source); const auto& [text, instruction] : lines) file << text << '\n';
    const std::string command = "llvm-mc-19 -triple=aarch64 -mattr=+v8.5a,+aes -show-encoding ";
    ASSERT_EQ(std::system((command + source + " -o " + listing).c_str()), 0);

    std::ifstream file(listing);
    size_t count = 0;
    for (std::string line; std::getline(file, line);) {
        const size_t start = line.find("encoding: [");
        if (start == std::string::npos) continue;
        u32 wanted = 0;
        for (unsigned n = 0; n < 4; ++n) wanted |= std::stoul(line.substr(start + 11 + 5 * n), nullptr, 16) << (8 * n);
        const auto& [text, instruction] = lines.at(count++);
        EXPECT_EQ(instruction, wanted) << text << " is" << line;
    }
    EXPECT_EQ(count, lines.size());
}

TEST(AArch64Encoding, FindsEveryPatternAndNoOther) {
    std::set<u64> patterns;
    for (unsigned period = 2; period <= 64; period *= 2) {
        for (unsigned ones = 1; ones < period; ++ones) {
            u64 value = 0;
            for (unsigned at = 0; at < 64; at += period) value |= low_mask(ones) << at;
            for (int turn = 0; turn < 64; ++turn) patterns.insert(std::rotl(value, turn));
        }
    }
    for (const u64 pattern : patterns) {
        ASSERT_EQ(decode_pattern(encode_pattern(pattern, true).value_or(0), true), pattern);
        for (unsigned bit = 0; bit < 64; bit += 3) {
            const u64 other = pattern ^ u64 { 1 } << bit;
            ASSERT_EQ(encode_pattern(other, true).has_value(), patterns.contains(other)) << std::hex << other;
        }
    }
}

}  // namespace
}  // namespace transom::host::aarch64
