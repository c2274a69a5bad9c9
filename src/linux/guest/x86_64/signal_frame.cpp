// The kernel's rt_sigframe for x86-64: a return address, a ucontext and a siginfo, below an aligned xsave image.
#include "guest/x86/saved_state.h"
#include "linux/abi/guest_access.h"
#include "linux/guest/x86_64/abi.h"
#include "support/bits.h"

namespace transom::os::x86_64 {
namespace {

using namespace guest::x86;

constexpr std::array<Gpr, 16> saved_order{r8, r9, r10, r11, r12, r13, r14, r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp};
// UC_FP_XSTATE, UC_SIGCONTEXT_SS and UC_STRICT_RESTORE_SS.
constexpr u64 context_flags = 7;
constexpr u32 initial_mxcsr = 0x1f80;
constexpr u32 restored_flags = rflag::status | rflag::trap | rflag::direction | rflag::alignment_check;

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

// In the image's bytes for software, this says that there is more than fxsave's part.
struct Extension {
    static constexpr u32 first_magic = 0x46505853;
    static constexpr u32 last_magic = 0x46505845;

    u32 magic = first_magic;
    u32 size_with_last_magic = sizeof(XsaveImage) + sizeof(u32);
    u64 components = component::all;
    u32 size = sizeof(XsaveImage);
};

struct Frame {
    u64 return_address;
    Context context;
    siginfo_t info;
};
static_assert(sizeof(Frame) == 440);

// Leaves the handler's stack aligned as if it had been called.
constexpr u64 image_offset = align_up(sizeof(Frame), 16) + 8;

bool restore_float_state(State& state, u64 address) {
    XsaveImage image = {};
    if (!address) {
        image.mxcsr = initial_mxcsr;
        return restore_image(state, image, component::all);
    }
    if (address % 16 != 0 || copy_from_guest(&image, address, fxsave_size)) return false;
    const auto extension = read_unaligned<Extension>(image.for_software.data());
    const bool is_extended = extension.magic == Extension::first_magic && extension.size == sizeof image &&
                             read_guest<u32>(address + sizeof image) == Extension::last_magic;
    if (is_extended && (address % 64 != 0 || copy_from_guest(&image, address, sizeof image))) return false;
    image.components = is_extended ? image.components & extension.components : component::x87 | component::sse;
    return restore_image(state, image, component::all);
}

bool save_float_state(const State& state, u64 address) {
    XsaveImage image = save_image(state);
    image.components |= component::x87 | component::sse;  // For handlers that know only fxsave's part.
    const Extension extension;
    std::memcpy(image.for_software.data(), &extension, offsetof(Extension, size) + sizeof(u32));
    return write_guest(address, image) == 0 && write_guest(address + sizeof image, Extension::last_magic) == 0;
}

// A fault leaves its instruction to be run again, and the processor marks that in the flags that it saves. A trap, such
// as int3's, does not.
bool is_from_fault(const SignalFrame& frame) {
    const int signal = frame.info.si_signo;
    const bool is_from_kernel = frame.info.si_code > 0;
    const bool is_of_exception = signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE;
    return is_from_kernel && is_of_exception && static_cast<Vector>(frame.trap.number) != Vector::Overflow;
}

}  // namespace

u64 LinuxAbi::place_signal_frame(u64 top) const {
    constexpr u64 image_size = Extension{}.size_with_last_magic;
    static_assert(image_offset + image_size + 63 <= largest_frame);
    return align_down(top - image_size, 64) - image_offset;
}

bool LinuxAbi::push_signal_frame(void* state, const SignalFrame& frame) const {
    State& cpu = of(state);
    Frame image{frame.action.restorer,
                {.flags = context_flags,
                 .stack = frame.saved.stack,
                 .pc = cpu.pc,
                 .rflags = read_rflags(cpu) | (is_from_fault(frame) ? rflag::resume : 0),
                 .cs = user_code_selector,
                 .ss = user_data_selector,
                 .error_code = frame.trap.error,
                 .trap_number = frame.trap.number,
                 .old_mask = frame.saved.mask,
                 .fault_address = frame.trap.address,
                 .float_state = frame.address + image_offset,
                 .mask = frame.saved.mask},
                frame.info};
    for (size_t i = 0; i < saved_order.size(); ++i) image.context.registers[i] = cpu.gpr[saved_order[i]];
    if (!(frame.action.flags & SignalAction::restorer_flag)) return false;
    if (!save_float_state(cpu, image.context.float_state) || write_guest(frame.address, image)) return false;

    cpu.pc = frame.action.handler;
    cpu.gpr[rsp] = frame.address;
    cpu.gpr[rax] = 0;
    cpu.gpr[rdi] = frame.info.si_signo;
    cpu.gpr[rsi] = frame.address + offsetof(Frame, info);
    cpu.gpr[rdx] = frame.address + offsetof(Frame, context);
    write_rflags(cpu, image.context.rflags & ~u64{rflag::direction | rflag::trap});
    return restore_float_state(cpu, 0);
}

// The handler's return has taken the return address off the stack.
std::optional<SavedSignalState> LinuxAbi::pop_signal_frame(void* state) const {
    State& cpu = of(state);
    const auto context = read_guest<Context>(cpu.gpr[rsp]);
    if (!context || (context->cs | 3) != user_code_selector) return std::nullopt;
    if (!restore_float_state(cpu, context->float_state)) return std::nullopt;
    for (size_t i = 0; i < saved_order.size(); ++i) cpu.gpr[saved_order[i]] = context->registers[i];
    cpu.pc = context->pc;
    write_rflags(cpu, (read_rflags(cpu) & ~u64{restored_flags}) | (context->rflags & restored_flags));
    return SavedSignalState{context->mask, context->stack};
}

}  // namespace transom::os::x86_64
