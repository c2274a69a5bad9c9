// The processor that the guest sees. One table decides what the decoder accepts and what programs are told.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/types.h"

namespace transom::guest::aarch64 {

enum class Feature : u8 {
    Base,
#define FEATURE(name, ...) name,
#include "guest/aarch64/features.inc"
#undef FEATURE
};

using Features = u32;
constexpr Features set_of(Feature feature) { return feature == Feature::Base ? 0 : 1U << static_cast<u8>(feature); }

// Each has all the features of those before it.
enum class Generation : u8 { CortexA57, NeoverseN1, Max };

constexpr Features features_of(Generation generation) {
    Features features = 0;
#define FEATURE(name, text, bit, id, shift, value, first) \
    features |= generation >= Generation::first ? set_of(Feature::name) : 0;
#include "guest/aarch64/features.inc"
#undef FEATURE
    return features;
}

struct Model {
    Features features = features_of(Generation::Max);
    u16 part = 0xd0c;  // Arm's number for the core, here a Neoverse N1.

    bool has(Feature feature) const { return (set_of(feature) & ~features) == 0; }
};

// Of the virtual counter, in hertz.
constexpr u64 counter_frequency = 1'000'000'000;
// Of a cache line, and of what `dc zva` clears.
constexpr unsigned line_size = 64;

// These take and give the names of /proc/cpuinfo.
std::optional<Feature> find_feature(std::string_view name);
std::string_view name_of(Feature feature);
std::string list_features(const Model& model);

// AT_HWCAP, with AT_HWCAP2 above it.
u128 hardware_capabilities(const Model& model);

// What `mrs` gives for a register that never changes, with Linux's help for those that identify the processor.
std::optional<u64> constant_register(const Model& model, u16 number);

}  // namespace transom::guest::aarch64
