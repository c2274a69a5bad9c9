#include "linux/guest/x86_64/abi.h"

#include <elf.h>
#include "guest/x86/faulting_access.h"
#include "guest/x86/models.h"
#include "linux/abi/guest_access.h"
#include "linux/abi/instruction_bytes.h"
#include "linux/calls/syscall.h"
#include "linux/loader/vdso.h"
#include "linux/task/task.h"
#include "support/bits.h"

namespace transom::os::x86_64 {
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
    switch (vector) {
        case Vector::DivideError: return {SIGFPE, FPE_INTDIV, state.pc, trap};
        case Vector::Debug:
            return {SIGTRAP, error_code == after_step ? TRAP_TRACE : TRAP_BRKPT, state.pc, {trap.number}};
        case Vector::Breakpoint: return {SIGTRAP, SI_KERNEL, 0, trap};
        case Vector::InvalidOpcode: return {SIGILL, ILL_ILLOPN, state.pc, trap};
        case Vector::SegmentNotPresent:
        case Vector::StackFault: return {SIGBUS, SI_KERNEL, 0, trap};
        case Vector::AlignmentCheck: return {SIGBUS, BUS_ADRALN, 0, trap};
        case Vector::X87Error:
            return {SIGFPE, float_fault_code(state.x87.words.status & ~state.x87.control), state.pc, trap};
        case Vector::SimdError: return {SIGFPE, float_fault_code(state.mxcsr & ~(state.mxcsr >> 7)), state.pc, trap};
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

}  // namespace

const Abi& linux_abi() {
    static constexpr LinuxAbi abi(Level::Max);
    return abi;
}

std::string LinuxAbi::list_cpu_models() const { return list_models(); }

const Abi* LinuxAbi::with_cpu(std::string_view name) const {
    const std::optional<Model> model = find_model(name);
    return model ? new LinuxAbi(*model) : nullptr;
}

const Abi* LinuxAbi::with_feature(std::string_view name, bool is_on) const {
    const std::string_view in_cpuinfo = name == "sse3" ? "pni" : name == "pclmuldq" ? "pclmulqdq" : name;
    const std::optional<Model> model = guest::x86::with_feature(guest_.model, in_cpuinfo, is_on);
    return model ? new LinuxAbi(*model) : nullptr;
}

std::string LinuxAbi::describe_processor(unsigned number, u64 /*address_ceiling*/) const {
    return guest::x86::describe_processor(guest_.model, number);
}

std::vector<AuxiliaryEntry> LinuxAbi::auxiliary_entries() const {
    const u64 has_base_instructions = cpuid(guest_.model, 7, 0).ebx & 1;
    return {{AT_HWCAP, cpuid(guest_.model, 1, 0).edx},
            {AT_HWCAP2, has_base_instructions << 1},
            {AT_MINSIGSTKSZ, largest_frame}};
}

FunctionConvention LinuxAbi::function_convention() const {
    return {"rsp", {"rdi", "rsi", "rdx", "rcx", "r8", "r9"}, "rax", ""};
}

bool LinuxAbi::is_debug_register(u64 offset) const {
    constexpr u64 first = 848, count = 8;
    return offset - first < count * sizeof(u64) && offset % sizeof(u64) == 0;
}

std::span<const CallId> LinuxAbi::vdso_calls() const {
    static constexpr std::array calls{CallId::vdso_clock_gettime, CallId::vdso_gettimeofday, CallId::vdso_time,
                                      CallId::vdso_clock_getres, CallId::vdso_getcpu};
    return calls;
}

VdsoFunction LinuxAbi::vdso_function(u32 call_number) const {
    VdsoFunction code{0xb8, 0, 0, 0, 0, 0x0f, 0x05, 0xc3};  // mov eax, number; syscall; ret
    write_unaligned(&code[1], call_number);
    return code;
}

std::optional<UnwindRules> LinuxAbi::vdso_unwind_rules(CallId) const {
    constexpr u8 dwarf_rsp = 7, dwarf_rip = 16;
    return UnwindRules{
        .stack_pointer = dwarf_rsp, .frame_size = 8, .return_address = dwarf_rip, .saved = {{dwarf_rip, -8}}};
}

// The vsyscall page, which programs linked with glibc 2.13 or earlier use.
bool LinuxAbi::absorb_fault(void* state, const ir::Stop& stop, const Fault& /*access*/, const Vdso& vdso) const {
    constexpr u64 page = 0xffffffffff600000, spacing = 0x400;
    constexpr std::array calls{CallId::vdso_gettimeofday, CallId::vdso_time, CallId::vdso_getcpu};
    const u64 offset = of(state).pc - page;
    if (stop.reason != ir::StopReason::FetchFault || offset % spacing != 0 || offset / spacing >= calls.size())
        return false;
    of(state).pc = vdso_entry(vdso, *this, calls[offset / spacing]);
    return true;
}

void LinuxAbi::start_program(void* state, u64 entry, u64 stack_pointer) const {
    reset(of(state));
    of(state).pc = entry;
    of(state).gpr[rsp] = stack_pointer;
}

Request LinuxAbi::read_call(const void* state) const {
    const auto& gpr = of(state).gpr;
    const u32 number = gpr[rax];
    return {x86_64_kernel, number, {gpr[rdi], gpr[rsi], gpr[rdx], gpr[r10], gpr[r8], gpr[r9]}};
}

i64 LinuxAbi::own_call(const Call& call) const {
    if (call.id != CallId::arch_prctl) return -EINVAL;
    State& state = of(call.task.state());
    const int operation = call.integer(0);
    const bool is_fs = operation == SetFs || operation == GetFs;
    u64& base = is_fs ? state.fs_base : state.gs_base;
    switch (operation) {
        case SetFs:
        case SetGs:
            if (call[1] >= end_of_user_space) return -EPERM;
            state.selectors[static_cast<size_t>(is_fs ? Segment::Fs : Segment::Gs)] = 0;
            base = call[1];
            return 0;
        case GetFs:
        case GetGs: return write_guest(call[1], base);
        case GetCpuid: return 1;
        case SetCpuid: return -ENODEV;
        default: return -EINVAL;
    }
}

Fault LinuxAbi::fault_for(void* state, const ir::Stop& stop, const Fault& access) const {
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

}  // namespace transom::os::x86_64
