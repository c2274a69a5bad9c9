// The Linux ABI of AArch64.
#pragma once

#include "guest/aarch64/guest.h"
#include "guest/aarch64/state.h"
#include "linux/abi/guest_abi.h"

namespace transom::os::aarch64 {

using guest::aarch64::Model;
using guest::aarch64::State;

class LinuxAbi final : public Abi {
public:
    constexpr explicit LinuxAbi(Model model)
        : Abi({.machine = "aarch64",
               .narrow_machine = "armv8l",
               .platform = "aarch64",
               .vdso_version = "LINUX_2.6.39",
               .vdso_prefix = "__kernel_",
               .kernel = aarch64_kernel,
               .address_ceiling = u64{1} << 48,
               .address_top_for_thread_sanitizer = u64{1} << 42,
               .code_model = memory::CodeModel::Fenced,
               .result_offset = offsetof(State, x),
               .red_zone = 0,
               .smallest_signal_stack = 5120,
               .largest_signal_frame = largest_frame}),
          guest_(model) {}

    const guest::Guest& guest() const override { return guest_; }
    std::string list_cpu_models() const override;
    const Abi* with_cpu(std::string_view model) const override;
    const Abi* with_feature(std::string_view name, bool is_on) const override;
    std::string describe_processor(unsigned number, u64 address_ceiling) const override;
    std::vector<AuxiliaryEntry> auxiliary_entries() const override;
    RegisterFormat register_format() const override;
    FunctionConvention function_convention() const override;
    std::optional<i64> transfer_own_set(StoppedGuest& guest, u32 type, u64 address, u64& size,
                                        bool writes) const override;
    std::span<const CallId> vdso_calls() const override;
    VdsoFunction vdso_function(u32 call_number) const override;
    std::optional<UnwindRules> vdso_unwind_rules(CallId id) const override;

    void start_program(void* state, u64 entry, u64 stack_pointer) const override;
    void copy_state(void* to, const void* from) const override { of(to) = of(from); }
    u64 pc(const void* state) const override { return of(state).pc; }
    u64 stack_pointer(const void* state) const override { return of(state).x[sp]; }
    void set_stack_pointer(void* state, u64 value) const override { of(state).x[sp] = value; }
    void set_thread_pointer(void* state, u64 value) const override { of(state).thread_pointer = value; }

    Request read_call(const void* state) const override;
    CallRegisters call_registers(void* state) const override;
    void postpone_call(void* state) const override { of(state).pc -= 4; }
    i64 own_call(const Call& call) const override;

    bool absorb_fault(void* state, const ir::Stop& stop, const Fault& access, const Vdso& vdso) const override;
    Fault fault_for(void* state, const ir::Stop& stop, const Fault& access) const override;
    u64 place_signal_frame(const void* state, u64 top, const SignalAction& action) const override;
    bool push_signal_frame(void* state, const SignalFrame& frame) const override;
    std::optional<SavedSignalState> pop_signal_frame(void* state) const override;

private:
    enum Register { call_number_register = 8, fp = 29, lr, sp };
    static constexpr u64 largest_frame = 4720;  // With the most that alignment can add.

    static State& of(void* state) { return *static_cast<State*>(state); }
    static const State& of(const void* state) { return *static_cast<const State*>(state); }

    guest::aarch64::Aarch64Guest guest_;
};

// With everything that is implemented.
const Abi& linux_abi();

}  // namespace transom::os::aarch64
