// The register sets of ptrace that are no part of the processor's state.
#include <elf.h>

#include "linux/abi/guest_access.h"
#include "linux/calls/tracing/stopped_guest.h"
#include "linux/guest/aarch64/abi.h"

namespace transom::os::aarch64 {

std::optional<i64> LinuxAbi::transfer_own_set(StoppedGuest& guest, u32 type, u64 address, u64& size,
                                              bool writes) const {
    if (type == NT_ARM_SYSTEM_CALL) {
        i32 number = static_cast<i32>(guest.record.call_number);
        size = std::min<u64>(size, sizeof number);
        const i64 error = writes ? copy_from_guest(&number, address, size) : copy_to_guest(address, &number, size);
        guest.record.call_number = number;
        return error;
    }
    if (type != NT_ARM_HW_BREAK && type != NT_ARM_HW_WATCH) return std::nullopt;
    // Armv8's debug architecture, with no slots.
    constexpr u64 description = 6 << 8;
    if (writes) return size > sizeof description ? -ENOSPC : 0;
    size = std::min<u64>(size, sizeof description);
    return copy_to_guest(address, &description, size);
}

}  // namespace transom::os::aarch64
