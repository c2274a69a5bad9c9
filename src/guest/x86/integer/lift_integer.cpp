#include "guest/x86/integer/integer_lifter.h"

namespace transom::guest::x86 {

bool IntegerLifter::lift() {
    switch (core.instruction.mnemonic) {
#define INSTRUCTION(mnemonic, ...) \
    case ZYDIS_MNEMONIC_##mnemonic: __VA_ARGS__; return true;
#include "guest/x86/integer/integer_instructions.inc"
#undef INSTRUCTION
        default: return false;
    }
}

bool lift_integer(Lifter& lifter) {
    // movsd and cmpsd name SSE instructions too.
    const bool is_vector = lifter.operand(0).kind == Operand::Kind::Xmm || lifter.operand(1).kind == Operand::Kind::Xmm;
    return !is_vector && IntegerLifter(lifter).lift();
}

}  // namespace transom::guest::x86
