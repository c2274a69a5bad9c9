// The Linux ABI of 64-bit RISC-V.
#pragma once

#include "guest/riscv64/guest.h"
#include "guest/riscv64/state.h"
#include "linux/abi/guest_abi.h"

namespace transom::os::riscv64 {

using guest::riscv64::Processor;
using guest::riscv64::State;

// Most RISC-V machines have 39-bit addresses, and AddressSanitizer works with no others.
constexpr u64 top_of_sv39 = u64{1} << 38;

class LinuxAbi final : public Abi {
public:
    constexpr explicit LinuxAbi(const Processor& processor = {}, const KernelAbi& kernel = riscv64_kernel,
                                u8 vector_control = 0)
        : Abi({.machine = "riscv64",
               .narrow_machine = "riscv32",
               .vdso_version = "LINUX_4.15",
               .kernel = kernel,
               .address_ceiling = u64{1} << 47,
               .usual_address_top = top_of_sv39,
               .code_model = memory::CodeModel::Fenced,
               .result_offset = offsetof(State, x) + a0 * sizeof(u64),
               .red_zone = 0,
               .smallest_signal_stack = 2048,
               .largest_signal_frame = signal_frame_size(processor)}),
          processor_(processor),
          vector_control_(vector_control) {}

    const guest::Guest& guest() const override;
    std::string list_cpu_models() const override;
    const Abi* with_cpu(std::string_view model) const override;
    const Abi* with_feature(std::string_view name, bool is_on) const override;
    const Abi* with_setting(std::string_view name, std::string_view value) const override;
    std::string properties_after_exec(const void* state) const override;
    std::string describe_processor(unsigned number, u64 address_ceiling) const override;
    std::vector<AuxiliaryEntry> auxiliary_entries() const override;
    RegisterFormat register_format() const override;
    FunctionConvention function_convention() const override;
    std::span<const CallId> vdso_calls() const override;
    VdsoFunction vdso_function(u32 call_number) const override;
    std::optional<UnwindRules> vdso_unwind_rules(CallId id) const override;

    void start_program(void* state, u64 entry, u64 stack_pointer) const override;
    void copy_state(void* to, const void* from) const override { of(to) = of(from); }
    u64 pc(const void* state) const override { return of(state).pc; }
    u64 stack_pointer(const void* state) const override { return of(state).x[sp]; }
    void set_stack_pointer(void* state, u64 value) const override { of(state).x[sp] = value; }
    void set_thread_pointer(void* state, u64 value) const override { of(state).x[tp] = value; }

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
    enum Register { ra = 1, sp = 2, tp = 4, a0 = 10, a1, a2, a3, a4, a5, a6, a7 };
    static constexpr u64 plain_frame_size = 1088;
    static constexpr u64 vector_record_size(const Processor& processor) {
        return 56 + 32 * processor.vectors.register_size;
    }
    static constexpr u64 signal_frame_size(const Processor& processor) {
        const bool has_vectors = processor.has(guest::riscv64::extension::vectors);
        return align_up(plain_frame_size + (has_vectors ? vector_record_size(processor) : 0), 16);
    }

    static State& of(void* state) { return *static_cast<State*>(state); }
    static const State& of(const void* state) { return *static_cast<const State*>(state); }

    // The copy lasts as long as the process.
    const Abi* with_processor(const Processor& processor) const {
        return new LinuxAbi(processor, traits.kernel, vector_control_);
    }

    // In control_calls.cpp.
    static constexpr std::string_view vector_control_property = "inherited_vector_control";
    void start_vector_control(State& cpu) const;
    bool starts_with_vectors() const;
    i64 control_process(const Call& call) const;

    Processor processor_;
    u8 vector_control_;  // What the program before this one has asked for by PR_RISCV_V_SET_CONTROL.
    mutable const guest::Guest* guest_ = nullptr;
};

const Abi& linux_abi();
// For static programs built with newlib's libgloss, as the RISC-V proxy kernel runs them.
const Abi& newlib_abi();

}  // namespace transom::os::riscv64
