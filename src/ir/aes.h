#pragma once

#include "ir/vector.h"

namespace transom::ir {

// One step of FIPS 197 on a state whose bytes are in memory order.
u128 aes_step(AesStep step, u128 state, u128 key);

// A step without its key, as tables. Byte n of the state that the step has shifted adds table[n % 4][byte] to its
// column.
using AesTable = std::array<std::array<u32, 256>, 4>;
const AesTable& aes_table(AesStep step);
// Where that byte was before.
unsigned aes_source_byte(AesStep step, unsigned n);

}  // namespace transom::ir
