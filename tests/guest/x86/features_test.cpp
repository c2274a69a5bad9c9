#include "guest/x86/features.h"

#include <cpuid.h>
#include <gtest/gtest.h>

#include <set>

#include "guest/x86/differential/forms.h"
#include "guest/x86/guest.h"
#include "guest/x86/models.h"

namespace transom::guest::x86 {
namespace {

using differential::Form;

const std::vector<Form>& forms() {
    static const std::vector<Form> all = differential::all_forms();
    return all;
}

bool is_illegal(const Form& form, Level level) {
    ir::Function function;
    ir::Builder builder(function);
    constexpr u64 pc = 0x1000;
    const X86Guest guest(level);
    builder.start_function(guest.layout(), pc);
    builder.start_block(pc);
    const Flow flow = guest.lift(builder, pc, form.example.bytes, 0);
    return flow.kind == Flow::Kind::StopAt && flow.reason == ir::StopReason::IllegalInstruction;
}

// Goes by Zydis's extensions and the compiler's names for cpuid's bits, neither of which the front end uses.
bool is_advertised(const ZydisDecodedInstruction& instruction, Level level) {
    const u32 ecx = cpuid(level, 1, 0).ecx, edx = cpuid(level, 1, 0).edx;
    const u32 structured = cpuid(level, 7, 0).ebx, structured_ecx = cpuid(level, 7, 0).ecx;
    const CpuidResult extended = cpuid(level, 0x8000'0001, 0);
    switch (instruction.meta.isa_set) {
        case ZYDIS_ISA_SET_CMPXCHG16B: return ecx & bit_CMPXCHG16B;
        case ZYDIS_ISA_SET_LAHF: return extended.ecx & bit_LAHF_LM;
        case ZYDIS_ISA_SET_POPCNT: return ecx & bit_POPCNT;
        case ZYDIS_ISA_SET_SSE42:
            return ecx & bit_SSE4_2;
            // Hints, which every processor accepts.
        case ZYDIS_ISA_SET_ICACHE_PREFETCH:
        case ZYDIS_ISA_SET_PREFETCHWT1:
        case ZYDIS_ISA_SET_PREFETCH_NOP: return true;
        default: break;
    }
    switch (instruction.meta.isa_ext) {
        case ZYDIS_ISA_EXT_BASE:
        case ZYDIS_ISA_EXT_LONGMODE: return extended.edx & bit_LM;
        case ZYDIS_ISA_EXT_X87: return edx & 1;
        case ZYDIS_ISA_EXT_CLFSH: return edx & 1 << 19;
        case ZYDIS_ISA_EXT_RDTSCP: return extended.edx & 1 << 27;
        case ZYDIS_ISA_EXT_MMX: return edx & bit_MMX;
        case ZYDIS_ISA_EXT_SSE: return edx & bit_SSE;
        case ZYDIS_ISA_EXT_PAUSE:
        case ZYDIS_ISA_EXT_SSE2: return edx & bit_SSE2;
        case ZYDIS_ISA_EXT_SSE3: return ecx & bit_SSE3;
        case ZYDIS_ISA_EXT_SSSE3: return ecx & bit_SSSE3;
        case ZYDIS_ISA_EXT_SSE4: return ecx & bit_SSE4_1;
        case ZYDIS_ISA_EXT_AES: return ecx & bit_AES;
        case ZYDIS_ISA_EXT_AVXAES: return (ecx & bit_AES) && (ecx & bit_AVX);
        case ZYDIS_ISA_EXT_PCLMULQDQ: return ecx & bit_PCLMUL;
        case ZYDIS_ISA_EXT_XSAVE: return ecx & bit_XSAVE;
        case ZYDIS_ISA_EXT_AVX: return ecx & bit_AVX;
        case ZYDIS_ISA_EXT_FMA: return ecx & bit_FMA;
        case ZYDIS_ISA_EXT_F16C: return ecx & bit_F16C;
        case ZYDIS_ISA_EXT_MOVBE: return ecx & bit_MOVBE;
        case ZYDIS_ISA_EXT_AVX2:
        case ZYDIS_ISA_EXT_AVX2GATHER: return structured & bit_AVX2;
        case ZYDIS_ISA_EXT_RDWRFSGS: return structured & bit_FSGSBASE;
        case ZYDIS_ISA_EXT_BMI1: return structured & bit_BMI;
        case ZYDIS_ISA_EXT_BMI2: return structured & bit_BMI2;
        case ZYDIS_ISA_EXT_LZCNT: return extended.ecx & bit_LZCNT;
        case ZYDIS_ISA_EXT_RDRAND: return ecx & bit_RDRND;
        case ZYDIS_ISA_EXT_RDSEED: return structured & bit_RDSEED;
        case ZYDIS_ISA_EXT_ADOX_ADCX: return structured & bit_ADX;
        case ZYDIS_ISA_EXT_CLFLUSHOPT: return structured & bit_CLFLUSHOPT;
        case ZYDIS_ISA_EXT_CLWB: return structured & bit_CLWB;
        case ZYDIS_ISA_EXT_SHA: return structured & bit_SHA;
        case ZYDIS_ISA_EXT_VAES: return structured_ecx & bit_VAES;
        case ZYDIS_ISA_EXT_VPCLMULQDQ: return structured_ecx & bit_VPCLMULQDQ;
        case ZYDIS_ISA_EXT_RDPID: return structured_ecx & bit_RDPID;
        default: return false;
    }
}

class EachLevel : public testing::TestWithParam<Level> {};

TEST_P(EachLevel, RunsExactlyTheInstructionsThatCpuidAdvertises) {
    std::set<std::string> missing, extra;
    size_t advertised = 0;
    for (const Form& form : forms()) {
        const auto& example = form.example;
        // These are illegal by design or in user mode, or else are other instructions on an older processor.
        if ((example.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) != 0 ||
            example.is_any_of({ZYDIS_MNEMONIC_UD0, ZYDIS_MNEMONIC_UD1, ZYDIS_MNEMONIC_UD2, ZYDIS_MNEMONIC_RSM,
                               ZYDIS_MNEMONIC_SYSENTER}) ||
            (GetParam() < Level::V3 && example.is_any_of({ZYDIS_MNEMONIC_LZCNT, ZYDIS_MNEMONIC_TZCNT})))
            continue;
        const bool wanted = is_advertised(example, GetParam());
        advertised += wanted;
        if (wanted == is_illegal(form, GetParam()))
            (wanted ? missing : extra).insert(ZydisMnemonicGetString(example.mnemonic));
    }
    EXPECT_GT(advertised, 2000U);
    EXPECT_EQ(missing, std::set<std::string>{});
    EXPECT_EQ(extra, std::set<std::string>{});
}

INSTANTIATE_TEST_SUITE_P(X86Features, EachLevel,
                         testing::Values(Level::Baseline, Level::V2, Level::V3, Level::Haswell, Level::Max));

TEST(X86Features, LevelsAreThoseOfThePsAbi) {
    constexpr u32 v2 = bit_SSE3 | bit_SSSE3 | bit_CMPXCHG16B | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT;
    constexpr u32 v3 = v2 | bit_FMA | bit_MOVBE | bit_XSAVE | bit_OSXSAVE | bit_AVX | bit_F16C;
    EXPECT_EQ(cpuid(*find_model("x86-64"), 1, 0).ecx, 0U);
    EXPECT_EQ(cpuid(*find_model("x86-64-v2"), 1, 0).ecx, v2);
    EXPECT_EQ(cpuid(*find_model("x86-64-v3"), 1, 0).ecx, v3);
    constexpr u32 x2apic = 1 << 21;
    EXPECT_EQ(cpuid(*find_model("Haswell"), 1, 0).ecx, v3 | bit_AES | bit_PCLMUL | bit_RDRND | x2apic);
    EXPECT_EQ(cpuid(Level::Haswell, 7, 0).ebx, u32{bit_BMI | bit_AVX2 | bit_BMI2 | bit_FSGSBASE});
    EXPECT_EQ(cpuid(Level::Haswell, 7, 0).ecx, 0U);
    EXPECT_EQ(cpuid(Level::V2, 7, 0).ebx, 0U);
    EXPECT_EQ(cpuid(Level::V3, 7, 0).ebx, u32{bit_BMI | bit_AVX2 | bit_BMI2});
    EXPECT_FALSE(find_model("x86-64-v4"));
}

TEST(X86Features, AllButTheBaselinesCanBeTurnedOff) {
    const Model model = with_feature(with_feature(Level::Max, "sha_ni", false).value(), "adx", false).value();
    EXPECT_EQ(cpuid(model, 7, 0).ebx ^ cpuid(Level::Max, 7, 0).ebx, u32{bit_SHA | bit_ADX});
    EXPECT_FALSE(is_available(ZYDIS_ISA_SET_SHA, model));
    EXPECT_TRUE(is_available(ZYDIS_ISA_SET_VAES, model));
    EXPECT_NE(X86Guest(model).name(), X86Guest(Level::Max).name());
    EXPECT_FALSE(with_feature(Level::Max, "sse2", false));
}

TEST(X86Features, AFeatureComesAndGoesWithItsBasis) {
    const Model without = with_feature(Level::Max, "xsave", false).value();
    EXPECT_EQ(cpuid(without, 1, 0).ecx & (bit_OSXSAVE | bit_AVX | bit_FMA | bit_AES), u32{bit_AES});
    EXPECT_FALSE(is_available(ZYDIS_ISA_SET_AVXAES, without));
    const Model with = with_feature(Level::Baseline, "avx2", true).value();
    EXPECT_EQ(cpuid(with, 1, 0).ecx, u32{bit_XSAVE | bit_OSXSAVE | bit_AVX});
}

TEST(X86Features, BothCacheLeavesGiveTheSameSecondLevel) {
    const auto [kind, shape, sets, unused] = cpuid(Level::Max, 4, 2);
    EXPECT_EQ(kind >> 5 & 7, 2U);
    const u32 bytes = ((shape >> 22) + 1) * ((shape >> 12 & 0x3ff) + 1) * ((shape & 0xfff) + 1) * (sets + 1);
    EXPECT_EQ(bytes, (cpuid(Level::Max, 0x8000'0006, 0).ecx >> 16) * 1024);
    EXPECT_EQ(cpuid(Level::Max, 4, 4).eax, 0U);
}

}  // namespace
}  // namespace transom::guest::x86
