#include "linux/guest/x86/common_abi.h"

#include <elf.h>

#include "guest/x86/faulting_access.h"
#include "guest/x86/models.h"
#include "linux/abi/guest_access.h"
#include "linux/abi/instruction_bytes.h"
#include "linux/calls/syscall.h"
#include "linux/guest/x86/descriptor_calls.h"
#include "linux/guest/x86/gate.h"
#include "linux/task/task.h"
#include "support/bits.h"

namespace transom::os::x86 {
namespace {

using namespace guest::x86;

constexpr u64 end_of_user_space = (u64{1} << 47) - memory::guest_page_size;

// The error code of a page fault.
constexpr u64 by_present_page = 1, by_write = 2, by_user = 4, by_fetch = 0x10;

enum ArchOperation { SetGs = 0x1001, SetFs, GetFs, GetGs, GetCpuid = 0x1011, SetCpuid };

// The x87's status word and MXCSR list their exceptions in the same order.
int float_fault_code(u32 unmasked) {
    if (unmasked & 0x01) return FPE_FLTINV;
    if (unmasked & 0x04) return FPE_FLTDIV;
    if (unmasked & 0x08) return FPE_FLTOVF;
    return unmasked & 0x12 ? FPE_FLTUND : FPE_FLTRES;
}

Fault exception(const State& state, Vector vector, u32 error_code = 0) {
    const Trap trap{static_cast<u64>(vector), error_code};
    const u64 place = instruction_pointer(state);
    switch (vector) {
        case Vector::DivideError: return {SIGFPE, FPE_INTDIV, place, trap};
        case Vector::Debug: return {SIGTRAP, error_code == after_step ? TRAP_TRACE : TRAP_BRKPT, place, {trap.number}};
        case Vector::Breakpoint: return {SIGTRAP, SI_KERNEL, 0, trap};
        case Vector::InvalidOpcode: return {SIGILL, ILL_ILLOPN, place, trap};
        case Vector::SegmentNotPresent:
        case Vector::StackFault: return {SIGBUS, SI_KERNEL, 0, trap};
        case Vector::AlignmentCheck: return {SIGBUS, BUS_ADRALN, 0, trap};
        case Vector::X87Error:
            return {SIGFPE, float_fault_code(state.x87.words.status & ~state.x87.control), place, trap};
        case Vector::SimdError: return {SIGFPE, float_fault_code(state.mxcsr & ~(state.mxcsr >> 7)), place, trap};
        default: return {SIGSEGV, SI_KERNEL, 0, trap};
    }
}

Fault page_fault(const State& state, const Fault& access, u64 error_code) {
    const bool is_canonical = fits_signed(access.address, 48) && access.code != SI_KERNEL;
    if (!is_canonical) return exception(state, Vector::GeneralProtection);
    return {
        access.signal, access.code, access.address, {static_cast<u64>(Vector::PageFault), error_code, access.address}};
}

// The host makes a read-modify-write in two accesses, and has its own registers for addresses.
Fault memory_fault(const State& state, const Fault& access) {
    const AccessTraits traits = describe_access(InstructionBytes(state.pc).bytes(), state);
    const bool is_write = access.is_write || traits.only_writes;
    const Fault fault =
        page_fault(state, access, by_user | (is_write ? by_write : 0) | (access.was_in_memory ? by_present_page : 0));
    const bool is_non_canonical = fault.code == SI_KERNEL;
    return is_non_canonical && traits.is_stack_fault ? exception(state, Vector::StackFault) : fault;
}

i64 control_processor(State& state, int operation, u64 value) {
    if (operation == GetCpuid) return 1;
    if (operation == SetCpuid) return -ENODEV;
    return state.came_by_gate ? -EINVAL : control_segment_base(state, operation, value);
}

}  // namespace

i64 control_segment_base(State& state, int operation, u64 value) {
    const Segment segment = operation == SetFs || operation == GetFs ? Segment::Fs : Segment::Gs;
    if (operation == GetFs || operation == GetGs) return write_guest(value, state[segment].base);
    if (operation != SetFs && operation != SetGs) return -EINVAL;
    if (value >= end_of_user_space) return -EPERM;
    state[segment] = {.base = value};
    return 0;
}

std::string CommonAbi::list_cpu_models() const { return list_models(); }

const Abi* CommonAbi::with_cpu(std::string_view name) const {
    const std::optional<Model> model = find_model(name);
    return model ? with_model(*model) : nullptr;
}

const Abi* CommonAbi::with_feature(std::string_view name, bool is_on) const {
    const std::string_view in_cpuinfo = name == "sse3" ? "pni" : name == "pclmuldq" ? "pclmulqdq" : name;
    const std::optional<Model> model = guest::x86::with_feature(guest_.model, in_cpuinfo, is_on);
    return model ? with_model(*model) : nullptr;
}

std::string CommonAbi::describe_processor(unsigned number, u64 /*address_ceiling*/) const {
    return guest::x86::describe_processor(guest_.model, number);
}

std::vector<AuxiliaryEntry> CommonAbi::auxiliary_entries() const {
    const u64 has_base_instructions = cpuid(guest_.model, 7, 0).ebx & 1;
    return {{AT_HWCAP, cpuid(guest_.model, 1, 0).edx},
            {AT_HWCAP2, has_base_instructions << 1},
            {AT_MINSIGSTKSZ, traits.largest_signal_frame}};
}

void CommonAbi::start_program(void* state, u64 entry, u64 stack_pointer) const {
    reset(of(state), guest_.is_narrow);
    of(state).came_by_gate = guest_.is_narrow;
    of(state).pc = entry;
    of(state).gpr[rsp] = stack_pointer;
}

void CommonAbi::set_thread_pointer(void* state, u64 value) const {
    if (of(state).came_by_gate) {
        set_thread_area(of(state), value, false);
    } else {
        of(state)[Segment::Fs] = {.base = value};
    }
}

void CommonAbi::finish_call(void* state, i64 result) const {
    of(state).gpr[rax] = of(state).code_kind == CodeKind::Bits64 ? result : static_cast<u32>(result);
}

Request CommonAbi::read_call(const void* state) const {
    if (of(state).came_by_gate) return read_gate_call(of(state));
    const auto& gpr = of(state).gpr;
    const u32 number = gpr[rax];
    return {x86_64_kernel, number, {gpr[rdi], gpr[rsi], gpr[rdx], gpr[r10], gpr[r8], gpr[r9]}};
}

CallRegisters CommonAbi::call_registers(void* state) const {
    const auto at = [&](Gpr name) { return &of(state).gpr[name]; };
    if (of(state).came_by_gate)
        return {i686_kernel, at(rax), {at(rbx), at(rcx), at(rdx), at(rsi), at(rdi), at(rbp)}, at(rax), true};
    return {x86_64_kernel, at(rax), {at(rdi), at(rsi), at(rdx), at(r10), at(r8), at(r9)}, at(rax), true};
}

i64 CommonAbi::own_call(const Call& call) const {
    State& state = of(call.task.state());
    switch (call.id) {
        case CallId::arch_prctl: return control_processor(state, call.integer(0), call[1]);
        case CallId::set_thread_area: return state.came_by_gate ? set_thread_area(state, call[0], true) : -ENOSYS;
        case CallId::get_thread_area: return state.came_by_gate ? get_thread_area(state, call[0]) : -ENOSYS;
        case CallId::modify_ldt: {
            // Its result is an int, which a 64-bit caller gets without the sign.
            const i64 result = modify_local_table(state, call.integer(0), call[1], call[2]);
            return state.came_by_gate ? result : static_cast<u32>(result);
        }
        default: return -EINVAL;
    }
}

Fault CommonAbi::fault_for(void* state, const ir::Stop& stop, const Fault& access) const {
    const State& cpu = of(state);
    switch (stop.reason) {
        case ir::StopReason::MemoryFault: return memory_fault(cpu, access);
        case ir::StopReason::FetchFault:
            return page_fault(
                cpu, access,
                by_user | by_fetch | (access.signal == SIGSEGV && access.code == SEGV_ACCERR ? by_present_page : 0));
        case ir::StopReason::Breakpoint: return exception(cpu, Vector::Breakpoint);
        case ir::StopReason::MisalignedAccess: return exception(cpu, Vector::GeneralProtection);
        case ir::StopReason::FloatTrap: return exception(cpu, Vector::SimdError);
        case ir::StopReason::Exception: return exception(cpu, vector_of(stop.detail), error_code_of(stop.detail));
        default: return exception(cpu, Vector::InvalidOpcode);
    }
}

}  // namespace transom::os::x86
