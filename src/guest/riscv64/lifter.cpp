#include "guest/riscv64/lifter.h"

namespace transom::guest::riscv64 {

Flow Lifter::lift() {
    using enum ir::Condition;
    using enum ir::IntegerKind;
    using enum ir::Type;
    using ir::AtomicKind, ir::FloatCondition, ir::fma_negate::addend, ir::fma_negate::product;

    switch (needs_reserved_rounding() ? Opcode::illegal : instruction_.opcode) {
#define INSTRUCTION(name, encoding, operands, lifting) \
    case Opcode::name: lifting; break;
#define COMPRESSED(...)
#include "guest/riscv64/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
        default: stop_at(StopReason::IllegalInstruction);
    }
    return flow_;
}

}  // namespace transom::guest::riscv64
