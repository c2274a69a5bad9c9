// The processors that -cpu names, and what AT_HWCAP and /proc/cpuinfo say of them.
#include <elf.h>
#include <fmt/core.h>

#include <algorithm>

#include "linux/guest/aarch64/abi.h"

namespace transom::os::aarch64 {
namespace {

using namespace guest::aarch64;

struct Core {
    std::array<char, 12> name;
    Generation generation;
    u16 part;
};

constexpr std::array<Core, 7> cores{{{{"neoverse-n1"}, Generation::NeoverseN1, 0xd0c},
                                     {{"cortex-a76"}, Generation::NeoverseN1, 0xd0b},
                                     {{"cortex-a55"}, Generation::NeoverseN1, 0xd05},
                                     {{"cortex-a72"}, Generation::CortexA57, 0xd08},
                                     {{"cortex-a57"}, Generation::CortexA57, 0xd07},
                                     {{"cortex-a53"}, Generation::CortexA57, 0xd03},
                                     {{"cortex-a35"}, Generation::CortexA57, 0xd04}}};

}  // namespace

std::string LinuxAbi::list_cpu_models() const {
    std::string text = "max";
    for (const Core& core : cores) text.append(", ").append(core.name.data());
    return text;
}

const Abi* LinuxAbi::with_cpu(std::string_view model) const {
    if (model == "max" || model == "any") return this;
    const auto* core = std::ranges::find_if(cores, [&](const Core& each) { return model == each.name.data(); });
    return core != cores.end() ? new LinuxAbi({features_of(core->generation), core->part}) : nullptr;
}

const Abi* LinuxAbi::with_feature(std::string_view name, bool is_on) const {
    const std::optional<Feature> feature = find_feature(name);
    // Scripts choose QEMU's quicker way of signing pointers, which here is to leave them as they are.
    if (name == "pauth_impdef") return this;
    if (!feature) return (name == "fp" || name == "asimd") == is_on ? this : nullptr;
    const Features others = guest_.model.features & ~set_of(*feature);
    return new LinuxAbi({others | (is_on ? set_of(*feature) : 0), guest_.model.part});
}

std::vector<AuxiliaryEntry> LinuxAbi::auxiliary_entries() const {
    const u128 capabilities = hardware_capabilities(guest_.model);
    return {{AT_HWCAP, static_cast<u64>(capabilities)},
            {AT_HWCAP2, static_cast<u64>(capabilities >> 64)},
            {AT_MINSIGSTKSZ, largest_frame}};
}

std::string LinuxAbi::describe_processor(unsigned /*number*/, u64 /*address_ceiling*/) const {
    return fmt::format(
        "BogoMIPS\t: {}.00\nFeatures\t: {}\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x0\n"
        "CPU part\t: {:#05x}\nCPU revision\t: 0\n",
        counter_frequency / 500'000, list_features(guest_.model), guest_.model.part);
}

}  // namespace transom::os::aarch64
