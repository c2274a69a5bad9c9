// The Linux layer's view of a RISC-V host.
#if defined(__riscv)

#include "linux/host/context.h"
#include "linux/host/riscv64/stores.h"

namespace transom::os::host {

const KernelAbi& kernel = riscv64_kernel;

void* pc_in(mcontext_t& machine) { return &machine.__gregs[REG_PC]; }
void* register_in(mcontext_t& machine, size_t number) { return number == 0 ? nullptr : &machine.__gregs[number]; }
void read_vector_registers(const mcontext_t& /*machine*/, codegen::HostRegisters& /*into*/) {}
u64 signal_restorer() { return 0; }

void refuse_misaligned_accesses(bool /*refuses*/) {}

// A processor may report a misaligned atomic access as one that is forbidden.
Fault context_fault(const siginfo_t& info, const void* context) {
    constexpr u32 atomic_opcode = 0x2f;
    const auto* const halves = reinterpret_cast<const u16*>(context_pc(context));
    const u32 instruction = halves[0] | (halves[0] % 4 == 3 ? u32{halves[1]} << 16 : 0);
    if (bit_field(instruction, 6, 0) == atomic_opcode) {
        const u64 address = context_registers(context).general[bit_field(instruction, 19, 15)];
        if (address & low_mask(bit_field(instruction, 14, 12))) return {SIGBUS, BUS_ADRALN, address};
    }
    return page_fault(info, riscv64::is_store(instruction));
}

}  // namespace transom::os::host

#endif
