// The processor that the guest sees. One table of features decides both what cpuid reports and which instructions are
// legal, so the two cannot disagree.
#pragma once

#include <Zydis/MetaInfo.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "support/types.h"

namespace transom::guest::x86_64 {

// The psABI's levels, and then everything that is implemented.
enum class Level : u8 { Baseline, V2, V3, Max };

constexpr std::array<char[10], 4> level_names{"x86-64", "x86-64-v2", "x86-64-v3", "max"};

std::optional<Level> find_level(std::string_view name);

bool is_available(ZydisISASet set, Level level);
// Takes the names that /proc/cpuinfo uses.
bool has_feature(Level level, std::string_view name);

struct CpuidResult {
    u32 eax = 0;
    u32 ebx = 0;
    u32 ecx = 0;
    u32 edx = 0;
};

CpuidResult cpuid(Level level, u32 leaf, u32 subleaf);

// One processor's lines in /proc/cpuinfo, after that with its number.
std::string describe_processor(Level level, unsigned number);

}  // namespace transom::guest::x86_64
