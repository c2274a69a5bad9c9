#include "guest/x86/models.h"

#include <algorithm>

namespace transom::guest::x86 {
namespace {

struct Row {
    char name[20];
    Level level;
    char additions[64];
};

constexpr Row rows[] = {
    {"x86-64", Level::Baseline, ""},
    {"x86-64-v2", Level::V2, ""},
    {"x86-64-v3", Level::V3, ""},
    {"max", Level::Max, ""},
    {"qemu64", Level::Baseline, "pni cx16 lahf_lm"},
    {"kvm64", Level::Baseline, "pni cx16"},
    {"Opteron_G1", Level::Baseline, "pni"},
    {"Opteron_G2", Level::Baseline, "pni cx16 lahf_lm"},
    {"Opteron_G3", Level::Baseline, "pni cx16 lahf_lm popcnt abm"},
    {"core2duo", Level::Baseline, "pni ssse3 cx16 lahf_lm"},
    {"Conroe", Level::Baseline, "pni ssse3 lahf_lm"},
    {"Penryn", Level::Baseline, "pni ssse3 cx16 sse4_1 lahf_lm"},
    {"Nehalem", Level::V2, ""},
    {"Westmere", Level::V2, "aes pclmulqdq"},
    {"SandyBridge", Level::V2, "aes pclmulqdq avx x2apic"},
    {"IvyBridge", Level::V2, "aes pclmulqdq avx x2apic f16c rdrand fsgsbase"},
    {"Haswell", Level::Haswell, ""},
    {"Broadwell", Level::Haswell, "rdseed adx"},
    {"Skylake-Client", Level::Haswell, "rdseed adx"},
    {"Skylake-Server", Level::Haswell, "rdseed adx clflushopt clwb"},
    {"Cascadelake-Server", Level::Haswell, "rdseed adx clflushopt clwb"},
    {"Icelake-Server", Level::Haswell, "rdseed adx clflushopt clwb vaes vpclmulqdq"},
    {"SapphireRapids", Level::Max, ""},
    {"EPYC", Level::Haswell, "rdseed adx clflushopt sha_ni"},
    {"EPYC-Rome", Level::Haswell, "rdseed adx clflushopt sha_ni clwb rdpid"},
    {"EPYC-Milan", Level::Haswell, "rdseed adx clflushopt sha_ni clwb rdpid"},
    {"EPYC-Genoa", Level::Max, ""},
};

// QEMU's variants of a model differ in what only a kernel uses.
std::string_view without_variant(std::string_view name) {
    const size_t version = name.rfind("-v");
    if (version != std::string_view::npos && version + 3 == name.size() && !name.starts_with("x86"))
        name = name.substr(0, version);
    for (const std::string_view suffix : {"-IBRS", "-IBPB", "-noTSX"}) {
        if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    }
    return name;
}

}  // namespace

std::optional<Model> find_model(std::string_view name) {
    const Row* const row = std::ranges::find(rows, without_variant(name), &Row::name);
    if (row == std::end(rows)) return std::nullopt;
    Model model(row->level);
    for (std::string_view rest = row->additions; !rest.empty();) {
        const std::string_view feature = rest.substr(0, rest.find(' '));
        model = with_feature(model, feature, true).value_or(model);
        rest.remove_prefix(std::min(rest.size(), feature.size() + 1));
    }
    return model;
}

std::string list_models() {
    std::string text;
    for (const Row& row : rows) text.append(text.empty() ? "" : ", ").append(row.name);
    return text;
}

}  // namespace transom::guest::x86
