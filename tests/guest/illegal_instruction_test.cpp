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
    return description.text + " | " + description.extension;
}

TEST(IllegalInstruction, RiscvNamesExtensionsThatAreNotImplemented) {
    const Guest& guest = riscv64::guest();
    EXPECT_EQ(describe(guest, {0x13, 0x95, 0x85, 0x10}), "sm3p0 a0, a1 | Zksh");
    EXPECT_EQ(describe(guest, {0x07, 0xc5, 0x05, 0x00}), "flq fa0, 0(a1) | Q");
    EXPECT_EQ(describe(guest, {0x73, 0x25, 0x50, 0x01}), "csrrs a0, 21, zero | Zkr");
    EXPECT_EQ(describe(guest, {0x00, 0x00}), " | ");
}

TEST(IllegalInstruction, RiscvNamesExtensionsThatAreTurnedOff) {
    const Guest& guest = riscv64::guest({.extensions = riscv64::extension::zba});
    EXPECT_EQ(describe(guest, {0x57, 0x75, 0x02, 0xc0}), "vsetivli a0, 4, e8, m1, tu, mu | V");
    EXPECT_EQ(describe(guest, {0x07, 0xe4, 0x05, 0x02}), "vle32.v v8, (a1) | V");
    EXPECT_EQ(describe(guest, {0x73, 0x25, 0x20, 0xc2}), "csrrs a0, vlenb, zero | V");
    EXPECT_EQ(describe(guest, {0x53, 0xf5, 0xc5, 0x04}), "fadd.h fa0, fa1, fa2, dyn | Zfh");
    EXPECT_EQ(describe(guest, {0xc8, 0x81}), "lbu a0, 1(a1) | Zcb");
    EXPECT_EQ(describe(guest, {0x33, 0xf5, 0xc5, 0x40}), "andn a0, a1, a2 | Zbb");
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
