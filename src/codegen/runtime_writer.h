// The routines that all translated code shares: entering, leaving, and calling C++. This class decides which there are
// and how they run into each other, and a host supplies the instructions of each step.
#pragma once

#include "codegen/assignment.h"
#include "ir/stop.h"

namespace transom::codegen {

// The registers that a helper's stub keeps.
enum class Kept : u8 { Pinned, AllButExtras, All };

// Offsets from the start of the routines.
struct Routines {
    u32 enter;  // void enter(void* state, const u8* code, u64 pc)
    // These take the stop's detail in RegisterFile::jump_target, and the slots where the convention has them.
    u32 stop, unlinked_exit, lookup_miss;
    u32 return_from_nothing;
    // These keep all registers for a side table. The second expects its key in ControlBlock::captured.
    u32 stop_from_stub, capture;
    std::array<u32, 3> call_helper;  // By Kept.
    u32 call_helper_wide;            // On a host that has V256, keeps all of every register.
};

class RuntimeWriter {
public:
    Routines write();

protected:
    RuntimeWriter(const ir::StateLayout& layout, const Assignment& convention, RegisterSet extras = {})
        : layout_(layout), convention_(convention), extras_(extras) {}
    ~RuntimeWriter() = default;

    virtual u32 offset() const = 0;
    virtual void transfer_slot(bool stores, Register reg, const ir::SlotInfo& slot) = 0;
    // Saves the caller's registers, switches to the return stack, calls transfer_pinned and jumps to the code.
    virtual void write_enter() = 0;
    // Notes the reason and the detail, and returns from `enter`.
    virtual void write_leave() = 0;
    virtual void jump_with_reason(ir::StopReason reason, u32 routine) = 0;
    // The frame at the bottom of the return stack has matched by chance. Puts it back, and makes its address the
    // detail.
    virtual void restore_bottom_frame() = 0;
    // Stores what Selector::write_stop_stub has passed in ControlBlock::captured.
    virtual void note_stub_key() = 0;
    virtual void capture_registers() = 0;
    virtual void write_call_helper(RegisterSet kept) = 0;
    virtual void write_call_helper_wide() {}

    void transfer_pinned(bool stores);

    const ir::StateLayout& layout_;

private:
    u32 add_helper_stub(RegisterSet kept);

    const Assignment& convention_;
    RegisterSet extras_;
};

}  // namespace transom::codegen
