#include "linux/guest/x86/signal_context.h"

#include "guest/x86/segments.h"
#include "linux/abi/guest_access.h"
#include "support/bits.h"

namespace transom::os::x86 {
namespace {

using namespace guest::x86;

constexpr u32 initial_mxcsr = 0x1f80;
constexpr u32 restored_flags = rflag::status | rflag::trap | rflag::direction | rflag::alignment_check;

// In the image's bytes for software, this says that there is more than fxsave's part.
struct Extension {
    static constexpr u32 first_magic = 0x46505853;
    static constexpr u32 last_magic = 0x46505845;

    u32 magic = first_magic;
    u32 size_with_last_magic = 0;
    u64 components = component::all;
    u32 size = sizeof(XsaveImage);
};

// A fault leaves its instruction to be run again, and the processor marks that in the flags that it saves. A trap, such
// as int3's, does not.
bool is_from_fault(const SignalFrame& frame) {
    const u64 signal = convert_constants(ArgumentKind::Signal, frame.info.signal, generic_kernel, host::kernel);
    const bool is_from_kernel = frame.info.code > 0;
    const bool is_of_exception = signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE;
    return is_from_kernel && is_of_exception && static_cast<Vector>(frame.trap.number) != Vector::Overflow;
}

}  // namespace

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

bool save_float_state(const State& state, u64 address, u32 lead) {
    XsaveImage image = save_image(state);
    image.components |= component::x87 | component::sse;  // For handlers that know only fxsave's part.
    const Extension extension{.size_with_last_magic = static_cast<u32>(lead + float_state_size)};
    std::memcpy(image.for_software.data(), &extension, offsetof(Extension, size) + sizeof(u32));
    return write_guest(address, image) == 0 && write_guest(address + sizeof image, Extension::last_magic) == 0;
}

u64 saved_rflags(const State& state, const SignalFrame& frame) {
    return read_rflags(state) | (is_from_fault(frame) ? rflag::resume : 0);
}

void enter_handler(State& state, const SignalFrame& frame, u16 code_selector) {
    load_or_clear(state, Segment::Ss, user_data_selector);
    state.gpr[rsp] = frame.address;
    state.pc = enter_code_segment(state, code_selector, frame.action.handler);
    write_rflags(state, read_rflags(state) & ~u64{rflag::direction | rflag::trap});
    restore_float_state(state, 0);
}

bool return_from_handler(State& state, const ReturnPlace& place) {
    if (check_code_segment(state, place.code_selector, place.instruction_pointer) != 0) return false;
    if (load_data_segment(state, Segment::Ss, place.stack_selector | privilege_bits) != 0) return false;
    state.pc = enter_code_segment(state, place.code_selector, place.instruction_pointer);
    write_rflags(state, (read_rflags(state) & ~u64{restored_flags}) | (place.rflags & restored_flags));
    return true;
}

}  // namespace transom::os::x86
