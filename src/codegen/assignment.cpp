#include "codegen/assignment.h"

namespace transom::codegen {

ir::SlotSet Assignment::differences(const Assignment& other) const {
    ir::SlotSet result;
    if (this == &other) return result;
    for (const ir::Slot slot : residents_ | other.residents_) {
        if (registers_[slot] != other.registers_[slot]) result.add(slot);
    }
    return result;
}

void Assignment::assign(ir::Slot slot, Register reg) {
    if (const ir::Slot previous = slots_[reg]; previous != no_slot) {
        registers_[previous] = no_register;
        residents_.remove(previous);
    }
    registers_[slot] = reg;
    slots_[reg] = slot;
    residents_.add(slot);
}

Assignment make_convention(const ir::StateLayout& layout, const RegisterFile& registers) {
    Assignment convention;
    RegisterSet left = registers.general.pinnable | registers.vector.pinnable;
    for (const ir::Slot slot : layout.ranking) {
        const RegisterSet fitting = left & registers.of(!is_integer(layout.slots[slot].type)).pinnable;
        if (fitting.empty()) continue;
        convention.assign(slot, *fitting);
        left.remove(*fitting);
    }
    return convention;
}

void BlockAssignments::choose(const ir::Function& function, const Assignment& convention) {
    convention_ = &convention;
    loops_.clear();
    choices_.assign(function.blocks.size(), 0);
}

}  // namespace transom::codegen
