// The Linux ABI of 32-bit x86, as a 64-bit kernel gives it.
#pragma once

#include "linux/guest/x86/common_abi.h"

namespace transom::os::i686 {

using guest::x86::Model;
using guest::x86::State;

class LinuxAbi final : public x86::CommonAbi {
public:
    constexpr explicit LinuxAbi(Model model)
        : CommonAbi({.machine = "i686",
                     .narrow_machine = "i686",
                     .qemu_name = "i386",
                     .platform = "i686",
                     .vdso_version = "LINUX_2.6",
                     .kernel = i686_kernel,
                     .address_ceiling = 0xffff'e000,
                     .code_model = memory::CodeModel::Coherent,
                     .result_offset = offsetof(State, gpr) + guest::x86::rax * sizeof(u64),
                     .red_zone = 0,
                     .smallest_signal_stack = 2048,
                     .largest_signal_frame = largest_frame},
                    model, true) {}

    RegisterFormat register_format() const override;
    FunctionConvention function_convention() const override { return {"rsp", {}, "rax", ""}; }
    std::span<const CallId> vdso_calls() const override;
    VdsoFunction vdso_function(u32 call_number) const override;
    std::optional<UnwindRules> vdso_unwind_rules(CallId id) const override;

    bool absorb_fault(void* state, const ir::Stop& stop, const Fault& access, const Vdso& vdso) const override;
    u64 place_signal_frame(const void* state, u64 top, const SignalAction& action) const override;
    bool push_signal_frame(void* state, const SignalFrame& frame) const override;
    std::optional<SavedSignalState> pop_signal_frame(void* state) const override;

private:
    static constexpr u64 largest_frame = 1776;  // With the most that alignment can add.

    const Abi* with_model(Model model) const override { return new LinuxAbi(model); }
};

// With everything that is implemented.
const Abi& linux_abi();

}  // namespace transom::os::i686
