#include "guest/riscv64/processor.h"

#include <algorithm>

namespace transom::guest::riscv64 {
namespace {

using namespace extension;

// QEMU's names for several at once.
struct Bundle {
    char name[8];
    Extensions members;
};
constexpr Extensions vector_nist = zvkned | zvknhb | zvkb | zvkt;
constexpr Bundle bundles[] = {{"b", zba | zbb | zbs},
                              {"zkn", zbkb | zbkc | zbkx | zknd | zkne | zknh},
                              {"zvkn", vector_nist},
                              {"zvknc", vector_nist | zvbc},
                              {"zvkng", vector_nist | zvkg}};

// Every model has these.
constexpr char base_names[][8] = {"g", "i", "m", "a", "f", "d", "c", "zmmul", "zaamo", "zalrsc"};

Extensions named(std::string_view name) {
    const auto* const single = std::ranges::find(descriptions, name, &Description::name);
    if (single != std::end(descriptions)) return single->self;
    const auto* const bundle = std::ranges::find(bundles, name, &Bundle::name);
    return bundle != std::end(bundles) ? bundle->members : 0;
}

// Adds to a set until `further` gives nothing new.
Extensions closure(Extensions set, auto further) {
    for (Extensions before = 0; before != set;) {
        before = set;
        for (const Description& each : descriptions) set |= further(each, set);
    }
    return set;
}

}  // namespace

std::optional<Processor> Processor::with(std::string_view name, bool is_on) const {
    const Extensions set = named(name);
    const bool is_base =
        (set & of_profile(Profile::Gc)) || std::count(std::begin(base_names), std::end(base_names), name);
    if (is_base || !set) return is_base == is_on ? std::optional(*this) : std::nullopt;

    const auto basis = [](const Description& each, Extensions so_far) { return so_far & each.self ? each.basis : 0; };
    const auto users = [](const Description& each, Extensions so_far) { return so_far & each.basis ? each.self : 0; };
    return Processor{is_on ? extensions | closure(set, basis) : extensions & ~closure(set, users), vectors};
}

}  // namespace transom::guest::riscv64
