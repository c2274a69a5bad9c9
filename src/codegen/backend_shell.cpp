#include "codegen/backend_shell.h"

#include <algorithm>

#include "support/bits.h"
#include "support/check.h"

namespace transom::codegen {
namespace {

u64 base_of(Relocation::Kind kind, const Placement& placement) {
    switch (kind) {
        case Relocation::Kind::GuestNear:
        case Relocation::Kind::GuestFar: return placement.guest;
        case Relocation::Kind::Counter: return placement.counters;
        case Relocation::Kind::Runtime: return placement.runtime;
    }
    __builtin_unreachable();
}

}  // namespace

void BackendShell::start(const ir::StateLayout& layout, u8* runtime) {
    convention_ = make_convention(layout, registers());
    const std::span<const u8> bytes = write_routines(layout);
    check(bytes.size() <= geometry().runtime_size, "the shared routines are too large");
    std::ranges::copy(bytes, runtime);
    runtime_ = runtime;
}

bool BackendShell::relocate(u8* code, std::span<const Relocation> relocations, const Placement& from,
                            const Placement& to) const {
    for (const Relocation relocation : relocations) {
        const u32 offset = relocation.offset;
        const u64 shift = base_of(relocation.kind, to) - base_of(relocation.kind, from);
        if (relocation.kind == Relocation::Kind::GuestFar) {
            write_unaligned(code + offset, read_unaligned<u64>(code + offset) + shift);
        } else if (!move_field(code + offset, {relocation.kind, from.code + offset, to.code + offset, shift})) {
            return false;
        }
    }
    return true;
}

u64 BackendShell::empty_return_stack(u8* top) const {
    constexpr u64 unlikely_guest_address = ~u64{0};
    std::array<u64, 2> frame{reinterpret_cast<u64>(runtime_ + routines_.return_from_nothing), unlikely_guest_address};
    if (stack_.has_guest_address_below) std::swap(frame[0], frame[1]);
    write_unaligned(top - sizeof frame, frame);
    return reinterpret_cast<u64>(top - sizeof frame);
}

void BackendShell::stop_at_fault(HostRegisters& registers, ControlBlock& control) const {
    control.captured.pc = std::exchange(registers.pc, reinterpret_cast<u64>(runtime_ + routines_.capture));
}

}  // namespace transom::codegen
