// What -cpu chooses: the extensions, and the length of a vector.
#pragma once

#include <optional>
#include <string_view>

#include "support/types.h"

namespace transom::guest::riscv64 {

// A set of them. The instructions of the others are illegal.
using Extensions = u64;

namespace extension {

enum class Number : u8 {
#define EXTENSION(constant, ...) constant,
#include "guest/riscv64/extensions.inc"
#undef EXTENSION
};

#define EXTENSION(constant, ...) constexpr Extensions constant = Extensions{1} << static_cast<u8>(Number::constant);
#include "guest/riscv64/extensions.inc"
#undef EXTENSION

// Each has all that those before it have.
enum class Profile : u8 { Gc, Rva22, Rva23, Max };

struct Description {
    Extensions self;
    char name[12];
    u64 probe_bit;
    Profile profile;
    Extensions basis;
};

inline constexpr Description descriptions[] = {
#define EXTENSION(constant, name, probe_bit, profile, basis) {constant, name, probe_bit, Profile::profile, basis},
#include "guest/riscv64/extensions.inc"
#undef EXTENSION
};

constexpr Extensions of_profile(Profile profile) {
    Extensions set = 0;
    for (const Description& each : descriptions) set |= each.profile <= profile ? each.self : 0;
    return set;
}

}  // namespace extension

// What an instruction asks of the processor.
struct Needs {
    Extensions all = 0;
    Extensions any = 0;

    // Zero if it can run.
    constexpr Extensions lacking_in(Extensions present) const { return (all & ~present) | (any & present ? 0 : any); }
};
constexpr Needs all_of(Extensions set) { return {.all = set}; }
constexpr Needs any_of(Extensions set) { return {.any = set}; }

// In bytes.
constexpr unsigned shortest_vector = 16;
constexpr unsigned longest_vector = 128;
constexpr unsigned cache_block_size = 64;

struct VectorOptions {
    u8 register_size = 32;
    // Whether elements that are agnostic become all ones. Otherwise they keep their values.
    bool fills_tails = false;
    bool fills_masked = false;

    bool operator==(const VectorOptions&) const = default;
};

struct Processor {
    Extensions extensions = extension::of_profile(extension::Profile::Max);
    VectorOptions vectors;

    constexpr bool has(Extensions set) const { return (set & ~extensions) == 0; }
    // Turning one on brings those that it builds on, and turning one off takes away those that build on it. Gives
    // nothing if that cannot be done.
    std::optional<Processor> with(std::string_view name, bool is_on) const;
    bool operator==(const Processor&) const = default;
};

}  // namespace transom::guest::riscv64
