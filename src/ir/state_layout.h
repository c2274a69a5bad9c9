// A guest's state is a plain structure. The fields that deserve host registers are declared as slots; IR reaches the
// others as trusted memory.
#pragma once

#include <bit>
#include <span>

#include "ir/operation.h"
#include "support/bit_set.h"

namespace transom::ir {

using Slot = u8;
using SlotSet = BitSet<u128>;
// What is cleared or copied for each block is sized by a layout's own count, never by this limit.
constexpr unsigned max_slots = SlotSet::capacity;

struct SlotInfo {
    char name[8];
    u16 offset;
    Type type;  // I64, F64 or V128.
    // For the low half of a 256-bit register, the slot with the upper one. Then this slot's home needs room for 32
    // bytes, of which the compiler keeps the last 16 for itself: see passes/whole_slots.h.
    Slot upper = 0;

    constexpr bool has_upper() const { return upper != 0; }
    // As what a value is kept in the home.
    constexpr Type type_for(Type value) const { return value == Type::V256 && has_upper() ? value : type; }
};

class Builder;
enum Value : u32;

// The last steps that a guest puts its float results through on their way to a slot. The next operation seldom needs
// them, so a hot region may hand a value from block to block without. An operation is nop if there is no such step.
struct SlotForms {
    struct Step {
        Op op = Op::nop;
        std::optional<Lane> lane{};  // For a vector operation.

        u16 options() const { return lane ? std::bit_cast<u16>(FloatOptions{.lane = *lane}) : 0; }
    };

    Step finish;  // Comes first, at the type of the result.
    Step box;     // A value of the narrow type then goes into a box as wide as its slot.
    Op unbox = Op::nop;
    Type narrow = Type::F32;
    // Builds the test that a slot's value is not what `box` gives. Needed if the guest uses Builder::get_unboxed.
    Value (*is_no_box)(Builder& builder, Value value) = nullptr;
};

struct StateLayout {
    std::span<const SlotInfo> slots;
    // Few functions use the slots from here on, and the others do not pay for them. None of them is ranked.
    unsigned usual_slot_count = max_slots;
    // Hottest first, integers and floats mixed. Only these are ever pinned to host registers across regions.
    std::span<const Slot> ranking;
    // Slots that most instructions overwrite and few read, such as condition flags. The first is a tag,
    // which says what the others mean.
    SlotSet ephemeral;
    SlotForms forms;
    u16 pc_offset;
    u16 size;
    u8 ignored_pc_bits = 0;           // Cleared in the target of every jump, so a front end need not.
    bool branches_to_select = false;  // Its compilers have no conditional move, so short branches stand for one.
    FloatRules floats{};
};

}  // namespace transom::ir
