// The kernel's rt_sigframe for RISC-V: a siginfo, then a ucontext with the integer and D registers.
#include <algorithm>

#include "linux/abi/guest_access.h"
#include "linux/guest/riscv64/abi.h"
#include "support/bits.h"

namespace transom::os::riscv64 {
namespace {

constexpr unsigned rounding_mode_shift = 5;

struct Context {
    u64 flags;
    u64 link;
    SignalStack stack;
    SignalSet mask;
    std::array<u64, 16> unused;
    std::array<u64, 32> registers;  // The PC stands in for x0.
    std::array<u64, 32> floats;
    u32 fcsr;
    std::array<u32, 64> room_for_quads;
    std::array<u32, 3> extensions;  // All zero: there are none.
};
static_assert(offsetof(Context, registers) == 176 && sizeof(Context) == 960);

struct Frame {
    SignalInfo info;
    Context context;
};

}  // namespace

std::optional<UnwindRules> LinuxAbi::vdso_unwind_rules(CallId id) const {
    if (id != CallId::rt_sigreturn) return UnwindRules{.stack_pointer = sp, .return_address = ra};
    // DWARF numbers the registers in the order of the context. The PC takes the next number, as it does in GCC.
    constexpr u8 dwarf_pc = 64;
    UnwindRules rules{.stack_pointer = sp,
                      .frame_size = offsetof(Frame, context.registers),
                      .return_address = dwarf_pc,
                      .saved = {{dwarf_pc, 0}},
                      .is_signal_frame = true};
    rules.saved.reserve(dwarf_pc);
    for (u8 number = 1; number < dwarf_pc; ++number) rules.saved.push_back({number, 8 * number});
    return rules;
}

u64 LinuxAbi::place_signal_frame(u64 top, const SignalAction& /*action*/) const {
    static_assert(sizeof(Frame) == signal_frame_size);
    return align_down(top - sizeof(Frame), 16);
}

bool LinuxAbi::push_signal_frame(void* state, const SignalFrame& frame) const {
    State& cpu = of(state);
    Frame image{frame.info,
                {.stack = frame.saved.stack,
                 .mask = frame.saved.mask,
                 .registers = cpu.x,
                 .floats = cpu.f,
                 .fcsr = static_cast<u32>(cpu.frm << rounding_mode_shift | cpu.fflags)}};
    image.context.registers[0] = cpu.pc;
    if (write_guest(frame.address, image)) return false;

    cpu.pc = frame.action.handler & ~u64{1};
    cpu.x[ra] = frame.vdso_restorer;
    cpu.x[sp] = frame.address;
    cpu.x[a0] = frame.info.signal;
    cpu.x[a1] = frame.address + offsetof(Frame, info);
    cpu.x[a2] = frame.address + offsetof(Frame, context);
    cpu.reserved_address = 0;
    return true;
}

std::optional<SavedSignalState> LinuxAbi::pop_signal_frame(void* state) const {
    State& cpu = of(state);
    const auto context = read_guest<Context>(cpu.x[sp] + offsetof(Frame, context));
    if (!context || context->extensions != decltype(Context::extensions){}) return std::nullopt;
    cpu.x = context->registers;
    cpu.pc = std::exchange(cpu.x[0], 0) & ~u64{1};
    cpu.f = context->floats;
    cpu.fflags = bit_field(context->fcsr, rounding_mode_shift - 1, 0);
    cpu.frm = bit_field(context->fcsr, rounding_mode_shift + 2, rounding_mode_shift);
    cpu.reserved_address = 0;
    return SavedSignalState{context->mask, context->stack};
}

}  // namespace transom::os::riscv64
