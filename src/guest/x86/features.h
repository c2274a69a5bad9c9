// The processor that the guest sees. One table of features decides both what cpuid reports and which instructions are
// legal, so the two cannot disagree.
#pragma once

#include <Zydis/MetaInfo.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "support/types.h"

namespace transom::guest::x86 {

// The psABI's levels, then what Intel's first processor of the third adds, and then everything that is implemented.
enum class Level : u8 { Baseline, V2, V3, Haswell, Max };

constexpr std::array<char[10], 5> level_names{"x86-64", "x86-64-v2", "x86-64-v3", "Haswell", "max"};

// A level, with some features added or taken away.
struct Model {
    constexpr Model(Level base, u64 changed_rows = 0) : level(base), changed(changed_rows) {}

    Level level;
    u64 changed;  // A bit for each row of features.inc.
};

bool is_available(ZydisISASet set, Model model);
// These two take the names that /proc/cpuinfo uses. What every x86-64 processor has cannot be turned off.
bool has_feature(Model model, std::string_view name);
std::optional<Model> with_feature(Model model, std::string_view name, bool is_on);

struct CpuidResult {
    u32 eax = 0;
    u32 ebx = 0;
    u32 ecx = 0;
    u32 edx = 0;
};

// As the processor that runs the caller answers.
CpuidResult cpuid(Model model, u32 leaf, u32 subleaf);

// One processor's lines in /proc/cpuinfo, after that with its number.
std::string describe_processor(Model model, unsigned number);

}  // namespace transom::guest::x86
