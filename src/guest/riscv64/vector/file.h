// Reads and writes the vector registers in IR. Places are bytes of the file that state.h describes.
#pragma once

#include "guest/riscv64/vector/lanes.h"
#include "guest/riscv64/vector/operands.h"

namespace transom::guest::riscv64 {

class VectorFile {
public:
    using Value = ir::Value;

    explicit VectorFile(ir::Builder& builder) : ir_(builder) {}

    Value chunk(unsigned start);
    // At most 32 bytes, which begin at a multiple of the next power of two. Anything may lie above them.
    Value read(unsigned start, unsigned size);
    void write(unsigned start, unsigned size, Value value);

    // The word of a mask that begins with that element, of which only so many bits are wanted.
    Value read_bits(const Group& mask, unsigned element, unsigned count);
    // Likewise. Only the bits in `changed` are written, if it is given.
    void write_bits(const Group& mask, unsigned element, unsigned count, Value bits, Value changed = ir::no_value);

    // All ones in the lanes whose numbers, counted from `first`, are below the limit.
    Value lanes_below(const Lanes& lanes, unsigned first, ir::Operand limit);

private:
    void set_chunk(unsigned start, Value value);

    ir::Builder& ir_;
};

}  // namespace transom::guest::riscv64
