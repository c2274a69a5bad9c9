#include "codegen/compiler.h"

#include "codegen/frame.h"
#include "support/bits.h"

namespace transom::codegen {

using ir::BlockId;
using ir::no_block;
using ir::Op;

void Compiler::compile(const ir::Function& function, const ir::Liveness& liveness, Code& code) {
    function_ = &function;
    liveness_ = &liveness;
    code_ = &code;
    code.entries.clear();
    code.exits.clear();
    block_offsets_.clear();
    forward_jumps_.clear();
    side_exits_.clear();
    SideTableWriter side_table(code.side_table);
    allocator_.start_function(function, liveness, side_table);
    assignments_.choose(function, liveness, convention(), allocator_.file());

    code.entries.push_back({0, 0, function.blocks[0].context});
    compile_function();
    code.is_out_of_spills = allocator_.is_out_of_spills();
}

bool Compiler::is_hopeless() const { return emitter_.offset() > largest_procedure || allocator_.is_out_of_spills(); }

void Compiler::compile_function() {
    arrive({.pc = function_->pc, .block = 0}, 0);
    for (BlockId id = 0; id < function_->blocks.size(); ++id) {
        if (is_hopeless()) return;
        compile_block(id);
    }
    for (const ForwardJump& jump : forward_jumps_) emitter_.bind(jump.site, block_offsets_[jump.block]);
    for (const SideExit& exit : side_exits_) {
        if (is_hopeless()) return;
        emitter_.start_block(false);
        emitter_.bind(exit.site, emitter_.offset());
        allocator_.resume(exit.bookmark);
        if (exit.indirect_target) {
            emitter_.jump_indirect(allocator_.leave(convention(), ir::SlotSet::all(), exit.indirect_target), false);
        } else {
            take_edge(*exit.edge, no_block);
        }
    }
    compile_entries();
}

void Compiler::compile_entries() {
    for (BlockId id = 1; id < function_->blocks.size(); ++id) {
        const ir::Block& block = function_->blocks[id];
        if (!block.is_entry) continue;
        const bool is_conventional = &assignments_.of(id) == &convention();
        code_->entries.push_back({is_conventional ? block_offsets_[id] : emitter_.offset(),
                                  static_cast<i32>(block.pc - function_->pc), block.context});
        if (is_conventional) continue;
        emitter_.start_block(false);
        arrive({.pc = block.pc, .block = id}, no_block);
    }
}

void Compiler::compile_block(BlockId id) {
    const ir::Block& block = function_->blocks[id];
    emitter_.start_block(assignments_.spins(id));
    block_offsets_.push_back(emitter_.offset());
    allocator_.start_block(id, assignments_.of(id));
    const u32 ending = block.end - 1;
    for (u32 position = block.begin; (position = allocator_.visit_until_branch(position, ending)) < ending;
         ++position) {
        if (compile_closing_branch(position, id)) return;
        compile_branch(position);
    }
    compile_ending(ending, id + 1);
}

// A branch right before a jump is turned round if that saves the likelier way a jump.
bool Compiler::compile_closing_branch(u32 position, BlockId id) {
    const BlockId next = id + 1;
    u32 after = position + 1;
    while (does_nothing(after)) ++after;
    const ir::Inst& branch = (*function_)[position];
    const ir::Inst& jump = (*function_)[after];
    if (jump.op != Op::jump || branch.args[2]) return false;
    const ir::Edge& taken = function_->edge_of(branch);
    const ir::Edge& other = function_->edge_of(jump);
    const bool is_better_turned = taken.block == next || taken.probability < 0.5F || !needs_no_code(taken);
    if (other.block == next || !is_better_turned || !needs_no_code(other)) return false;

    allocator_.begin(position);
    emitter_.test(branch);
    allocator_.finish();
    if (needs_no_code(other)) {
        connect(emitter_.jump_if(false, destination_of(other)), other);
    } else {
        side_exits_.push_back({emitter_.jump_if(false, {}), &other, allocator_.bookmark()});
    }
    take_edge(taken, next);
    return true;
}

bool Compiler::does_nothing(u32 position) const {
    const ir::Inst& inst = (*function_)[position];
    if (inst.op == Op::set) return allocator_.state().slots[inst.slot()] == inst.args[0];
    return is_in(inst.op, ir::Family::Nothing, ir::Family::Literal);
}

void Compiler::compile_branch(u32 position) {
    const ir::Inst& branch = (*function_)[position];
    const ir::Edge& edge = function_->edge_of(branch);
    allocator_.begin(position);
    emitter_.test(branch);
    allocator_.finish();
    if (needs_no_code(edge) && !branch.args[2]) {
        connect(emitter_.jump_if(true, destination_of(edge)), edge);
    } else {
        side_exits_.push_back({emitter_.jump_if(true, {}), &edge, allocator_.bookmark(), branch.args[2]});
    }
}

void Compiler::compile_ending(u32 position, BlockId next) {
    const ir::Inst& inst = (*function_)[position];
    if (is_in(inst.op, ir::Family::Procedure)) return allocator_.visit(position);
    allocator_.begin(position);
    if (inst.op == Op::jump) return take_edge(function_->edge_of(inst), next);
    if (inst.op == Op::call) return compile_call(inst, next);

    const Register carrier = allocator_.leave(convention(), ir::SlotSet::all(), inst.args[0]);
    if (inst.op == Op::return_to) {
        emitter_.return_to(carrier);
    } else if (inst.op == Op::jump_indirect) {
        emitter_.jump_indirect(carrier, false);
    } else {
        emitter_.stop(function_->origin_of(inst), static_cast<ir::StopReason>(inst.immediate),
                      inst.args[0] ? Location::in_register(carrier) : Location{});
    }
}

void Compiler::compile_call(const ir::Inst& call, BlockId next) {
    const ir::Inst& target = (*function_)[call.args[0]];
    const auto distance = static_cast<i64>(target.immediate - function_->pc);
    const bool is_direct = function_->is_code_address(call.args[0]) && fits_signed(distance, 32);
    emitter_.push_return(allocator_.location(call.args[1]));
    const Register carrier =
        allocator_.leave(convention(), ir::SlotSet::all(), is_direct ? ir::no_value : call.args[0]);
    if (is_direct) {
        code_->exits.push_back({emitter_.call(), static_cast<i32>(distance)});
    } else {
        emitter_.jump_indirect(carrier, true);
    }
    arrive(function_->edge_of(call), next);
}

// Takes an edge from outside the function, where the slots follow the convention.
void Compiler::arrive(const ir::Edge& edge, BlockId next) {
    if (&assignment_after(edge) == &convention() && !edge.polls) return follow(edge, next);
    allocator_.start_between_blocks(convention());
    take_edge(edge, next);
}

const Assignment& Compiler::assignment_after(const ir::Edge& edge) const {
    return edge.block == no_block ? convention() : assignments_.of(edge.block);
}

bool Compiler::needs_no_code(const ir::Edge& edge) const {
    return !edge.polls && allocator_.conforms(assignment_after(edge), liveness_->observed_by(edge));
}

void Compiler::take_edge(const ir::Edge& edge, BlockId next) {
    allocator_.leave(assignment_after(edge), liveness_->observed_by(edge));
    if (edge.polls) {
        allocator_.start_between_blocks(assignment_after(edge));
        allocator_.poll_at(edge.pc);
    }
    follow(edge, next);
}

void Compiler::follow(const ir::Edge& edge, BlockId next) {
    if (edge.block == no_block || edge.block != next) connect(emitter_.jump(destination_of(edge)), edge);
}

Destination Compiler::destination_of(const ir::Edge& edge) const {
    if (edge.block < block_offsets_.size()) return {.offset = block_offsets_[edge.block]};
    return {.is_exit = edge.block == no_block};
}

void Compiler::connect(Site site, const ir::Edge& edge) {
    if (edge.block == no_block) {
        code_->exits.push_back({site, static_cast<i32>(edge.pc - function_->pc), edge.context});
    } else if (edge.block >= block_offsets_.size()) {
        forward_jumps_.push_back({site, edge.block});
    }
}

}  // namespace transom::codegen
