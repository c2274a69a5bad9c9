// Which slots live in which host registers where control flow meets. Between regions that is always the same
// assignment, the convention; a hot loop may have one of its own.
#pragma once

#include "ir/state_layout.h"

namespace transom::codegen {

// 0 to 31 are general registers, 32 to 63 vector registers.
using Register = u8;
using RegisterSet = BitSet<u64>;
constexpr Register first_vector_register = 32;
constexpr Register no_register = 0xff;
constexpr ir::Slot no_slot = 0xff;

struct RegisterClass {
    RegisterSet pinnable;
    RegisterSet temporary;
    RegisterSet extra;  // Out of some instructions' reach, so only loops give them to slots.
    RegisterSet all() const { return pinnable | temporary | extra; }
};

// A host's registers, apart from those that it keeps for itself.
struct RegisterFile {
    RegisterClass general;
    RegisterClass vector;
    Register jump_target;  // A temporary one, which carries the guest address to an indirect entry.

    const RegisterClass& of(bool is_float) const { return is_float ? vector : general; }
};

class Assignment {
public:
    Assignment() {
        registers_.fill(no_register);
        slots_.fill(no_slot);
    }

    Register register_of(ir::Slot slot) const { return registers_[slot]; }
    ir::Slot slot_in(Register reg) const { return slots_[reg]; }
    ir::SlotSet residents() const { return residents_; }
    RegisterSet occupied() const { return occupied_; }
    // The residents whose homes hold the same value, so that giving up their registers takes no store.
    ir::SlotSet mirrored() const { return mirrored_; }
    ir::SlotSet differences(const Assignment& other) const;

    // Puts out the slot that was there.
    void assign(ir::Slot slot, Register reg);
    void release(ir::Slot slot);
    void mirror(ir::Slot resident) { mirrored_.add(resident); }

private:
    std::array<Register, ir::max_slots> registers_;
    std::array<ir::Slot, RegisterSet::capacity> slots_;
    ir::SlotSet residents_;
    ir::SlotSet mirrored_;
    RegisterSet occupied_;
};

Assignment make_convention(const ir::StateLayout& layout, const RegisterFile& registers);

}  // namespace transom::codegen
