// What each guest says about an instruction that it lacks. The encodings are llvm-mc's.
#include <gtest/gtest.h>

#include "guest/riscv64/guest.h"
#include "guest/x86/guest.h"

namespace transom::guest {
namespace {

std::string describe(const Guest& guest, std::vector<u8> bytes) {
    const size_t length = bytes.size();
    bytes.resize(max_instruction_length);
    const IllegalInstruction description = guest.describe_illegal(0, bytes);
    EXPECT_EQ(description.length, length);
    return description.text + " | " + std::string(description.extension);
}

TEST(IllegalInstruction, RiscvNamesExtensionsThatAreNotImplemented) {
    const Guest& guest = riscv64::guest();
    EXPECT_EQ(describe(guest, {0x57, 0x75, 0x02, 0xc0}), "vsetivli a0, 4, 0 | V");
    EXPECT_EQ(describe(guest, {0x07, 0xe4, 0x05, 0x02}), "vle32.v v8, (a1) | V");
    EXPECT_EQ(describe(guest, {0xd7, 0x80, 0x21, 0x02}), "a vector operation | V");
    EXPECT_EQ(describe(guest, {0x73, 0x25, 0x20, 0xc2}), "csrrs a0, 3106, zero | V");
    EXPECT_EQ(describe(guest, {0x53, 0xf5, 0xc5, 0x04}), "fadd.h fa0, fa1, fa2, dyn | Zfh");
    EXPECT_EQ(describe(guest, {0x07, 0x95, 0xe5, 0xff}), "flh fa0, -2(a1) | Zfhmin or Zfh");
    EXPECT_EQ(describe(guest, {0x53, 0x95, 0x45, 0x42}), "fround.d fa0, fa1, rtz | Zfa");
    EXPECT_EQ(describe(guest, {0xc8, 0x81}), "c.lbu a0, 1(a1) | Zcb");
    EXPECT_EQ(describe(guest, {0x33, 0x95, 0xc5, 0x0a}), "clmul a0, a1, a2 | Zbc");
    EXPECT_EQ(describe(guest, {0x0f, 0x20, 0x45, 0x00}), "cbo.zero (a0) | Zicboz");
    EXPECT_EQ(describe(guest, {0x33, 0x85, 0xc5, 0x32}), "aes64es a0, a1, a2 | Zkne");
    EXPECT_EQ(describe(guest, {0x00, 0x00}), " | ");
}

TEST(IllegalInstruction, RiscvNamesExtensionsThatAreTurnedOff) {
    EXPECT_EQ(describe(riscv64::guest(riscv64::zba), {0x33, 0xf5, 0xc5, 0x40}), "andn a0, a1, a2 | Zbb");
}

TEST(IllegalInstruction, X86NamesTheExtensionOnlyIfItIsTheCause) {
    const x86::X86Guest guest(x86::Level::V2);
    EXPECT_EQ(describe(guest, {0xc5, 0xfc, 0x58, 0xc0}), "vaddps ymm0, ymm0, ymm0 | AVX");
    EXPECT_EQ(describe(guest, {0x62, 0xf1, 0x7c, 0x48, 0x58, 0xc0}), "vaddps zmm0, zmm0, zmm0 | AVX512F");
    EXPECT_EQ(describe(guest, {0x66, 0x0f, 0x38, 0xf6, 0xc1}), "adcx eax, ecx | ADX");
    EXPECT_EQ(describe(guest, {0x0f, 0x0b}), "ud2 | ");
}

}  // namespace
}  // namespace transom::guest
