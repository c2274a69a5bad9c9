// Holds the decoder and the disassembler to llvm-mc.
#include "guest/riscv64/decoder.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <random>
#include <set>

#include "guest/riscv64/encoding.h"
#include "support/scratch_folder.h"

namespace transom::guest::riscv64 {
namespace {

constexpr std::string_view features =
    "+m,+a,+f,+d,+c,+zba,+zbb,+zbs,+zicond,+zbc,+zkn,+zcb,+zcmop,+zimop,+zawrs,+zicbom,+zicboz,+zabha,+experimental-"
    "zacas,"
    "+zfa,+zfh,+v,+zvfh,+zvbb,+zvbc,+zvkg,+zvkned,+zvknhb";

struct Listed {
    u32 word;
    std::string text;
};

// Lists the instructions that llvm-mc accepts. It goes on past others, so its exit status says nothing.
std::vector<Listed> run_llvm(const std::string& action, const std::string& input) {
    const ScratchFolder folder;
    const std::string output = folder.path() + "/output";
    const std::string command = fmt::format(
        "llvm-mc-19 {} --triple=riscv64 --mattr={} --show-encoding "
        "<'{}' >'{}' 2>/dev/null",
        action, features, folder.write("/input", input), output);
    EXPECT_NE(WEXITSTATUS(std::system(command.c_str())), 127) << "llvm-mc-19 is missing";
    std::vector<Listed> listing;
    std::ifstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        const size_t comment = line.find("# encoding");
        if (comment == std::string::npos) continue;
        u32 word = 0;
        for (size_t at = line.rfind("0x"); at > comment && at != std::string::npos; at = line.rfind("0x", at - 1)) {
            word = word << 8 | std::strtoul(&line[at], nullptr, 16);
        }
        listing.push_back({word, line.substr(1, line.find_last_not_of(' ', comment - 1))});
    }
    return listing;
}

std::string as_bytes(u32 word) {
    std::string text;
    for (int i = 0; i < (is_compressed(word) ? 2 : 4); ++i) text += fmt::format("{:#x} ", word >> 8 * i & 0xff);
    return text + '\n';
}

Instruction decode_word(u32 word) { return *decode(std::bit_cast<std::array<u8, 4>>(word)); }

// Words that the ISA lets a processor run, but that have no spelling of their own.
bool is_fence_with_ignored_bits(u32 word) {
    const Instruction instruction = decode_word(word);
    const bool is_fence = instruction.opcode == Opcode::fence;
    const bool is_plain = is_fence ? instruction.immediate < 256 || instruction.immediate == total_store_order_fence
                                   : instruction.immediate == 0;
    return (is_fence || instruction.opcode == Opcode::fence_i) && (instruction.rd || instruction.rs1 || !is_plain);
}

// LLVM also knows privileged instructions, and lets three reserved forms pass.
bool is_for_user_programs(u32 word, const std::string& text) {
    const std::set<std::string> privileged{"mret", "sret", "dret", "wfi", "sfence.vma"};
    const bool is_lui_of_zero = (word & 0xf07f) == 0x6001 && !text.starts_with("c.mop");
    const bool is_past_last_round = text.starts_with("aes64ks1i") && bit_field(word, 23, 20) > 10;
    const bool is_modular_but_rounded = text.starts_with("fcvtmod") && !text.ends_with("rtz");
    const bool is_reserved = word == 0 || is_lui_of_zero || is_past_last_round || is_modular_but_rounded;
    return !is_reserved && !privileged.contains(text.substr(0, text.find('\t')));
}

void expect_agreement(std::set<u32> words) {
    std::erase_if(words, is_fence_with_ignored_bits);
    std::string bytes;
    for (const u32 word : words) bytes += as_bytes(word);
    std::map<u32, std::string> theirs;
    for (const auto& [word, text] : run_llvm("--disassemble", bytes)) theirs[word] = text;
    // The assembler refuses some overlaps of vector registers, so those instructions are compared as text.
    std::map<u32, std::string> plain;
    for (const auto& [word, text] : run_llvm("--disassemble -M no-aliases", bytes)) plain[word] = text;

    // Spellings differ, so ours goes through the assembler and comes back in theirs. Hints have no base spelling.
    std::vector<u32> spelled;
    std::string ours;
    for (const u32 word : words) {
        const Instruction instruction = decode_word(word);
        const bool is_legal = theirs.contains(word) && is_for_user_programs(word, theirs[word]);
        EXPECT_EQ(instruction.opcode != Opcode::illegal, is_legal) << as_bytes(word) << theirs[word];
        if (!is_legal || instruction.opcode == Opcode::illegal || theirs[word].starts_with("c.")) continue;
        if (plain[word].starts_with('v')) {
            std::ranges::replace(plain[word], '\t', ' ');
            EXPECT_EQ(to_string(instruction, 0), plain[word]);
            continue;
        }
        spelled.push_back(word);
        ours += to_string(instruction, 0) + '\n';
    }
    const std::vector<Listed> assembled = run_llvm("--assemble", ours);
    ASSERT_GT(spelled.size(), words.size() / 8);
    ASSERT_EQ(assembled.size(), spelled.size());
    for (size_t i = 0; i < spelled.size(); ++i) {
        const u32 word = spelled[i];
        // The assembler compresses what it can, and may exchange operands to do so.
        if (!is_compressed(word) && is_compressed(assembled[i].word)) continue;
        EXPECT_EQ(assembled[i].text, theirs[word]) << as_bytes(word) << to_string(decode_word(word), 0);
    }
}

TEST(RiscvDecoder, AgreesWithLlvmOnEveryCompressedWord) {
    std::set<u32> words;
    for (u32 word = 0; word <= 0xffff; ++word) {
        if (is_compressed(word)) words.insert(word);
    }
    expect_agreement(words);
}

TEST(RiscvDecoder, AgreesWithLlvmOnEachRowAndItsNeighbours) {
    std::mt19937 random(1);
    std::set<u32> words{0x8330'000f, 0x0ff0'000f, 0x0010'2573, 0x0020'2573, 0x0030'2573, 0xc000'2573, 0xc010'2573};
    for (const Encoding& encoding : encodings) {
        if (is_compressed(encoding.match)) continue;
        words.insert(encoding.match);
        for (unsigned bit = 2; bit < 32; ++bit) {
            const u32 word = encoding.match | (random() & ~encoding.mask);
            words.insert({word, word ^ 1U << bit, static_cast<u32>(random() | 3)});
        }
    }
    // These would begin longer instructions, and take their neighbours with them.
    std::erase_if(words, [](u32 word) { return (word & 31) == 31; });
    expect_agreement(words);
}

TEST(RiscvDecoder, AsksForMoreBytes) {
    constexpr std::array<u8, 4> add{0x33, 0x85, 0xc5, 0x00};
    for (size_t size = 0; size < add.size(); ++size) EXPECT_FALSE(decode({add.data(), size}));
    EXPECT_EQ(to_string(*decode(add), 0), "add a0, a1, a2");
    constexpr std::array<u8, 2> jump_back{0xfd, 0xbf};
    EXPECT_FALSE(decode({jump_back.data(), 1}));
    EXPECT_EQ(to_string(*decode(jump_back), 0x1000), "jal zero, 0xffe");
}

}  // namespace
}  // namespace transom::guest::riscv64
