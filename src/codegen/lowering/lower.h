// Rewrites the operations that a back end has no code for as simpler ones that it has.
//
// An expansion is ordinary IR, which is lowered in its turn: a 256-bit product may become two of 128 bits, and each of
// those eight integer ones. So a new operation needs a meaning and an expansion, and runs on every host. What neither
// the back end nor this pass has code for is left to evaluate(); tests/host/HOST/evaluated.txt lists that.
#pragma once

#include "ir/vector.h"

namespace transom::codegen {

// What a back end has code for.
class Repertoire {
public:
    // Is asked only about optional operations: see is_optional().
    virtual bool has_code_for(const ir::Function& function, const ir::Inst& inst) const = 0;
    // Whether a vector lives in one register, where most operations on it take one instruction.
    virtual bool has_vector_registers() const = 0;
    // Whether a V256 does.
    virtual bool has_wide_registers() const { return false; }

protected:
    ~Repertoire() = default;
};

// Whether a back end may leave the operation to this pass.
inline bool is_optional(const ir::Inst& inst) { return inst.type == ir::Type::V256 || has(inst.op, ir::Optional); }

// With `plain_accesses`, masked accesses and their kin become loads and stores even if the back end has them.
void lower(ir::Function& function, const Repertoire& host, bool plain_accesses = false);

}  // namespace transom::codegen
