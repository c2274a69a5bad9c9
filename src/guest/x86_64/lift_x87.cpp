#include "guest/x86_64/lifter.h"
#include "guest/x86_64/x87_words.h"

namespace transom::guest::x86_64 {

void raise_pending_x87_error(Lifter& lifter) {
    const ir::Value word = lifter.ir.load_state(ir::Type::I64, 2, offsetof(State, x87.status));
    lifter.raise_if(lifter.ir.bit_and(word, x87::status::pending), Vector::X87Error);
}

bool lift_x87(Lifter&) { return false; }

}  // namespace transom::guest::x86_64
