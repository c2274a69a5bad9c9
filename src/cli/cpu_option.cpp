#include "cli/cpu_option.h"

#include <algorithm>

#include "cli/failure.h"
#include "linux/files/proc_text.h"

namespace transom::cli {
namespace {

// QEMU takes "sse4.2" and "sse4-2" for "sse4_2", and "Zicsr" for "zicsr".
std::string kernels_spelling(std::string_view name) {
    std::string result(name);
    std::transform(name.begin(), name.end(), result.begin(),
                   [](unsigned char letter) { return letter == '.' || letter == '-' ? '_' : tolower(letter); });
    return result;
}

// Returns the problem, if there is one.
std::string apply_property(const os::Abi*& abi, std::string_view property) {
    std::string_view value = property;
    std::string_view name = os::take_until(value, '=');
    const bool is_off = name.starts_with('-') || value == "off" || value == "false";
    if (name.starts_with('+') || name.starts_with('-')) name.remove_prefix(1);
    if (name.empty() || !(is_off || value.empty() || value == "on" || value == "true")) {
        if (const os::Abi* changed = abi->with_setting(kernels_spelling(name), value)) {
            abi = changed;
            return {};
        }
        if (name == "vlen")
            return "expected a vlen of 128, 256, 512 or 1024 for a RISC-V program, not " + quoted(property);
        return "expected FEATURE=on or FEATURE=off, not " + quoted(property);
    }
    // These ask QEMU to compare the model with what it has, or are about a whole machine.
    constexpr std::array idle{"check", "enforce", "migratable", "pmu", "l3_cache", "host_cache_info"};
    if (std::ranges::count(idle, kernels_spelling(name)) != 0) return {};
    const os::Abi* changed = abi->with_feature(kernels_spelling(name), !is_off);
    if (!changed) return is_off ? quoted(name) + " cannot be turned off" : "Transom lacks " + quoted(name);
    abi = changed;
    return {};
}

}  // namespace

CpuChoice choose_cpu(const os::Abi& abi, std::string_view text) {
    if (text.empty()) return {&abi, {}};
    const std::string_view model = os::take_until(text, ',');
    CpuChoice choice{model.empty() ? &abi : abi.with_cpu(model), {}};
    if (!choice.abi) return {&abi, "expected one of " + abi.list_cpu_models() + ", not " + quoted(model)};
    while (!text.empty() && choice.problem.empty()) {
        choice.problem = apply_property(choice.abi, os::take_until(text, ','));
    }
    return choice;
}

std::string list_cpu_models() {
    std::string text;
    for (const os::Abi* abi : os::all_abis()) {
        text.append(abi->traits.machine).append(": ").append(abi->list_cpu_models()).append("\n");
    }
    return text;
}

}  // namespace transom::cli
