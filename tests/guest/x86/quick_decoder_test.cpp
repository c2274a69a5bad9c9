#include "guest/x86/decode/quick_decoder.h"

#include <gtest/gtest.h>

#include <random>

#include "support/bits.h"

namespace transom::guest::x86 {
namespace {

using Bytes = std::array<u8, 16>;

// Tries every opcode and ModRM byte after the prefixes, and gives the number that decoded quickly.
unsigned compare_with_zydis(const std::vector<u8>& prefixes, CodeKind kind, std::mt19937_64& random) {
    unsigned compared = 0;
    for (unsigned pair = 0; pair < 0x1'0000; ++pair) {
        Bytes bytes;
        write_unaligned(bytes.data(), random());
        write_unaligned(bytes.data() + 8, random());
        write_unaligned<u16>(std::copy(prefixes.begin(), prefixes.end(), bytes.data()), pair);
        Instruction quick;
        if (!decode_quickly(bytes, kind, quick)) continue;
        Instruction reference;
        if (decode_with_zydis(bytes, Level::Baseline, kind, reference) != Decoding::Valid || quick != reference) {
            ADD_FAILURE() << disassemble(0, bytes, Level::Baseline, kind) << ": " << testing::PrintToString(bytes)
                          << "\n"
                          << testing::PrintToString(quick) << "\n"
                          << testing::PrintToString(reference);
            return 0;
        }
        ++compared;
    }
    return compared;
}

TEST(QuickDecoder, AgreesWithZydis) {
    std::mt19937_64 random(1);
    for (const unsigned rex : {0x00, 0x40, 0x41, 0x42, 0x44, 0x48, 0x4f}) {
        for (unsigned others = 0; others < 4; ++others) {
            std::vector<u8> prefixes;
            if (others & 1) prefixes.push_back(0x66);
            if (rex) prefixes.push_back(rex);
            if (others & 2) prefixes.push_back(0x0f);
            EXPECT_GT(compare_with_zydis(prefixes, CodeKind::Bits64, random), 0U);
            if (rex != 0) continue;
            EXPECT_GT(compare_with_zydis(prefixes, CodeKind::Flat32, random), 0U);
        }
    }
}

TEST(QuickDecoder, LeavesACutInstructionToZydis) {
    const std::vector<u8> move{0x48, 0xc7, 0x84, 0x24, 1, 2, 3, 4, 5, 6, 7, 8};
    Instruction instruction;
    for (size_t length = 1; length < move.size(); ++length) {
        EXPECT_EQ(decode({move.data(), length}, Level::V3, CodeKind::Bits64, instruction), Decoding::Truncated);
    }
    EXPECT_EQ(decode(move, Level::V3, CodeKind::Bits64, instruction), Decoding::Valid);
}

}  // namespace
}  // namespace transom::guest::x86
