// The table's language, on encodings unlike RISC-V's. The words are what llvm-mc makes of the AArch64 beside them.
#include "guest/decode_table.h"

#include <gtest/gtest.h>

namespace transom::guest {
namespace {

struct Fields {
    enum Field : u8 { Rd, Rn, Wide, Bit, Immediate };
    static constexpr std::array pieces{1, 1, 1, 2, 2};
    static constexpr FieldName names[] = {{"rd", Rd, 5},       {"rn", Rn, 5},
                                          {"sf", Wide, 1},     {"bit", Bit},
                                          {"uimm", Immediate}, {.name = "imm", .field = Immediate, .is_signed = true}};
};

enum Row : unsigned { Undefined, Adr, TestBit, AddImmediate, ShiftLanes, MoveImmediate };

constexpr Encoding<Fields> encodings[] = {
    {"0000000000000000 uimm[15:0] rd=31", 32},           {"0 imm[1:0] 10000 imm[20:2] rd", 32},
    {"bit[5] 0110110 bit[4:0] imm[15:2] rn", 32},        {"sf 001000100 uimm[11:0] rn rd", 32},
    {"010011110 !uimm[6:3] uimm[2:0] 010101 rn rd", 32}, {"0100111100000 xxx xxxx 01 xxxxx rd", 32},
};

constexpr unsigned group_of(u32 word) { return bit_field(word, 28, 25); }
constexpr DecodeIndex<encodings, 32, group_of> rows;

template <Fields::Field field>
i32 get(u32 word) {
    return encodings[rows.find(word).value()].get<field>(word);
}

TEST(DecodeTable, GathersScatteredFields) {
    constexpr u32 adr = 0x70ff8007;  // adr x7, #-4093
    EXPECT_EQ(rows.find(adr), Adr);
    EXPECT_EQ(get<Fields::Immediate>(adr), -4093);
    EXPECT_EQ(get<Fields::Rd>(adr), 7);
    constexpr u32 tbz = 0xb66fffc9;  // tbz x9, #45, #-8
    EXPECT_EQ(get<Fields::Bit>(tbz), 45);
    EXPECT_EQ(get<Fields::Immediate>(tbz), -8);
    EXPECT_EQ(get<Fields::Rd>(tbz), 0);
}

TEST(DecodeTable, KeepsUnsignedFieldsAndPresets) {
    constexpr u32 add = 0x913ffc41;  // add x1, x2, #4095
    EXPECT_EQ(get<Fields::Immediate>(add), 4095);
    EXPECT_EQ(get<Fields::Wide>(add), 1);
    EXPECT_EQ(get<Fields::Rn>(add), 2);
    EXPECT_EQ(get<Fields::Rd>(0), 31);  // udf #0
}

TEST(DecodeTable, TakesTheFirstRowThatMatches) {
    EXPECT_EQ(rows.find(0x4f235441), ShiftLanes);     // shl v1.4s, v2.4s, #3
    EXPECT_EQ(rows.find(0x4f005461), MoveImmediate);  // orr v1.4s, #3, lsl #16
    EXPECT_EQ(rows.find(0xd65f03c0), std::nullopt);   // ret
}

}  // namespace
}  // namespace transom::guest
