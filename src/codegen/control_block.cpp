#include "codegen/control_block.h"
#include <utility>

namespace transom::codegen {

u64 evaluate_pending(void* state, u64, u64, u64, u64) {
    ControlBlock& control = ControlBlock::of(state);
    const u8 earlier_flags = std::exchange(control.soft_floats.flags, 0);
    control.operands[0] = ir::evaluate(control.evaluated, control.operands, control.soft_floats);
    if (control.evaluated.may_trap()) return ir::has_trapped(control.soft_floats, earlier_flags);
    control.soft_floats.flags |= earlier_flags;
    return 0;
}

void evaluate_for_frame(void* state) {
    ControlBlock::of(state).soft_floats = {};
    evaluate_pending(state, 0, 0, 0, 0);
}

}  // namespace transom::codegen
