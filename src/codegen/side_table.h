// A side table lets the engine rebuild the guest's exact state wherever generated code may stop, so the code itself
// stores nothing. Each record lists the slots that are not where the convention has them, each with an expression:
// a register, a cell, a literal, or an operation on further expressions.
#pragma once

#include "codegen/location.h"

namespace transom::codegen {

class SideTableWriter {
public:
    explicit SideTableWriter(std::vector<u8>& bytes) : bytes_(bytes) { bytes_.clear(); }

    // Records come in the order of their offsets. One that is `behind` stands for the code that ends at its offset.
    void begin(u32 host_offset, i32 origin, ir::StopReason reason, bool is_behind = false);
    // Each of these two is followed by an expression.
    void add_slot(ir::Slot slot) { bytes_.push_back(slot); }
    void add_detail();
    void add_location(Location location);
    // Followed by an expression for each operand that the instruction has.
    void add_operation(const ir::Function& function, const ir::Inst& inst);
    void end();

private:
    void add_number(i64 number);

    std::vector<u8>& bytes_;
    u32 previous_offset_ = 0;
};

// Makes the guest's state exact from the registers captured at `host_offset` in the code of the function at `pc`.
ir::Stop restore_state(std::span<const u8> side_table, u32 host_offset, u64 pc, const ir::StateLayout& layout,
                       const Assignment& convention, ControlBlock& control);

}  // namespace transom::codegen
