#include "guest/riscv64/lifter.h"

namespace transom::guest::riscv64 {

void Lifter::vv(Shape shape, Operation operation, Numbers numbers) {
    vector_lifter().lift(VectorInstruction{shape, operation, numbers, Source::Vector});
}
void Lifter::vx(Shape shape, Operation operation, Numbers numbers) {
    vector_lifter().lift(VectorInstruction{shape, operation, numbers, Source::Integer});
}
void Lifter::vi(Shape shape, Operation operation, Numbers numbers) {
    vector_lifter().lift(VectorInstruction{shape, operation, numbers, Source::Immediate});
}
void Lifter::vf(Shape shape, Operation operation, Numbers numbers) {
    vector_lifter().lift(VectorInstruction{shape, operation, numbers, Source::FloatRegister});
}
void Lifter::v(Shape shape, Operation operation, Numbers numbers) {
    vector_lifter().lift(VectorInstruction{shape, operation, numbers});
}
void Lifter::vector_load(Shape shape, u8 size) {
    vector_lifter().lift(
        VectorInstruction{.shape = shape, .operation = Operation::Load, .source = Source::Integer, .size = size});
}
void Lifter::vector_store(Shape shape, u8 size) {
    vector_lifter().lift(
        VectorInstruction{.shape = shape, .operation = Operation::Store, .source = Source::Integer, .size = size});
}

Flow Lifter::lift() {
    using enum ir::Condition;
    using enum ir::IntegerKind;
    using enum ir::Type;
    using enum Numbers;
    using enum Operation;
    using enum Shape;
    using ir::AesStep, ir::AtomicKind, ir::FloatCondition, ir::fma_negate::addend, ir::fma_negate::product;

    switch (needs_reserved_rounding() ? Opcode::illegal : instruction_.opcode) {
#define INSTRUCTION(name, encoding, operands, lifting) \
    case Opcode::name: lifting; break;
#define COMPRESSED(...)
#include "guest/riscv64/table/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
        default: stop_at(StopReason::IllegalInstruction);
    }
    return flow_;
}

}  // namespace transom::guest::riscv64
