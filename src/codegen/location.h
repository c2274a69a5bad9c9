#pragma once

#include "codegen/assignment.h"
#include "codegen/control_block.h"

namespace transom::codegen {

// A place in memory for one value: the first max_slots cells are the slots' homes in the state, the rest are spills.
using Cell = u16;
constexpr unsigned cell_count = ir::max_slots + spill_count;
constexpr Cell no_cell = 0xffff;

// From the start of the guest's state.
inline i32 offset_of(Cell cell, const ir::StateLayout& layout) {
    if (cell < ir::max_slots) return layout.slots[cell].offset;
    // The first spills are the nearest, and none straddles cache lines.
    constexpr i32 size = sizeof(ir::Wide);
    constexpr i32 end = (CONTROL_OFFSET(spills) + i32{sizeof ControlBlock::spills}) & -size;
    return end - size * static_cast<i32>(cell - ir::max_slots + 1);
}

struct Location {
    enum class Kind : u8 { Nowhere, InRegister, InCell, Literal };
    Kind kind = Kind::Nowhere;
    u32 index = 0;  // A Register, a Cell, or the Value of an operation that needs no operands.

    static Location in_register(Register reg) { return {Kind::InRegister, reg}; }
    static Location in_cell(Cell cell) { return {Kind::InCell, cell}; }
    bool is_register() const { return kind == Kind::InRegister; }
    bool is_cell() const { return kind == Kind::InCell; }
    bool is_literal() const { return kind == Kind::Literal; }
    bool operator==(const Location&) const = default;
};

}  // namespace transom::codegen
