// The kernel's rt_sigframe for x86-64: a return address, a ucontext and a siginfo, below an aligned xsave image.
#include "linux/abi/guest_access.h"
#include "linux/guest/x86/signal_context.h"
#include "linux/guest/x86_64/abi.h"
#include "support/bits.h"

namespace transom::os::x86_64 {
namespace {

using namespace guest::x86;

constexpr std::array<Gpr, 16> saved_order{r8, r9, r10, r11, r12, r13, r14, r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp};
// UC_FP_XSTATE, UC_SIGCONTEXT_SS and UC_STRICT_RESTORE_SS.
constexpr u64 context_flags = 7, restores_ss_strictly = 4;

struct Context {
    u64 flags;
    u64 link;
    SignalStack stack;
    std::array<u64, 16> registers;
    u64 pc;
    u64 rflags;
    u16 cs, gs, fs, ss;
    u64 error_code;
    u64 trap_number;
    SignalSet old_mask;
    u64 fault_address;
    u64 float_state;
    std::array<u64, 8> reserved;
    SignalSet mask;
};

struct Frame {
    u64 return_address;
    Context context;
    SignalInfo info;
};
static_assert(sizeof(Frame) == 440);

// Leaves the handler's stack aligned as if it had been called.
constexpr u64 image_offset = align_up(sizeof(Frame), 16) + 8;

}  // namespace

u64 LinuxAbi::place_signal_frame(const void* /*state*/, u64 top, const SignalAction& /*action*/) const {
    static_assert(image_offset + x86::float_state_size + 63 <= largest_frame);
    return align_down(top - x86::float_state_size, 64) - image_offset;
}

bool LinuxAbi::push_signal_frame(void* state, const SignalFrame& frame) const {
    State& cpu = of(state);
    Frame image{frame.action.restorer,
                {.flags = context_flags,
                 .stack = frame.saved.stack,
                 .pc = instruction_pointer(cpu),
                 .rflags = x86::saved_rflags(cpu, frame),
                 .cs = cpu[Segment::Cs].selector,
                 .ss = cpu[Segment::Ss].selector,
                 .error_code = frame.trap.error,
                 .trap_number = frame.trap.number,
                 .old_mask = frame.saved.mask,
                 .fault_address = frame.trap.address,
                 .float_state = frame.address + image_offset,
                 .mask = frame.saved.mask},
                frame.info};
    for (size_t i = 0; i < saved_order.size(); ++i) image.context.registers[i] = cpu.gpr[saved_order[i]];
    if (!(frame.action.flags & SignalAction::restorer_flag)) return false;
    if (!x86::save_float_state(cpu, image.context.float_state) || write_guest(frame.address, image)) return false;

    cpu.gpr[rax] = 0;
    cpu.gpr[rdi] = frame.info.signal;
    cpu.gpr[rsi] = frame.address + offsetof(Frame, info);
    cpu.gpr[rdx] = frame.address + offsetof(Frame, context);
    x86::enter_handler(cpu, frame, user_code_selector);
    return true;
}

// The handler's return has taken the return address off the stack.
std::optional<SavedSignalState> LinuxAbi::pop_signal_frame(void* state) const {
    State& cpu = of(state);
    const auto context = read_guest<Context>(cpu.gpr[rsp]);
    if (!context || !x86::restore_float_state(cpu, context->float_state)) return std::nullopt;
    for (size_t i = 0; i < saved_order.size(); ++i) cpu.gpr[saved_order[i]] = context->registers[i];
    // A program that has made its own frame may know nothing of that field.
    const bool has_selector = (context->flags & restores_ss_strictly) || descriptor_of(cpu, context->ss).is_writable();
    const u16 stack_selector = has_selector ? context->ss : user_data_selector;
    if (!x86::return_from_handler(cpu, {context->cs, stack_selector, context->pc, context->rflags}))
        return std::nullopt;
    return SavedSignalState{context->mask, context->stack};
}

}  // namespace transom::os::x86_64
