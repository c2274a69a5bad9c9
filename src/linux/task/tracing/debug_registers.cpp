#include "linux/task/tracing/debug_registers.h"

#include <cerrno>

namespace transom::os {

bool DebugRegisters::is_valid(size_t slot) const {
    constexpr u64 end_of_user_space = (u64{1} << 47) - 4096;
    if (values_[slot] >= end_of_user_space) return false;
    if (!is_enabled(slot)) return true;
    return kind_of(slot) == Execute ? size_of(slot) == 1 : kind_of(slot) != Port && values_[slot] % size_of(slot) == 0;
}

i64 DebugRegisters::write(size_t index, u64 value) {
    if (index >= slots && index < status) return -EIO;
    DebugRegisters changed = *this;
    changed.values_[index] = value;
    for (size_t slot = 0; slot < slots; ++slot) {
        if (!changed.is_valid(slot)) return -EINVAL;
    }
    *this = changed;
    return 0;
}

u64 DebugRegisters::breakpoints_at(u64 pc) const {
    u64 hits = 0;
    for (size_t slot = 0; slot < slots; ++slot) {
        if (is_enabled(slot) && kind_of(slot) == Execute && values_[slot] == pc) hits |= u64{1} << slot;
    }
    return hits;
}

std::array<engine::Watchpoint, 4> DebugRegisters::watchpoints() const {
    std::array<engine::Watchpoint, slots> all{};
    for (size_t slot = 0; slot < slots; ++slot) {
        if (!is_enabled(slot) || kind_of(slot) == Execute) continue;
        all[slot] = {
            .address = values_[slot], .size = size_of(slot), .on_read = kind_of(slot) == Access, .on_write = true};
    }
    return all;
}

}  // namespace transom::os
