// Allocates registers in one forward walk over a block, while the host emits its code.
//
// The allocator knows which value each slot holds, and where each value is: in registers, in a slot's home or in a
// spill cell. A slot is written back only if an exit needs it there or its register is wanted, so a slot's home
// doubles as its spill cell. From this knowledge it writes the side table at each possible stop, and the moves on
// each edge.
#pragma once

#include "codegen/emitter.h"
#include "codegen/side_table.h"
#include "ir/passes/liveness.h"

namespace transom::codegen {

class Allocator {
public:
    // Where the walk is.
    struct Progress {
        ir::SlotSet unsettled;  // Every slot that may not be where the block's assignment has it.
        const Assignment* assignment;
        ir::BlockId block;
        u32 position;
        Cell spills_end;  // No cell from here on has been used in this block.
    };
    // Only the layout's own slots and cells, and the spills in use, mean anything.
    struct State : Progress {
        std::array<ir::Value, RegisterSet::capacity> registers;
        std::array<ir::Value, ir::max_slots> slots;  // no_value: whatever is in its home.
        std::array<ir::Value, cell_count> cells;
    };
    // All that is needed to take the walk up again at some point of the function.
    struct Bookmark : Progress {
        u32 first_value;  // Of those that the allocator has put aside for it.
    };

    Allocator(Emitter& emitter, const RegisterFile& file, const Assignment& convention)
        : emitter_(emitter), file_(&file), convention_(&convention) {}

    // For a host's instruction selection. These may emit moves, and the registers that they give stay reserved until
    // the instruction is done.
    Register use(ir::Value value);
    // For an operand that may stay in memory or be an immediate: location() tells, after all other calls.
    void use_anywhere(ir::Value value);
    // May be the register of an operand that is not needed afterwards, and must not be written before a fault.
    Register result();
    // Makes result() a register that neither an operand nor a stop needs. Must come first.
    void keep_result_apart() { is_result_apart_ = true; }
    // In place of result(), for one that is there already. The register must hold nothing that is needed.
    void result_is_in(Register reg) { result_ = reg; }
    Register temporary(bool is_float);
    // Empties a register that the instruction overwrites. Must come first.
    void clobber(Register reg);
    // For a call that keeps only some registers: saves the values that are needed later from the others. Comes after
    // result(); the operands stay where they are until finish().
    void keep_only(RegisterSet kept);
    // Keeps the instruction's operands and result out of these registers. Must come first.
    void avoid(RegisterSet registers) { avoided_ = registers; }

    Location location(ir::Value value) const;
    // Whether this instruction is the last to need the value.
    bool dies_here(ir::Value value) const { return !is_leaving_ && places_[value].end <= state_.position; }
    ir::Value current() const { return current_; }
    // Describes the guest's state at the next host instruction, for when the operation stops there.
    // With `is_behind` it is for all the code that the operation has written, which must have changed only a result
    // that was kept apart.
    void record_stop(ir::StopReason reason, ir::Value detail = ir::no_value, bool is_behind = false);

    // For the compiler.
    const RegisterFile& file() const { return *file_; }
    const Assignment& convention() const { return *convention_; }
    void start_procedure(const RegisterFile& file, const Assignment& convention) {
        is_procedure_ = true;
        file_ = &file;
        convention_ = &convention;
    }
    void start_function(const ir::Function& function, const ir::Liveness& liveness, SideTableWriter& side_table);
    void start_block(ir::BlockId block, const Assignment& assignment);
    // Pretends that all slots are live, and where the assignment has them.
    void start_between_blocks(const Assignment& assignment);
    void visit(u32 position);
    // Gives the position of the branch, or else `end`.
    u32 visit_until_branch(u32 position, u32 end);
    // Brackets an instruction that the compiler emits itself.
    void begin(u32 position) {
        state_.position = position;
        current_ = static_cast<ir::Value>(position);
    }
    void finish();
    void poll_at(u64 pc);
    // The code is then wrong, and the walk can only finish its block or edge.
    bool is_out_of_spills() const { return is_out_of_spills_; }

    // In allocator_edges.cpp.
    bool conforms(const Assignment& target, ir::SlotSet observed) const;
    const State& state() const { return state_; }
    std::span<const ir::Value> slot_values() const { return std::span(state_.slots).first(slot_count()); }
    Bookmark bookmark();
    void resume(const Bookmark& bookmark);
    // Moves the slots to where `target` has them, and gives the register in which `carried` then is.
    Register leave(const Assignment& target, ir::SlotSet observed, ir::Value carried = ir::no_value);
    // Carries out the passes before this instruction, which then changes the `lost` registers.
    void pass_arguments(RegisterSet lost);

private:
    struct Place {
        RegisterSet registers;
        u32 end = 0;
        u32 last_operand_use = 0;
        u32 next_use = ir::never;
        Cell cell = no_cell;
        ir::Type type = ir::Type::I64;
        bool is_literal = false;
    };
    struct Move {
        Location to;
        Location from;
        ir::Type type;
    };

    // Stands for what a slot held on entry, until a get names it.
    ir::Value entry_value(ir::Slot slot) const { return static_cast<ir::Value>(function_->insts.size() + slot); }
    size_t slot_count() const { return function_->slot_count(); }
    // The parts of the state's arrays that mean something.
    std::array<std::span<ir::Value>, 4> values_in_use();
    // Of entry_value().
    ir::Type entry_type(ir::Slot slot) const;
    // Whether the slot's home has room for all of the value.
    bool fits_home(ir::Value value, ir::Slot slot) const {
        return size_of(function_->layout->slots[slot].type_for(places_[value].type)) >= size_of(places_[value].type);
    }
    template <typename UsageOf>
    void start_from(const Assignment& assignment, ir::BlockId block, UsageOf usage_of);
    void reset_places(ir::BlockId block);
    void visit(u32 position, const ir::Inst& inst);
    void visit_get(ir::Value value, ir::Slot slot);
    void visit_set(ir::Value value, ir::Slot slot, bool persists);
    void select(ir::Value value);
    void forget_slots();
    void save_from(RegisterSet lost, u32 position);

    bool is_needed(ir::Value value, u32 from) const { return places_[value].end >= from; }
    RegisterSet temporaries(bool is_float) const { return file_->of(is_float).all() - state_.assignment->occupied(); }
    bool is_owed(Register reg) const;
    bool is_at_home(ir::Slot slot) const { return !state_.slots[slot] || state_.cells[slot] == state_.slots[slot]; }
    bool is_settled(ir::Slot slot, const Assignment& assignment) const;
    u32 eviction_score(Register reg, u32 from) const;
    Register free_register(RegisterSet candidates, u32 from) const;
    Register take_register(bool is_float, u32 from);
    Register destination_register(ir::Value value) const;
    Register result_apart();
    void vacate(Register reg, u32 from);
    void evict(Register reg, u32 from);
    void save(ir::Value value);
    void bind(Register reg, ir::Value value);
    void emit_move(const Move& move);
    void load(Register reg, ir::Value value);
    void store(Cell cell, ir::Value value);
    void rescue(Cell cell);
    Cell free_spill();

    void compute(ir::Value value);
    void describe(ir::Value value);
    void perform(std::vector<Move>& moves);

    Emitter& emitter_;
    const RegisterFile* file_;
    const Assignment* convention_;
    const ir::Function* function_ = nullptr;
    const ir::Liveness* liveness_ = nullptr;
    SideTableWriter* side_table_ = nullptr;

    State state_{};
    std::vector<Place> places_;
    std::vector<ir::Value> bookmarked_values_;
    std::vector<Move> moves_;
    ir::Value current_ = ir::no_value;
    i32 origin_ = 0;
    Register result_ = no_register;
    RegisterSet reserved_;
    RegisterSet avoided_;
    RegisterSet lost_;
    bool is_procedure_ = false;  // Nothing then asks for the slots at a stop.
    bool is_result_apart_ = false;
    bool is_out_of_spills_ = false;
    bool is_leaving_ = false;  // Deferred values are being computed out of turn, so nothing dies.
};

}  // namespace transom::codegen
