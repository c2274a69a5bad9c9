// The Linux layer's view of a MIPS64 host.
#if defined(__mips64)
#include <sys/sysmips.h>

#include "linux/host/context.h"
#include "linux/host/mips64/stores.h"
#include "support/access/guarded_access.h"
#include "support/system/system_call.h"

namespace transom::os::host {

const KernelAbi& kernel = mips64_kernel;

void* pc_in(mcontext_t& machine) { return &machine.pc; }

void* register_in(mcontext_t& machine, size_t number) { return number == 0 ? nullptr : &machine.gregs[number]; }

void read_vector_registers(const mcontext_t& /*machine*/, codegen::HostRegisters& /*into*/) {}

u64 signal_restorer() { return 0; }

void refuse_misaligned_accesses(bool refuses) { system_call(SYS_sysmips, MIPS_FIXADE, !refuses); }

// One exception stands for a misaligned address and for one beyond the address space, and the kernel names neither.
// Translated code leaves both to the interpreter, whose accesses are aligned.
Fault context_fault(const siginfo_t& info, const void* context) {
    const u64 pc = context_pc(context);
    const auto* const code = reinterpret_cast<const u32*>(pc);
    const u32 instruction = code[mips64::is_jump(code[0]) ? 1 : 0];  // A fault in a delay slot is reported at its jump.
    Fault fault = page_fault(info, mips64::is_store(instruction));
    if (info.si_signo == SIGBUS && (info.si_code == SI_KERNEL || info.si_code == BUS_ADRALN)) {
        if (!guarded_access_recovery(pc)) return {SIGBUS, BUS_ADRALN};
        const u64 base = machine_of(context).gregs[bit_field(instruction, 25, 21)];
        fault = {SIGSEGV, SEGV_MAPERR, base + sign_extend(instruction, 16), {}, fault.is_write};
    }
    // The second of a pair names its last byte, where the guest's processor names the first on that page.
    const u32 major = instruction >> 26;
    if (major == 0x1a || major == 0x2c) fault.address = align_down(fault.address, 8);  // ldl and sdl
    if (major == 0x22 || major == 0x2a) fault.address = align_down(fault.address, 4);  // lwl and swl
    return fault;
}

}  // namespace transom::os::host
#endif
