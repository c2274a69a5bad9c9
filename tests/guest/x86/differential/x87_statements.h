// x87 code as a compiler writes it. Random instructions on random registers mostly fault on the stack or give a NaN,
// and so would seldom get far along the quick paths.
#pragma once

#include "case_builder.h"

namespace transom::differential {

// Works out an expression and stores, compares or accumulates it. Mostly leaves the stack as deep as it was.
void write_x87_statement(Random& random, CaseBuilder& builder);
// Gives the stack a few ordinary numbers, and memory too, under the control words that programs use.
void make_x87_ordinary(Snapshot& snapshot, Random& random);

}  // namespace transom::differential
