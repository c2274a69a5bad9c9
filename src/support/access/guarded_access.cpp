// Each host has a guarded_access.S. Its routines lie between two labels and keep nothing on the stack, so one
// recovery routine can return false from any of their instructions.
#include "support/access/guarded_access.h"

#include <atomic>
#include <optional>

#include "support/access/granule_exchange.h"
#include "support/access/shared_exchange.h"
#include "support/system/system_call.h"

extern "C" {
bool transom_guarded_copy(void* to, const void* from, size_t size);
bool transom_guarded_fill(void* to, transom::u64 pattern, size_t size);
bool transom_guarded_compare_exchange(void* address, size_t size, transom::u128* expected,
                                      const transom::u128* desired);
bool transom_guarded_exchange_granule(void* address, void* expected, const void* desired);
bool transom_guarded_exchange_pair(void* address, void* expected, const void* desired);
extern const char transom_guarded_begin[], transom_guarded_end[], transom_guarded_recovery[];
}

namespace transom {
namespace {

constinit AccessDetour* detour = nullptr;

template <std::memory_order order, typename Access>
bool between_fences(Access access) {
    std::atomic_thread_fence(order);
    const bool succeeded = access();
    std::atomic_thread_fence(order);
    return succeeded;
}

// The most bytes that the host exchanges at once.
size_t granule_size() {
#if defined(__riscv)
    static constinit std::atomic<size_t> size = 0;
    if (size.load(std::memory_order_relaxed) == 0) {
        constexpr long riscv_hwprobe = 258;
        constexpr u64 key_of_extensions = 4, zacas = u64{1} << 34;
        std::array<u64, 2> key_and_value{key_of_extensions, 0};
        system_call(riscv_hwprobe, &key_and_value, 1, 0, 0, 0);
        size = key_and_value[1] & zacas ? 16 : 8;
    }
    return size.load(std::memory_order_relaxed);
#elif defined(__x86_64__) || defined(__aarch64__)
    return 16;
#else
    return 8;
#endif
}

template <typename Granule, auto routine>
bool exchange_by(void* address, size_t size, u128& expected, u128 desired) {
    return exchange_in_granules<Granule>(
        reinterpret_cast<u64>(address), size, expected, desired, [](Granule* granule, Granule& found, Granule wanted) {
            return between_fences<std::memory_order_seq_cst>([&] { return routine(granule, &found, &wanted); });
        });
}

bool is_split_among_processes(u64 address, size_t size) {
    if (!host_splits_exchanges || address % granule_size() + size <= granule_size()) return false;
    return shared_ranges.contains(address) || shared_ranges.contains(address + size - 1);
}

}  // namespace

bool direct::try_copy(void* to, const void* from, size_t size) {
    return between_fences<std::memory_order_acq_rel>([&] { return transom_guarded_copy(to, from, size); });
}

bool direct::try_fill(void* to, u64 pattern, size_t size) {
    return between_fences<std::memory_order_acq_rel>([&] { return transom_guarded_fill(to, pattern, size); });
}

bool direct::try_compare_exchange(void* address, size_t size, u128& expected, u128 desired) {
#if defined(__x86_64__)
    return transom_guarded_compare_exchange(address, size, &expected, &desired);
#elif defined(__aarch64__)
    return exchange_by<u128, transom_guarded_exchange_granule>(address, size, expected, desired);
#else
#if defined(__riscv)
    if (granule_size() == 16) return exchange_by<u128, transom_guarded_exchange_pair>(address, size, expected, desired);
#endif
    return exchange_by<u64, transom_guarded_exchange_granule>(address, size, expected, desired);
#endif
}

void set_access_detour(AccessDetour* new_detour) { detour = new_detour; }

u64 locate_access(u64 address, u64 size, bool writes) {
    return detour ? detour->locate(address, size, writes) : address;
}

bool try_copy(void* to, const void* from, size_t size) {
    return detour ? detour->copy(to, from, size) : direct::try_copy(to, from, size);
}

bool try_fill(void* to, u64 pattern, size_t size) {
    return detour ? detour->fill(to, pattern, size) : direct::try_fill(to, pattern, size);
}

bool try_compare_exchange(void* address, size_t size, u128& expected, u128 desired) {
    std::optional<MachineLock> lock;
    if (is_split_among_processes(reinterpret_cast<u64>(address), size)) lock.emplace();
    return detour ? detour->compare_exchange(address, size, expected, desired)
                  : direct::try_compare_exchange(address, size, expected, desired);
}

u64 guarded_access_recovery(u64 host_pc) {
    const bool guarded =
        host_pc >= reinterpret_cast<u64>(transom_guarded_begin) && host_pc < reinterpret_cast<u64>(transom_guarded_end);
    return guarded ? reinterpret_cast<u64>(transom_guarded_recovery) : 0;
}

}  // namespace transom
