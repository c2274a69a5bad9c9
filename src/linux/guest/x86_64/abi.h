// The Linux ABI of x86-64.
#pragma once

#include "linux/guest/x86/common_abi.h"

namespace transom::os::x86_64 {

using guest::x86::Model;
using guest::x86::State;

class LinuxAbi final : public x86::CommonAbi {
public:
    constexpr explicit LinuxAbi(Model model)
        : CommonAbi({.machine = "x86_64",
                     .narrow_machine = "i686",
                     .platform = "x86_64",
                     .vdso_version = "LINUX_2.6",
                     .kernel = x86_64_kernel,
                     .code_model = memory::CodeModel::Coherent,
                     .has_low_mappings = true,
                     .result_offset = offsetof(State, gpr) + guest::x86::rax * sizeof(u64),
                     .red_zone = 128,
                     .smallest_signal_stack = 2048,
                     .largest_signal_frame = largest_frame},
                    model, false) {}

    RegisterFormat register_format() const override;
    FunctionConvention function_convention() const override;
    std::span<const CallId> vdso_calls() const override;
    VdsoFunction vdso_function(u32 call_number) const override;
    std::optional<UnwindRules> vdso_unwind_rules(CallId id) const override;

    bool absorb_fault(void* state, const ir::Stop& stop, const Fault& access, const Vdso& vdso) const override;
    u64 place_signal_frame(const void* state, u64 top, const SignalAction& action) const override;
    bool push_signal_frame(void* state, const SignalFrame& frame) const override;
    std::optional<SavedSignalState> pop_signal_frame(void* state) const override;

private:
    static constexpr u64 largest_frame = 1360;  // With the most that alignment can add.

    const Abi* with_model(Model model) const override { return new LinuxAbi(model); }
};

// With everything that is implemented.
const Abi& linux_abi();

}  // namespace transom::os::x86_64
