#include "linux/calls/tracing/stopped_guest.h"

#include <elf.h>
#include <sys/uio.h>

#include <algorithm>
#include <cstring>

#include "guest/guest.h"
#include "linux/abi/guest_access.h"
#include "linux/task/tracing/host_stops.h"

namespace transom::os {
namespace {

bool copy_at_once(i64 call, int tracee, u64 address, const void* own, size_t size) {
    const iovec local{const_cast<void*>(own), size}, remote{reinterpret_cast<void*>(address), size};
    return std::cmp_equal(system_call(call, tracee, &local, 1, &remote, 1, 0), size);
}

// Calls `visit(word's address, offset in it, offset in the range, size)` until it gives false.
template <typename Visit>
bool for_each_word(u64 address, size_t size, Visit visit) {
    for (size_t done = 0; done < size;) {
        const u64 offset = (address + done) % sizeof(u64);
        const size_t part = std::min(sizeof(u64) - offset, size - done);
        if (!visit(address + done - offset, offset, done, part)) return false;
        done += part;
    }
    return true;
}

std::optional<RegisterFormat::Note> find_set(const RegisterFormat& format, u32 type) {
    if (type == NT_PRSTATUS) return RegisterFormat::Note{"CORE", type, 0, format.general_size};
    const auto found = std::ranges::find(format.other_notes, type, &RegisterFormat::Note::type);
    return found == format.other_notes.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

bool read_tracee(int tracee, u64 address, void* to, size_t size) {
    if (copy_at_once(SYS_process_vm_readv, tracee, address, to, size)) return true;
    return for_each_word(address, size, [&](u64 place, size_t offset, size_t done, size_t part) {
        std::array<u8, sizeof(u64)> word{};
        if (host_ptrace(PTRACE_PEEKDATA, tracee, place, &word) != 0) return false;
        std::memcpy(static_cast<u8*>(to) + done, &word[offset], part);
        return true;
    });
}

bool write_tracee(int tracee, u64 address, const void* from, size_t size) {
    if (copy_at_once(SYS_process_vm_writev, tracee, address, from, size)) return true;
    return for_each_word(address, size, [&](u64 place, size_t offset, size_t done, size_t part) {
        std::array<u8, sizeof(u64)> word{};
        if (host_ptrace(PTRACE_PEEKDATA, tracee, place, &word) != 0) return false;
        std::memcpy(&word[offset], static_cast<const u8*>(from) + done, part);
        return host_ptrace(PTRACE_POKEDATA, tracee, place, std::bit_cast<u64>(word)) == 0;
    });
}

std::optional<StoppedGuest> StoppedGuest::read(int tracee, const StopMessage& message, const Abi& tracers) {
    TraceRecord record;
    if (!read_tracee(tracee, message.record, &record, sizeof record)) return std::nullopt;
    // The tracer's own has the processor that the options name.
    const Abi* abi = record.machine == tracers.traits.kernel.elf_machine ? &tracers : find_abi(record.machine);
    if (!abi) return std::nullopt;
    return StoppedGuest(tracee, message, *abi, record);
}

bool StoppedGuest::write_back() const {
    if (state_ != original_state_ && !write_tracee(id, record.state, state_.data(), abi.guest().layout().size))
        return false;
    const auto bytes = [](const TraceRecord& each) { return std::as_bytes(std::span(&each, 1)); };
    return std::ranges::equal(bytes(record), bytes(original_)) || write_tracee(id, address_, &record, sizeof record);
}

void* StoppedGuest::state() {
    if (state_.empty()) {
        const size_t size = abi.guest().layout().size;
        state_.resize(size / sizeof(u128) + 1);
        read_tracee(id, record.state, state_.data(), size);
        original_state_ = state_;
    }
    return state_.data();
}

std::string StoppedGuest::registers(const Abi& viewer) {
    const RegisterFormat format = viewer.register_format();
    std::string image = format.save(state());
    if (format.call_number_offset)
        std::memcpy(&image[*format.call_number_offset], &record.call_number, viewer.traits.kernel.word_size);
    return image;
}

bool StoppedGuest::set_registers(const Abi& viewer, std::string_view image) {
    const RegisterFormat format = viewer.register_format();
    if (!format.restore(state(), image)) return false;
    if (format.call_number_offset) record.call_number = read_unaligned<i32>(&image[*format.call_number_offset]);
    return true;
}

i64 StoppedGuest::transfer_set(const Abi& viewer, u32 type, u64 address, u64& size, bool writes) {
    const std::optional<RegisterFormat::Note> set = find_set(viewer.register_format(), type);
    // gdb finds the width of RISC-V's floating-point registers by which sizes are refused.
    const u64 unit = type == NT_PRSTATUS || type == NT_FPREGSET ? viewer.traits.kernel.word_size : sizeof(u32);
    if (!set || size % unit != 0) return -EINVAL;
    size = std::min<u64>(size, set->size);
    std::string image = registers(viewer);
    if (!writes) return copy_to_guest(address, &image[set->offset], size);
    if (const i64 error = copy_from_guest(&image[set->offset], address, size)) return error;
    return set_registers(viewer, image) ? 0 : -EINVAL;
}

}  // namespace transom::os
