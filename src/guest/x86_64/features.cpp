#include "guest/x86_64/features.h"

#include <fmt/core.h>

#include <algorithm>

#include "guest/x86_64/saved_state.h"
#include "support/bits.h"

namespace transom::guest::x86_64 {
namespace {

enum class Word : u8 { BasicEcx, BasicEdx, StructuredEbx, ExtendedEcx, ExtendedEdx };

struct Feature {
    char name[10];
    Level level;
    Word word;
    u8 bit;
};

constexpr Feature features[] = {
#define FEATURE(name, level, word, bit, ...) {name, Level::level, Word::word, bit},
#include "guest/x86_64/features.inc"
#undef FEATURE
};

constexpr auto first_levels = [] {
    std::array<Level, ZYDIS_ISA_SET_MAX_VALUE + 1> levels{};
    levels.fill(Level{0xff});
#define ISA(name) ZYDIS_ISA_SET_##name
#define FEATURE(name, level, word, bit, ...) \
    for (const ZydisISASet set : std::initializer_list<ZydisISASet>{__VA_ARGS__}) levels[set] = Level::level;
#include "guest/x86_64/features.inc"
#undef FEATURE
#undef ISA
    return levels;
}();

// glibc reads no features from a vendor that it does not know. The models are the first that had each level, so that
// programs which tune by model choose something that fits.
constexpr char vendor[] = "GenuineIntel";
constexpr char brand[48] = "Transom x86-64";
constexpr u32 family = 6;
constexpr std::array<u32, 4> models{0x0f, 0x1a, 0x3c, 0x3c};

constexpr u32 last_basic_leaf = 0xd;
constexpr u32 first_extended_leaf = 0x8000'0000;
constexpr u32 last_extended_leaf = first_extended_leaf + 8;
constexpr u32 line_size = 64;
constexpr u32 physical_address_bits = 46;
constexpr u32 virtual_address_bits = 48;

struct Cache {
    enum Kind : u32 { Data = 1, Instructions, Unified } kind;
    u32 level;
    u32 ways;
    u32 kibibytes;
};
constexpr std::array<Cache, 4> caches{{{Cache::Data, 1, 8, 32},
                                       {Cache::Instructions, 1, 8, 32},
                                       {Cache::Unified, 2, 8, 1024},
                                       {Cache::Unified, 3, 16, 16384}}};

u32 feature_word(Level level, Word word) {
    u32 bits = 0;
    for (const Feature& feature : features) bits |= u32{feature.word == word && feature.level <= level} << feature.bit;
    return bits;
}

CpuidResult cache_leaf(u32 index) {
    if (index >= caches.size()) return {};
    const Cache& cache = caches[index];
    constexpr u32 self_initializing = 1 << 8;
    const u32 sets = cache.kibibytes * 1024 / cache.ways / line_size;
    return {cache.kind | cache.level << 5 | self_initializing, (cache.ways - 1) << 22 | (line_size - 1), sets - 1};
}

CpuidResult xsave_leaf(u32 component) {
    if (component == 0) return {component::all, sizeof(XsaveImage), sizeof(XsaveImage)};
    if (component == 2) return {sizeof XsaveImage::ymm_high, offsetof(XsaveImage, ymm_high)};
    return {};
}

}  // namespace

std::optional<Level> find_level(std::string_view name) {
    for (size_t i = 0; i < level_names.size(); ++i) {
        if (name == level_names[i]) return static_cast<Level>(i);
    }
    return std::nullopt;
}

bool is_available(ZydisISASet set, Level level) { return first_levels[set] <= level; }

bool has_feature(Level level, std::string_view name) {
    return std::any_of(std::begin(features), std::end(features),
                       [&](const Feature& feature) { return feature.level <= level && name == feature.name; });
}

CpuidResult cpuid(Level level, u32 leaf, u32 subleaf) {
    using enum Word;
    const u32 model = models[static_cast<u8>(level)];
    const auto vendor_word = [](unsigned index) { return read_unaligned<u32>(vendor + 4 * index); };
    switch (leaf) {
        case 0: return {last_basic_leaf, vendor_word(0), vendor_word(2), vendor_word(1)};
        case 1:
            return {(model >> 4) << 16 | family << 8 | (model & 15) << 4, line_size / 8 << 8,
                    feature_word(level, BasicEcx), feature_word(level, BasicEdx)};
        case 2: return {0xff01};  // The one descriptor says to use leaf 4.
        case 4: return cache_leaf(subleaf);
        case 7: return {0, subleaf == 0 ? feature_word(level, StructuredEbx) : 0};
        case 0xd: return is_available(ZYDIS_ISA_SET_XSAVE, level) ? xsave_leaf(subleaf) : CpuidResult{};
        case first_extended_leaf: return {last_extended_leaf};
        case first_extended_leaf + 1: return {0, 0, feature_word(level, ExtendedEcx), feature_word(level, ExtendedEdx)};
        case first_extended_leaf + 2:
        case first_extended_leaf + 3:
        case first_extended_leaf + 4: return read_unaligned<CpuidResult>(brand + 16 * (leaf - first_extended_leaf - 2));
        case first_extended_leaf + 6: {
            constexpr u32 eight_ways = 6;
            return {0, 0, caches[2].kibibytes << 16 | eight_ways << 12 | line_size};
        }
        case last_extended_leaf: return {virtual_address_bits << 8 | physical_address_bits};
        default: return {};
    }
}

std::string describe_processor(Level level, unsigned number) {
    std::string flags;
    for (const Feature& feature : features) {
        if (feature.level <= level && feature.name[0] != 0) flags.append(" ").append(feature.name);
    }
    return fmt::format(
        "vendor_id\t: {1}\ncpu family\t: {2}\nmodel\t\t: {3}\nmodel name\t: {4}\nstepping\t: 0\n"
        "cache size\t: {5} KB\nphysical id\t: 0\ncore id\t\t: {0}\nfpu\t\t: yes\nfpu_exception\t: yes\n"
        "cpuid level\t: {6}\nflags\t\t:{7}\nclflush size\t: {8}\ncache_alignment\t: {8}\n"
        "address sizes\t: {9} bits physical, {10} bits virtual\n",
        number, vendor, family, models[static_cast<u8>(level)], +brand, caches.back().kibibytes, last_basic_leaf, flags,
        line_size, physical_address_bits, virtual_address_bits);
}

}  // namespace transom::guest::x86_64
