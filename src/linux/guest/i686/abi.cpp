#include "linux/guest/i686/abi.h"

#include "support/bits.h"

namespace transom::os::i686 {

const Abi& linux_abi() {
    static constexpr LinuxAbi abi(guest::x86::Level::Max);
    return abi;
}

// signal_frame.cpp relies on the order of the two restorers.
std::span<const CallId> LinuxAbi::vdso_calls() const {
    using enum CallId;
    static constexpr std::array calls{
        vsyscall,          sigreturn, rt_sigreturn,      vdso_clock_gettime, vdso_clock_gettime64,
        vdso_gettimeofday, vdso_time, vdso_clock_getres, vdso_getcpu};
    return calls;
}

VdsoFunction LinuxAbi::vdso_function(u32 call_number) const {
    const CallId id = i686_kernel.call_with(call_number);
    if (id == CallId::vsyscall) return {0xcd, 0x80, 0xc3};  // int 0x80; ret
    if (id == CallId::sigreturn)
        return {0x58, 0xb8, static_cast<u8>(call_number), 0, 0, 0, 0xcd, 0x80};  // pop eax first
    VdsoFunction code{0xb8, 0, 0, 0, 0, 0xcd, 0x80, 0xc3};                       // mov eax, number; int 0x80; ret
    write_unaligned(&code[1], call_number);
    return code;
}

// Unwinders know the restorers by their bytes.
std::optional<UnwindRules> LinuxAbi::vdso_unwind_rules(CallId id) const {
    constexpr u8 dwarf_esp = 4, dwarf_eip = 8;
    if (id == CallId::sigreturn || id == CallId::rt_sigreturn) return std::nullopt;
    return UnwindRules{
        .stack_pointer = dwarf_esp, .frame_size = 4, .return_address = dwarf_eip, .saved = {{dwarf_eip, -4}}};
}

// Translated code leaves out the wrapping of simple addresses, and the interpreter does not.
bool LinuxAbi::absorb_fault(void* state, const ir::Stop& stop, const Fault& access, const Vdso& /*vdso*/) const {
    const bool was_translated = stop.reason == ir::StopReason::MemoryFault && stop.detail == 0;
    return was_translated && access.address >> 32 != 0 && of(state).code_kind == guest::x86::CodeKind::Flat32;
}

}  // namespace transom::os::i686
