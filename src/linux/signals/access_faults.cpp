#include "linux/signals/access_faults.h"

#include <bit>

#include "engine/hooks/watchpoints.h"
#include "linux/abi/instruction_bytes.h"
#include "linux/task/process.h"
#include "support/access/shared_exchange.h"

namespace transom::os {
namespace {

// Translated code may change a byte or two atomically by changing their whole word.
u64 first_accessed_byte(Task& task, u64 word) {
    std::array<engine::Watchpoint, sizeof(u32)> bytes{};
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = {word + i, 1, true, true};
    const InstructionBytes code(task.abi.pc(task.state()));
    const u64 hits = engine::WatchChecker(task.abi.guest()).find_hits(bytes, task.state(), code.bytes());
    return hits == 0 ? word : word + std::countr_zero(hits);
}

}  // namespace

bool is_store_to_watched_code(Task& task, const ir::Stop& stop) {
    if (stop.reason != ir::StopReason::MemoryFault) return false;
    const Fault& fault = task.signals.fault();
    return fault.signal == SIGSEGV && fault.code == SEGV_ACCERR && task.process.memory.admit_store(fault.address);
}

Fault describe_access(Task& task, const ir::Stop& stop) {
    if (stop.reason == ir::StopReason::FetchFault) {
        const memory::Mapping mapping = task.process.memory.mapping_at(stop.detail);
        // Executable memory fails only past the end of its file.
        if (mapping.executable()) return {SIGBUS, BUS_ADRERR, stop.detail};
        return {SIGSEGV, mapping.present ? SEGV_ACCERR : SEGV_MAPERR, stop.detail};
    }
    Fault fault = task.signals.fault();
    if (fault.signal == SIGBUS) fault.address = task.process.memory.host().guest_address_of(fault.address);
    // The interpreter tells where its operand starts, as the host's atomics may reach below it.
    if (stop.reason == ir::StopReason::MemoryFault && stop.detail - fault.address < sizeof(u128) && stop.detail != 0)
        fault.address = stop.detail;
    const bool was_translated = stop.reason == ir::StopReason::MemoryFault && stop.detail == 0;
    if (host_splits_exchanges && was_translated && fault.address % sizeof(u32) == 0)
        fault.address = first_accessed_byte(task, fault.address);
    const bool was_refused = stop.reason == ir::StopReason::MemoryFault && fault.signal == SIGSEGV;
    // To the guest, the translator's own mappings are holes.
    if (was_refused && fault.code == SEGV_ACCERR && !task.process.memory.mapping_at(fault.address).present) {
        fault.code = SEGV_MAPERR;
    }
    // LoongArch reports an address beyond its address space as a bus error.
    if (fault.signal == SIGBUS && fault.code == BUS_ADRERR && !task.process.memory.mapping_at(fault.address).present) {
        return {SIGSEGV, SEGV_MAPERR, fault.address, {}, fault.is_write};
    }
    return fault;
}

}  // namespace transom::os
