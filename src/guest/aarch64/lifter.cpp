#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

Flow Lifter::lift() {
    using enum FloatOperation;
    using enum ir::Condition;
    using enum Rounding;
    using ir::AesStep, ir::AtomicKind, ir::ShaStep, ir::fma_negate::addend, ir::fma_negate::product;

    ir_.function().may_flush = !has_usual_formats(float_mode());
    ir_.function().traps_in_doubt = float_mode() == FloatMode::Trapping && ir_.host().float_traps;
    constexpr int first_row = __COUNTER__ + 1;
    switch (instruction_.row) {
#define INSTRUCTION(syntax, encoding, condition, ...) \
    case __COUNTER__ - first_row: __VA_ARGS__; break;
#include "guest/aarch64/table/instructions.inc"
#undef INSTRUCTION
        default: refuse();
    }
    return flow_;
}

}  // namespace transom::guest::aarch64
