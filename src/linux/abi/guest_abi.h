// What the Linux layer needs from each guest architecture. `state` is always that guest's State structure.
#pragma once

#include <cerrno>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/stop.h"
#include "linux/abi/process_image.h"
#include "linux/abi/register_format.h"
#include "linux/abi/signal_types.h"
#include "memory/code_source.h"
#include "support/bits.h"

namespace transom::guest {
class Guest;
}

namespace transom::os {

struct Call;
class StoppedGuest;

// Where a state has the parts of the system call that it has stopped at.
struct CallRegisters {
    const KernelAbi& kernel;
    u64* number;
    std::array<u64*, 6> arguments;
    u64* result;
    bool latches_number;       // Linux keeps a copy, and a tracer must change that rather than the register.
    u64* direction = nullptr;  // While a tracer looks, it says whether the call is starting or ending.

    Arguments argument_values() const {
        Arguments values;
        for (size_t i = 0; i < values.size(); ++i) values[i] = kernel.is_narrow() ? u32(*arguments[i]) : *arguments[i];
        return values;
    }
    i64 signed_result() const { return kernel.is_narrow() ? i32(*result) : i64(*result); }
};

// How the guest's functions take arguments and return, by the names of registers.
struct FunctionConvention {
    std::string_view stack_pointer;
    std::array<std::string_view, 6> arguments;  // Empty if they are on the stack.
    std::string_view result;
    std::string_view link;  // Empty if the return address is on top of the stack.
};

struct AbiTraits {
    std::string_view machine;         // As uname gives it.
    std::string_view narrow_machine;  // Likewise under PER_LINUX32.
    std::string_view qemu_name = machine;
    std::string_view platform;  // AT_PLATFORM, if there is one.
    std::string_view vdso_version;
    std::string_view vdso_prefix = "__vdso_";  // Of its functions' names.
    const KernelAbi& kernel;                   // That of its own programs. A single call may use another.
    u64 address_ceiling = (u64{1} << 47) - memory::guest_page_size;
    // Memory lies above this only if the guest asks for that, or there is no room below.
    u64 usual_address_top = address_ceiling;
    // The same for a program with ThreadSanitizer, which accepts only a few sizes and may not know the host's.
    u64 address_top_for_thread_sanitizer = usual_address_top;
    memory::CodeModel code_model;
    bool has_low_mappings = false;  // MAP_32BIT.
    size_t result_offset;           // Of the register for a system call's result, in the state.
    u64 red_zone;
    u64 smallest_signal_stack;
    u64 largest_signal_frame;
};

class Abi {
public:
    const AbiTraits traits;

    virtual const guest::Guest& guest() const = 0;
    virtual std::string list_cpu_models() const = 0;
    // This ABI on the processor that -cpu names; null if there is no such model.
    virtual const Abi* with_cpu(std::string_view model) const = 0;
    // This ABI with a feature on or off; null if it cannot be. Takes the names that /proc/cpuinfo uses.
    virtual const Abi* with_feature(std::string_view name, bool is_on) const = 0;
    // The same for a property that has a value other than on or off.
    virtual const Abi* with_setting(std::string_view /*name*/, std::string_view /*value*/) const { return nullptr; }
    // Properties for -cpu, each after a comma, that hand on what a program has asked of the ones that it executes.
    virtual std::string properties_after_exec(const void* /*state*/) const { return {}; }
    // One processor's lines in /proc/cpuinfo, but for "processor".
    virtual std::string describe_processor(unsigned number, u64 address_ceiling) const = 0;
    virtual std::vector<AuxiliaryEntry> auxiliary_entries() const = 0;

    virtual RegisterFormat register_format() const = 0;
    virtual FunctionConvention function_convention() const = 0;
    // Answers the requests of ptrace that only the tracer's architecture has.
    virtual i64 own_trace_request(const Call& /*call*/, StoppedGuest& /*guest*/) const { return -EIO; }
    // Like StoppedGuest::transfer_set, for the tracee's sets that are not in its format. Empty for the others.
    virtual std::optional<i64> transfer_own_set(StoppedGuest& /*guest*/, u32 /*type*/, u64 /*address*/, u64& /*size*/,
                                                bool /*writes*/) const {
        return std::nullopt;
    }

    virtual std::span<const CallId> vdso_calls() const = 0;
    // A function that makes one system call and returns.
    virtual VdsoFunction vdso_function(u32 call_number) const = 0;
    virtual std::optional<UnwindRules> vdso_unwind_rules(CallId id) const = 0;

    virtual void start_program(void* state, u64 entry, u64 stack_pointer) const = 0;
    virtual void copy_state(void* to, const void* from) const = 0;
    virtual u64 pc(const void* state) const = 0;
    virtual u64 stack_pointer(const void* state) const = 0;
    virtual void set_stack_pointer(void* state, u64 value) const = 0;
    virtual void set_thread_pointer(void* state, u64 value) const = 0;

    virtual Request read_call(const void* state) const = 0;
    virtual CallRegisters call_registers(void* state) const = 0;
    // False if the call is made in the way of another architecture, which has other numbers.
    virtual bool is_own_kind_of_call(const void* /*state*/) const { return true; }
    virtual void finish_call(void* state, i64 result) const {
        write_unaligned(static_cast<u8*>(state) + traits.result_offset, result);
    }
    // Steps back so that the call is made again.
    virtual void postpone_call(void* state) const = 0;
    // Answers the calls, and the options of prctl, that only this architecture has.
    virtual i64 own_call(const Call& call) const = 0;

    // Gives true, having changed the state to go on, if this is no fault to Linux or to the guest's processor.
    virtual bool absorb_fault(void* /*state*/, const ir::Stop& /*stop*/, const Fault& /*access*/,
                              const Vdso& /*vdso*/) const {
        return false;
    }
    // The signal that Linux raises for a stop. `access` describes a MemoryFault or FetchFault.
    virtual Fault fault_for(void* state, const ir::Stop& stop, const Fault& access) const = 0;

    // Where a signal frame starts, and so the handler's stack pointer, when it must end below `top`.
    virtual u64 place_signal_frame(const void* state, u64 top, const SignalAction& action) const = 0;
    // Writes the frame and enters the handler. On a bad address it fails and leaves the state alone.
    virtual bool push_signal_frame(void* state, const SignalFrame& frame) const = 0;
    // Restores the state from the frame that a handler has returned from. Fails on a corrupt frame.
    virtual std::optional<SavedSignalState> pop_signal_frame(void* state) const = 0;

protected:
    constexpr explicit Abi(const AbiTraits& facts) : traits(facts) {}
    ~Abi() = default;
};

// One for each guest, with all that is implemented. guest/guests.cpp has the list.
std::vector<const Abi*> all_abis();
// Whether a kernel for the first runs programs of the second too.
bool can_run(u16 elf_machine, u16 other_machine);
// Null if no guest has that ELF machine number.
const Abi* find_abi(u16 elf_machine);

}  // namespace transom::os
