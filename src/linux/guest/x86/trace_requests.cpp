// The requests of ptrace that only x86 has. They show the tracee in the tracer's width.
#include <elf.h>

#include <cstring>

#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"
#include "linux/calls/tracing/stopped_guest.h"
#include "linux/guest/x86/common_abi.h"
#include "linux/guest/x86/descriptor_calls.h"

namespace transom::os::x86 {
namespace {

enum Request : u8 {
    PeekUser = 3,
    PokeUser = 6,
    GetRegisters = 12,
    SetRegisters,
    GetFloats,
    SetFloats,
    GetExtendedFloats = 18,
    SetExtendedFloats,
    OlderSetOptions = 21,
    GetThreadArea = 25,
    SetThreadArea,
    ControlProcessor = 30,
};

// `struct user` starts with the general registers, and has the debug registers at its end.
struct UserArea {
    u64 first_debug_register;
    u64 size;
};
constexpr UserArea wide_area{848, 928}, narrow_area{252, 284};

i64 transfer_user_word(const Call& call, const Abi& viewer, StoppedGuest& guest) {
    const u64 offset = call[2], width = viewer.traits.kernel.word_size;
    const UserArea area = viewer.traits.kernel.is_narrow() ? narrow_area : wide_area;
    if (offset % width != 0 || offset >= area.size) return -EIO;
    const bool writes = call[0] == PokeUser;
    if (const u64 index = (offset - area.first_debug_register) / width; index < DebugRegisters::count) {
        DebugRegisters& registers = guest.record.debug_registers;
        return writes ? registers.write(index, call[3]) : write_guest(call[3], registers.read(index));
    }
    if (offset >= viewer.register_format().general_size) return writes ? -EIO : write_guest(call[3], u64{0});
    std::string image = guest.registers(viewer);
    u64 word = 0;
    std::memcpy(&word, &image[offset], width);
    if (!writes) return write_guest(call[3], word);
    std::memcpy(&image[offset], &call.arguments[3], width);
    return guest.set_registers(viewer, image) ? 0 : -EIO;
}

}  // namespace

i64 CommonAbi::own_trace_request(const Call& call, StoppedGuest& guest) const {
    const u16 machine = guest.abi.traits.kernel.elf_machine;
    if (machine != EM_X86_64 && machine != EM_386) return -EIO;
    const auto transfer = [&](u32 type, Request setter) {
        u64 all = u64{1} << 16;
        return guest.transfer_set(*this, type, call[3], all, call[0] == setter);
    };
    const bool is_narrow = traits.kernel.is_narrow();
    switch (call[0]) {
        case PeekUser:
        case PokeUser: return transfer_user_word(call, *this, guest);
        case GetRegisters:
        case SetRegisters: return transfer(NT_PRSTATUS, SetRegisters);
        case GetFloats:
        case SetFloats: return transfer(NT_FPREGSET, SetFloats);
        case GetExtendedFloats:
        case SetExtendedFloats: return is_narrow ? transfer(NT_PRXFPREG, SetExtendedFloats) : -EIO;
        case OlderSetOptions: return call.redirect(CallId::ptrace, {PTRACE_SETOPTIONS, call[1], 0, call[3]});
        case GetThreadArea: return get_thread_area(of(guest.state()), call[3], call[2]);
        case SetThreadArea: return set_thread_area(of(guest.state()), call[3], false, call[2]);
        case ControlProcessor:
            return is_narrow ? -EIO : control_segment_base(of(guest.state()), call.integer(3), call[2]);
        default: return -EIO;
    }
}

}  // namespace transom::os::x86
