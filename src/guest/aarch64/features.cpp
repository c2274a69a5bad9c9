#include "guest/aarch64/features.h"

#include <algorithm>
#include <array>
#include <bit>

#include "support/bits.h"

namespace transom::guest::aarch64 {
namespace {

constexpr u16 number_of(unsigned op1, unsigned crn, unsigned crm, unsigned op2) {
    return 3 << 14 | op1 << 11 | crn << 7 | crm << 3 | op2;
}

enum SystemRegister : u16 {
    Midr = number_of(0, 0, 0, 0),
    Mpidr = number_of(0, 0, 0, 5),
    Revidr = number_of(0, 0, 0, 6),
    FirstId = number_of(0, 0, 2, 0),
    Pfr0 = number_of(0, 0, 4, 0),
    Dfr0 = number_of(0, 0, 5, 0),
    Isar0 = number_of(0, 0, 6, 0),
    Isar1 = number_of(0, 0, 6, 1),
    Mmfr0 = number_of(0, 0, 7, 0),
    LastId = number_of(0, 0, 7, 7),
    CacheType = number_of(3, 0, 0, 1),
    ZeroBlockId = number_of(3, 0, 0, 7),
    ReadOnlyThreadPointer = number_of(3, 13, 0, 3),
    CounterFrequency = number_of(3, 14, 0, 0),
};

struct Row {
    Feature feature;
    std::array<char, 12> name;
    u8 capability;
    SystemRegister id;
    u8 shift;
    u8 value;
};

constexpr std::array rows{
#define FEATURE(name, text, bit, id, shift, value, first) Row{Feature::name, {text}, bit, id, shift, value},
#include "guest/aarch64/features.inc"
#undef FEATURE
};

// Floating point, Advanced SIMD, and that `mrs` can read the ID registers.
constexpr unsigned fp_capability = 0, simd_capability = 1, cpuid_capability = 11;

u64 id_register(const Model& model, u16 number) {
    u64 value = 0;
    for (const Row& row : rows) {
        if (row.id != number || !model.has(row.feature)) continue;
        value = (value & ~(u64{15} << row.shift)) | u64{row.value} << row.shift;
    }
    return value;
}

}  // namespace

std::optional<Feature> find_feature(std::string_view name) {
    const auto* row = std::ranges::find_if(rows, [&](const Row& each) { return name == each.name.data(); });
    return row != rows.end() ? std::optional(row->feature) : std::nullopt;
}

std::string_view name_of(Feature feature) {
    const auto* row = std::ranges::find(rows, feature, &Row::feature);
    return row != rows.end() ? row->name.data() : "";
}

std::string list_features(const Model& model) {
    std::string list = "fp asimd";
    for (const Row& row : rows) {
        if (row.capability == cpuid_capability + 1) list += " cpuid";
        if (model.has(row.feature)) list += ' ' + std::string(row.name.data());
    }
    return list;
}

u128 hardware_capabilities(const Model& model) {
    u128 bits = 1 << fp_capability | 1 << simd_capability | 1 << cpuid_capability;
    for (const Row& row : rows) bits |= u128{model.has(row.feature)} << row.capability;
    return bits;
}

std::optional<u64> constant_register(const Model& model, u16 number) {
    constexpr u64 line_words = std::countr_zero(line_size / 4);
    // The data cache needs no cleaning before code runs, but the instruction cache must be told.
    constexpr u64 coherent_data = 1 << 28, physical_tags = 3 << 14, always_set = 1U << 31;
    constexpr u64 arm_ltd = 0x41, described_by_id_registers = 15;
    // The fields that Linux hides have these values on every processor.
    constexpr u64 only_64_bit_levels = 0x11, debug_version_8 = 6, hidden_granules = 0x111'ff00'0000;
    switch (number) {
        case Midr: return arm_ltd << 24 | described_by_id_registers << 16 | model.part << 4;
        case Mpidr: return always_set;
        case Revidr:
        case ReadOnlyThreadPointer: return 0;
        case Pfr0: return id_register(model, number) | only_64_bit_levels;
        case Dfr0: return debug_version_8;
        case Mmfr0: return hidden_granules;
        case CacheType:
            return always_set | coherent_data | physical_tags | line_words << 24 | line_words << 20 | line_words << 16 |
                   line_words;
        case ZeroBlockId: return line_words;
        case CounterFrequency: return counter_frequency;
        default:
            return number >= FirstId && number <= LastId ? std::optional(id_register(model, number)) : std::nullopt;
    }
}

}  // namespace transom::guest::aarch64
