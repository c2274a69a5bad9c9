// Gives each loop the registers that it uses most. A loop starts from the assignment around it, and exchanges a slot
// only where that saves more than the moves cost at its entries, exits and calls.
#pragma once

#include "codegen/assignment.h"
#include "ir/passes/liveness.h"

namespace transom::codegen {

class LoopAssignments {
public:
    void choose(const ir::Function& function, const ir::Liveness& liveness, const Assignment& convention,
                const RegisterFile& file);
    // On entry to the block.
    const Assignment& of(ir::BlockId block) const { return of_loop(function_->blocks[block].loop); }
    // Whether the block heads a loop that usually goes round many times.
    bool spins(ir::BlockId block) const;

private:
    // Each is weighted by frequency, and includes the inner loops.
    struct Loop {
        std::array<float, ir::max_slots> demand{};  // The memory accesses that a register would save the slot.
        float work = 0;                             // Instructions.
        float departures = 0;                       // By an exit or a call.
        float rounds = 0;
        ir::SlotSet written;
        Assignment own;
        const Assignment* chosen = nullptr;
    };

    const Assignment& of_loop(ir::LoopId loop) const {
        return loop == ir::no_loop ? *convention_ : *loops_[loop].chosen;
    }
    void measure(const ir::Block& block, const ir::Liveness& liveness);
    void depart(ir::LoopId from, ir::BlockId to, float frequency);
    bool improve(Loop& loop, bool is_float) const;

    const ir::Function* function_ = nullptr;
    const Assignment* convention_ = nullptr;
    const RegisterFile* file_ = nullptr;
    std::vector<Loop> loops_;
};

}  // namespace transom::codegen
