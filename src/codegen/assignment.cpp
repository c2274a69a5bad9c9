#include "codegen/assignment.h"

#include <utility>

namespace transom::codegen {

ir::SlotSet Assignment::differences(const Assignment& other) const {
    ir::SlotSet result;
    if (this == &other) return result;
    for (const ir::Slot slot : residents_ | other.residents_) {
        if (registers_[slot] != other.registers_[slot]) result.add(slot);
    }
    return result | (other.mirrored_ - mirrored_);
}

void Assignment::assign(ir::Slot slot, Register reg) {
    if (slots_[reg] != no_slot) release(slots_[reg]);
    registers_[slot] = reg;
    slots_[reg] = slot;
    residents_.add(slot);
    occupied_.add(reg);
}

void Assignment::release(ir::Slot slot) {
    const Register reg = std::exchange(registers_[slot], no_register);
    slots_[reg] = no_slot;
    residents_.remove(slot);
    mirrored_.remove(slot);
    occupied_.remove(reg);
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

}  // namespace transom::codegen
