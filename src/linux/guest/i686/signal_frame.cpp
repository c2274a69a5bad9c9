// The kernel's two frames for 32-bit x86. The older serves handlers without SA_SIGINFO. Above either are an fsave image
// and an aligned xsave image.
#include "linux/abi/conversion.h"
#include "linux/abi/guest_access.h"
#include "linux/guest/i686/abi.h"
#include "linux/guest/x86/signal_context.h"
#include "linux/host/host.h"
#include "support/bits.h"

namespace transom::os::i686 {
namespace {

using namespace guest::x86;

constexpr std::array saved_segments{Segment::Gs, Segment::Fs, Segment::Es, Segment::Ds};
constexpr u32 has_extended_state = 1;

struct Registers {
    std::array<u32, saved_segments.size()> selectors;
    std::array<u32, 8> general;  // From edi down to eax.
    u32 trap_number, error_code, eip, cs, eflags, stack_pointer, ss, float_state, old_mask, fault_address;
};

struct OlderFrame {
    u32 return_address, signal;
    Registers registers;
    std::array<u8, 624> unused;
    u32 upper_mask;
    std::array<u8, 8> restorer_code;
};

struct Frame {
    u32 return_address, signal, info_address, context_address;
    std::array<u8, sizeof(siginfo_t)> info;
    u32 context_flags, link, stack_base, stack_flags, stack_size;
    Registers registers;
    std::array<u32, 2> mask;
    std::array<u8, 8> restorer_code;
};
static_assert(sizeof(OlderFrame) == 732 && sizeof(Frame) == 268);

struct X87Image {
    std::array<u8, largest_x87_image> bytes;
    u16 status;
    u16 magic;  // 0 says that more follows.
};

constexpr u64 size_of_frame(const SignalAction& action) {
    return action.flags & SA_SIGINFO ? sizeof(Frame) : sizeof(OlderFrame);
}

// Leaves the handler's stack aligned as if it had been called.
constexpr u64 x87_image_offset(const SignalAction& action) { return align_up(size_of_frame(action) - 4, 16) + 4; }

bool save_floats(const State& state, u64 address) {
    X87Image image{};
    save_x87_image(state.x87, image.bytes);
    constexpr size_t status_offset = 4, code_selector_offset = 16, data_selector_offset = 24;
    image.status = read_unaligned<u16>(&image.bytes[status_offset]);
    write_unaligned<u32>(&image.bytes[code_selector_offset], state[Segment::Cs].selector);
    write_unaligned(&image.bytes[data_selector_offset], state[Segment::Ds].selector);
    return write_guest(address, image) == 0 && x86::save_float_state(state, address + sizeof image, sizeof image);
}

// Where the two images disagree, the older counts.
bool restore_floats(State& state, u64 address) {
    if (address == 0) return x86::restore_float_state(state, 0);
    const std::optional<X87Image> image = read_guest<X87Image>(address);
    if (!image || !x86::restore_float_state(state, address + sizeof *image)) return false;
    restore_x87_image(state.x87, image->bytes);
    return true;
}

Registers save_registers(const State& state, const SignalFrame& frame) {
    Registers saved{.trap_number = static_cast<u32>(frame.trap.number),
                    .error_code = static_cast<u32>(frame.trap.error),
                    .eip = static_cast<u32>(instruction_pointer(state)),
                    .cs = state[Segment::Cs].selector,
                    .eflags = static_cast<u32>(x86::saved_rflags(state, frame)),
                    .stack_pointer = static_cast<u32>(state.gpr[rsp]),
                    .ss = state[Segment::Ss].selector,
                    .float_state = static_cast<u32>(frame.address + x87_image_offset(frame.action)),
                    .old_mask = static_cast<u32>(frame.saved.mask),
                    .fault_address = static_cast<u32>(frame.trap.address)};
    for (size_t i = 0; i < saved_segments.size(); ++i) saved.selectors[i] = state[saved_segments[i]].selector;
    for (size_t i = 0; i < saved.general.size(); ++i) saved.general[i] = state.gpr[rdi - i];
    return saved;
}

bool restore_registers(State& state, const Registers& saved) {
    if (!restore_floats(state, saved.float_state)) return false;
    for (size_t i = 0; i < saved_segments.size(); ++i) {
        const u16 selector = saved.selectors[i];
        load_or_clear(state, saved_segments[i], selector > privilege_bits ? selector | privilege_bits : selector);
    }
    for (size_t i = 0; i < saved.general.size(); ++i) state.gpr[rdi - i] = saved.general[i];
    return x86::return_from_handler(state,
                                    {static_cast<u16>(saved.cs), static_cast<u16>(saved.ss), saved.eip, saved.eflags});
}

}  // namespace

u64 LinuxAbi::place_signal_frame(const void* /*state*/, u64 top, const SignalAction& action) const {
    static_assert(x87_image_offset({}) + sizeof(X87Image) + x86::float_state_size + 63 <= largest_frame);
    return static_cast<u32>(align_down(top - x86::float_state_size, 64) - sizeof(X87Image) - x87_image_offset(action));
}

bool LinuxAbi::push_signal_frame(void* state, const SignalFrame& frame) const {
    State& cpu = of(state);
    const bool has_info = frame.action.flags & SA_SIGINFO;
    const u32 signal = frame.info.signal;
    const u32 restorer = frame.action.flags & SignalAction::restorer_flag ? frame.action.restorer
                         : has_info                                       ? frame.vdso_restorer
                                                                          : frame.vdso_restorer - sizeof(VdsoFunction);
    const VdsoFunction code = vdso_function(i686_kernel.number_of(has_info ? CallId::rt_sigreturn : CallId::sigreturn));
    const auto restorer_code = read_unaligned<std::array<u8, 8>>(code.data());
    const Registers registers = save_registers(cpu, frame);
    const auto mask = std::bit_cast<std::array<u32, 2>>(frame.saved.mask);
    if (!save_floats(cpu, registers.float_state)) return false;

    Frame image{.return_address = restorer,
                .signal = signal,
                .info_address = static_cast<u32>(frame.address + offsetof(Frame, info)),
                .context_address = static_cast<u32>(frame.address + offsetof(Frame, context_flags)),
                .context_flags = has_extended_state,
                .stack_base = static_cast<u32>(frame.saved.stack.base),
                .stack_flags = frame.saved.stack.flags,
                .stack_size = static_cast<u32>(frame.saved.stack.size),
                .registers = registers,
                .mask = mask,
                .restorer_code = restorer_code};
    convert(Structure::Siginfo, generic_kernel, reinterpret_cast<const u8*>(&frame.info), i686_kernel,
            image.info.data());
    if (has_info ? write_guest(frame.address, image)
                 : write_guest(frame.address, OlderFrame{restorer, signal, registers, {}, mask[1], restorer_code})) {
        return false;
    }
    cpu.gpr[rax] = signal;
    cpu.gpr[rdx] = has_info ? image.info_address : 0;
    cpu.gpr[rcx] = has_info ? image.context_address : 0;
    for (const Segment segment : {Segment::Ds, Segment::Es}) load_or_clear(cpu, segment, user_data_selector);
    x86::enter_handler(cpu, frame, code_32_selector);
    return true;
}

// The handler's return has taken one word off the stack, and the older restorer another.
std::optional<SavedSignalState> LinuxAbi::pop_signal_frame(void* state) const {
    State& cpu = of(state);
    if (i686_kernel.call_with(cpu.gpr[rax]) == CallId::sigreturn) {
        const auto frame = read_guest<OlderFrame>(cpu.gpr[rsp] - 2 * sizeof(u32));
        if (!frame || !restore_registers(cpu, frame->registers)) return std::nullopt;
        return SavedSignalState{.mask = frame->registers.old_mask | u64{frame->upper_mask} << 32, .has_stack = false};
    }
    const auto frame = read_guest<Frame>(cpu.gpr[rsp] - sizeof(u32));
    if (!frame || !restore_registers(cpu, frame->registers)) return std::nullopt;
    return SavedSignalState{std::bit_cast<SignalSet>(frame->mask),
                            {.base = frame->stack_base, .flags = frame->stack_flags, .size = frame->stack_size}};
}

}  // namespace transom::os::i686
