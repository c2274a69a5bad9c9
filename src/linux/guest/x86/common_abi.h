// What the Linux ABIs of 64- and 32-bit x86 share. A process of either kind can run both kinds of code, and make both
// kinds of system call.
#pragma once

#include "guest/x86/guest.h"
#include "guest/x86/segments.h"
#include "linux/abi/guest_abi.h"

namespace transom::os::x86 {

using guest::x86::Model;
using guest::x86::State;

// The operations of arch_prctl on fs and gs.
i64 control_segment_base(State& state, int operation, u64 value);

class CommonAbi : public Abi {
public:
    const guest::Guest& guest() const override { return guest_; }
    std::string list_cpu_models() const override;
    const Abi* with_cpu(std::string_view name) const override;
    const Abi* with_feature(std::string_view name, bool is_on) const override;
    std::string describe_processor(unsigned number, u64 address_ceiling) const override;
    std::vector<AuxiliaryEntry> auxiliary_entries() const override;

    void start_program(void* state, u64 entry, u64 stack_pointer) const override;
    void copy_state(void* to, const void* from) const override { of(to) = of(from); }
    u64 pc(const void* state) const override { return of(state).pc; }
    u64 stack_pointer(const void* state) const override { return of(state).gpr[guest::x86::rsp]; }
    void set_stack_pointer(void* state, u64 value) const override { of(state).gpr[guest::x86::rsp] = value; }
    void set_thread_pointer(void* state, u64 value) const override;

    Request read_call(const void* state) const override;
    CallRegisters call_registers(void* state) const override;
    bool is_own_kind_of_call(const void* state) const override {
        return of(state).came_by_gate == traits.kernel.is_narrow();
    }
    void finish_call(void* state, i64 result) const override;
    void postpone_call(void* state) const override { of(state).pc -= 2; }
    i64 own_call(const Call& call) const override;
    i64 own_trace_request(const Call& call, StoppedGuest& guest) const override;

    Fault fault_for(void* state, const ir::Stop& stop, const Fault& access) const override;

protected:
    constexpr CommonAbi(const AbiTraits& facts, Model model, bool is_narrow) : Abi(facts), guest_(model, is_narrow) {}
    ~CommonAbi() = default;

    virtual const Abi* with_model(Model model) const = 0;

    static State& of(void* state) { return *static_cast<State*>(state); }
    static const State& of(const void* state) { return *static_cast<const State*>(state); }

private:
    guest::x86::X86Guest guest_;
};

}  // namespace transom::os::x86
