// A guest's state is a plain structure. The fields that deserve host registers are declared as slots; IR reaches the
// others as trusted memory.
#pragma once

#include <bit>
#include <span>

#include "ir/operation.h"

namespace transom::ir {

using Slot = u8;
constexpr unsigned max_slots = 64;

struct SlotInfo {
    char name[8];
    u16 offset;
    Type type;  // I64, F64 or V128.
};

class SlotSet {
public:
    constexpr SlotSet() = default;
    constexpr explicit SlotSet(u64 bits) : bits_(bits) {}
    static constexpr SlotSet all() { return SlotSet(~u64{0}); }

    constexpr bool contains(Slot slot) const { return (bits_ >> slot & 1) != 0; }
    constexpr bool empty() const { return bits_ == 0; }
    constexpr unsigned size() const { return std::popcount(bits_); }
    constexpr void add(Slot slot) { bits_ |= u64{1} << slot; }
    constexpr void remove(Slot slot) { bits_ &= ~(u64{1} << slot); }
    constexpr SlotSet operator|(SlotSet other) const { return SlotSet(bits_ | other.bits_); }
    constexpr SlotSet operator&(SlotSet other) const { return SlotSet(bits_ & other.bits_); }
    constexpr SlotSet operator-(SlotSet other) const { return SlotSet(bits_ & ~other.bits_); }
    constexpr bool operator==(const SlotSet&) const = default;

    // A set is its own iterator, so a loop works on a copy.
    constexpr SlotSet begin() const { return *this; }
    static constexpr SlotSet end() { return {}; }
    constexpr Slot operator*() const { return std::countr_zero(bits_); }
    constexpr void operator++() { bits_ &= bits_ - 1; }

private:
    u64 bits_ = 0;
};

struct StateLayout {
    std::span<const SlotInfo> slots;
    // Hottest first, integers and floats mixed. Only these are ever pinned to host registers across regions.
    std::span<const Slot> ranking;
    // Slots that most instructions overwrite and few read, such as condition flags. The first says what the
    // others mean.
    SlotSet ephemeral;
    u16 pc_offset;
    u16 size;
    u8 ignored_pc_bits = 0;           // Cleared in the target of every jump, so a front end need not.
    bool branches_to_select = false;  // Its compilers have no conditional move, so short branches stand for one.
};

}  // namespace transom::ir
