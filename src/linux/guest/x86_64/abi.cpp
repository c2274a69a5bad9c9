#include "linux/guest/x86_64/abi.h"

#include "linux/loader/vdso.h"
#include "support/bits.h"

namespace transom::os::x86_64 {

const Abi& linux_abi() {
    static constexpr LinuxAbi abi(guest::x86::Level::Max);
    return abi;
}

FunctionConvention LinuxAbi::function_convention() const {
    return {"rsp", {"rdi", "rsi", "rdx", "rcx", "r8", "r9"}, "rax", ""};
}

std::span<const CallId> LinuxAbi::vdso_calls() const {
    static constexpr std::array calls{CallId::vdso_clock_gettime, CallId::vdso_gettimeofday, CallId::vdso_time,
                                      CallId::vdso_clock_getres, CallId::vdso_getcpu};
    return calls;
}

VdsoFunction LinuxAbi::vdso_function(u32 call_number) const {
    // The first instruction makes the flags constant, which `syscall` would otherwise have to work out for r11.
    VdsoFunction code{0x31, 0xc0, 0xb8, 0, 0, 0, 0, 0x0f, 0x05, 0xc3};  // xor eax, eax; mov eax, number; syscall; ret
    write_unaligned(&code[3], call_number);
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

}  // namespace transom::os::x86_64
