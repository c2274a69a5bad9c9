// Compare-and-exchange of any size and alignment, on hosts that have it only for one aligned size: the granule.
#pragma once

#include <array>
#include <cstring>
#include <mutex>

#include "support/bits.h"
#include "support/system/mutex.h"

namespace transom {

// Held while an exchange spans granules, and across a fork.
inline constinit Mutex split_exchange_lock;

// `exchange(address, found, desired)` handles one granule. It faults on read-only memory even if the values differ, and
// then gives false. Within a granule the result is atomic. Across granules it is atomic with respect to others of its
// kind in this address space, and never loses a neighbour's update; a plain load may see it half done.
template <typename Granule, typename Exchange>
bool exchange_in_granules(u64 address, size_t size, u128& expected, u128 desired, Exchange exchange) {
    using Granules = std::array<Granule, sizeof(u128) / sizeof(Granule) + 1>;
    auto* const memory = reinterpret_cast<Granule*>(align_down(address, sizeof(Granule)));
    const size_t offset = address % sizeof(Granule);
    const size_t count = align_up(offset + size, sizeof(Granule)) / sizeof(Granule);
    const auto operand_in = [offset](Granules& granules) { return reinterpret_cast<u8*>(&granules) + offset; };
    std::unique_lock lock(split_exchange_lock, std::defer_lock);
    if (count > 1) lock.lock();

    Granules found{};
    for (size_t i = 0; i < count; ++i) {
        if (!exchange(memory + i, found[i], 0)) return false;
    }
    Granules wanted = found, mask{};
    std::memcpy(operand_in(wanted), &desired, size);
    std::memset(operand_in(mask), 0xff, size);

    // Replaces the operand's part of a granule, unless another writer has changed that part.
    bool has_faulted = false;
    const auto replace = [&](size_t i, Granule from, Granule to) {
        for (Granule now = from; !has_faulted;) {
            const Granule before = now;
            has_faulted = !exchange(memory + i, now, (before & ~mask[i]) | (to & mask[i]));
            if (now == before) return !has_faulted;
            if ((now ^ from) & mask[i]) return found[i] = now, false;
        }
        return false;
    };
    if (std::memcmp(operand_in(found), &expected, size) == 0) {
        const Granules original = found;
        for (size_t i = 0; i < count; ++i) {
            if (replace(i, original[i], wanted[i])) continue;
            // The exchange fails. But if what it has written is already overwritten, it counts as having come first.
            if (i > 0 && !replace(0, wanted[0], original[0])) {
                found = original;
                continue;
            }
            while (i-- > 1) replace(i, wanted[i], original[i]);
            break;
        }
    }
    if (!has_faulted) std::memcpy(&expected, operand_in(found), size);
    return !has_faulted;
}

}  // namespace transom
