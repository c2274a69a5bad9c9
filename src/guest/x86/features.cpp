#include "guest/x86/features.h"

#include <fmt/core.h>

#include <algorithm>

#include "guest/x86/saved_state.h"
#include "guest/x86/topology.h"
#include "support/bits.h"

namespace transom::guest::x86 {
namespace {

enum class Word : u8 { BasicEcx, BasicEdx, StructuredEbx, StructuredEcx, ExtendedEcx, ExtendedEdx };

struct Feature {
    char name[12];
    Level level;
    Word word;
    u8 bit;
};

constexpr Feature features[] = {
#define FEATURE(name, level, word, bit, ...) {name, Level::level, Word::word, bit},
#include "guest/x86/features.inc"
#undef FEATURE
};

constexpr unsigned feature_count = std::size(features);
static_assert(feature_count <= 8 * sizeof Model::changed);

// The row that each ISA set belongs to, or feature_count.
constexpr auto rows = [] {
    std::array<u8, ZYDIS_ISA_SET_MAX_VALUE + 1> table{};
    table.fill(feature_count);
    u8 row = 0;
#define ISA(name) ZYDIS_ISA_SET_##name
#define FEATURE(name, level, word, bit, ...)                                                        \
    for (const ZydisISASet set : std::initializer_list<ZydisISASet>{__VA_ARGS__}) table[set] = row; \
    ++row;
#include "guest/x86/features.inc"
#undef FEATURE
#undef ISA
    return table;
}();

bool has_row(Model model, unsigned row) {
    return row < feature_count && (features[row].level <= model.level) != ((model.changed >> row & 1) != 0);
}

unsigned find_row(std::string_view name) {
    return std::ranges::find(features, name, &Feature::name) - std::begin(features);
}

// A feature comes with its basis, and goes with it. OSXSAVE has no name.
constexpr std::array<char[12], 2> dependencies[] = {{"", "xsave"},   {"xsave", ""},        {"avx", "xsave"},
                                                    {"avx2", "avx"}, {"fma", "avx"},       {"f16c", "avx"},
                                                    {"vaes", "avx"}, {"vpclmulqdq", "avx"}};

// glibc reads no features from a vendor that it does not know. The models are the first that had each level, so that
// programs which tune by model choose something that fits.
constexpr char vendor[] = "GenuineIntel";
constexpr char brand[48] = "Transom x86-64";
constexpr u32 family = 6;
constexpr std::array<u32, level_names.size()> model_numbers{0x0f, 0x1a, 0x3c, 0x3c, 0x3c};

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

u32 feature_word(Model model, Word word) {
    u32 bits = 0;
    for (unsigned row = 0; row < feature_count; ++row) {
        bits |= u32{features[row].word == word && has_row(model, row)} << features[row].bit;
    }
    return bits;
}

// How many APIC ids the package spans, as far as a field with this limit can tell.
u32 package_ids(u32 limit) { return std::min(std::bit_ceil(processor_count()), limit); }

CpuidResult basic_leaf(Model model) {
    const u32 number = model_numbers[static_cast<u8>(model.level)];
    return {(number >> 4) << 16 | family << 8 | (number & 15) << 4,
            current_processor().number << 24 | package_ids(0xff) << 16 | line_size / 8 << 8,
            feature_word(model, Word::BasicEcx), feature_word(model, Word::BasicEdx)};
}

// The cores share only the last cache.
CpuidResult cache_leaf(u32 index) {
    if (index >= caches.size()) return {};
    const Cache& cache = caches[index];
    constexpr u32 self_initializing = 1 << 8;
    const u32 sets = cache.kibibytes * 1024 / cache.ways / line_size;
    const u32 sharers = index + 1 == caches.size() ? package_ids(1 << 12) : 1;
    return {cache.kind | cache.level << 5 | self_initializing | (sharers - 1) << 14 | (package_ids(1 << 6) - 1) << 26,
            (cache.ways - 1) << 22 | (line_size - 1), sets - 1};
}

// Each tier gives the bits of an APIC id that it takes up, and its number of processors.
CpuidResult topology_leaf(u32 subleaf) {
    constexpr u32 threads = 1 << 8, cores = 2 << 8;
    const u32 tier = subleaf & 0xff;
    const u32 id = current_processor().number;
    if (tier == 0) return {0, 1, threads | tier, id};
    if (tier == 1)
        return {static_cast<u32>(std::bit_width(processor_count() - 1)), processor_count(), cores | tier, id};
    return {0, 0, tier, id};
}

CpuidResult structured_leaf(Model model) {
    return {0, feature_word(model, Word::StructuredEbx), feature_word(model, Word::StructuredEcx)};
}

CpuidResult xsave_leaf(u32 component) {
    if (component == 0) return {component::all, sizeof(XsaveImage), sizeof(XsaveImage)};
    if (component == 2) return {sizeof XsaveImage::ymm_high, offsetof(XsaveImage, ymm_high)};
    return {};
}

}  // namespace

bool is_available(ZydisISASet set, Model model) {
    const bool needs_avx_too = set == ZYDIS_ISA_SET_AVXAES;
    return has_row(model, rows[set]) && (!needs_avx_too || has_row(model, rows[ZYDIS_ISA_SET_AVX]));
}

bool has_feature(Model model, std::string_view name) { return has_row(model, find_row(name)); }

std::optional<Model> with_feature(Model model, std::string_view name, bool is_on) {
    const unsigned row = find_row(name);
    if (has_row(model, row) == is_on) return model;
    if (row == feature_count || features[row].level == Level::Baseline) return std::nullopt;
    model.changed ^= u64{1} << row;
    for (const auto& [feature, basis] : dependencies) {
        if (name == (is_on ? feature : basis))
            model = with_feature(model, is_on ? basis : feature, is_on).value_or(model);
    }
    return model;
}

CpuidResult cpuid(Model model, u32 leaf, u32 subleaf) {
    using enum Word;
    const auto vendor_word = [](unsigned index) { return read_unaligned<u32>(vendor + 4 * index); };
    switch (leaf) {
        case 0: return {last_basic_leaf, vendor_word(0), vendor_word(2), vendor_word(1)};
        case 1: return basic_leaf(model);
        case 2: return {0xff01};  // The one descriptor says to use leaf 4.
        case 4: return cache_leaf(subleaf);
        case 7: return subleaf == 0 ? structured_leaf(model) : CpuidResult{};
        case 0xb: return topology_leaf(subleaf);
        case 0xd: return is_available(ZYDIS_ISA_SET_XSAVE, model) ? xsave_leaf(subleaf) : CpuidResult{};
        case first_extended_leaf: return {last_extended_leaf};
        case first_extended_leaf + 1: return {0, 0, feature_word(model, ExtendedEcx), feature_word(model, ExtendedEdx)};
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

std::string describe_processor(Model model, unsigned number) {
    std::string flags;
    for (unsigned row = 0; row < feature_count; ++row) {
        if (has_row(model, row) && features[row].name[0] != 0) flags.append(" ").append(features[row].name);
    }
    return fmt::format(
        "vendor_id\t: {1}\ncpu family\t: {2}\nmodel\t\t: {3}\nmodel name\t: {4}\nstepping\t: 0\n"
        "cache size\t: {5} KB\nphysical id\t: 0\nsiblings\t: {11}\ncore id\t\t: {0}\ncpu cores\t: {11}\n"
        "apicid\t\t: {0}\ninitial apicid\t: {0}\nfpu\t\t: yes\nfpu_exception\t: yes\n"
        "cpuid level\t: {6}\nflags\t\t:{7}\nclflush size\t: {8}\ncache_alignment\t: {8}\n"
        "address sizes\t: {9} bits physical, {10} bits virtual\n",
        number, vendor, family, model_numbers[static_cast<u8>(model.level)], +brand, caches.back().kibibytes,
        last_basic_leaf, flags, line_size, physical_address_bits, virtual_address_bits, processor_count());
}

}  // namespace transom::guest::x86
