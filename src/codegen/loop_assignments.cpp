#include "codegen/loop_assignments.h"

namespace transom::codegen {

using ir::LoopId;
using ir::no_loop;
using ir::Op;
using ir::Slot;

namespace {

// In memory accesses. An exchange stores one slot and loads another, on the way in and on the way out.
// A slot that the loop only reads need not be stored.
constexpr float exchange_cost = 4;
constexpr float store_cost = 1;
constexpr float get_cost = 0.7F;
constexpr float operand_cost = 0.3F;
constexpr float lasting_set_cost = 1.5F;
constexpr float passing_set_cost = 0.5F;
// A loop that does this much between departures also frees some idle registers, for values that are in no slot.
// A short round has few such values, however often it runs.
constexpr float work_for_spares = 60;
constexpr float round_for_spares = 16;
constexpr unsigned spare_count = 2;
constexpr unsigned enough_temporaries = 6;
constexpr float many_rounds = 10;

float cost_of_set(const ir::Inst& set, bool persists, const ir::Function& function, const ir::Liveness& liveness) {
    const ir::Inst& value = function[set.args[0]];
    const bool restores = value.op == Op::get && value.slot() == set.slot();
    if (restores || value.op == Op::undefined || liveness.values[set.args[0]].deferred) return 0;
    return persists ? lasting_set_cost : is_literal(value.op) ? 0 : passing_set_cost;
}

}  // namespace

void LoopAssignments::choose(const ir::Function& function, const ir::Liveness& liveness, const Assignment& convention,
                             const RegisterFile& file) {
    function_ = &function;
    convention_ = &convention;
    file_ = &file;
    loops_.clear();
    if (function.loops.empty()) return;
    loops_.resize(function.loops.size());
    for (const ir::Block& block : function.blocks) {
        if (block.loop != no_loop) measure(block, liveness);
    }
    for (LoopId id = 0; id < loops_.size(); ++id) {
        const LoopId parent = function.loops[id].parent;
        if (parent == no_loop) continue;
        loops_[parent].work += loops_[id].work;
        loops_[parent].written = loops_[parent].written | loops_[id].written;
        for (Slot slot = 0; slot < function.slot_count(); ++slot) {
            loops_[parent].demand[slot] += loops_[id].demand[slot];
        }
    }
    for (LoopId id = loops_.size(); id-- > 0;) {
        Loop& loop = loops_[id];
        loop.rounds = function.blocks[function.loops[id].header].frequency;
        const Assignment& around = of_loop(function.loops[id].parent);
        loop.own = around;
        const bool has_own_integers = improve(loop, false);
        loop.chosen = improve(loop, true) || has_own_integers ? &loop.own : &around;
        for (const Slot slot : loop.own.residents() - around.residents() - loop.written) {
            if (!function.layout->slots[slot].has_upper()) loop.own.mirror(slot);
        }
    }
}

bool LoopAssignments::spins(ir::BlockId id) const {
    const ir::Block& block = function_->blocks[id];
    return function_->is_loop_header(id) && block.frequency > many_rounds * loops_[block.loop].departures;
}

void LoopAssignments::measure(const ir::Block& block, const ir::Liveness& liveness) {
    const ir::Function& function = *function_;
    Loop& loop = loops_[block.loop];
    float frequency = block.frequency;
    for (u32 i = block.begin; i < block.end; ++i) {
        const ir::Inst& inst = function[i];
        const ir::Usage& usage = liveness.values[i];
        if (inst.op == Op::get) {
            if (usage.first_use != ir::never || usage.persists) loop.demand[inst.slot()] += frequency * get_cost;
        } else if (inst.op == Op::set) {
            loop.written.add(inst.slot());
            loop.demand[inst.slot()] += frequency * cost_of_set(inst, usage.persists, function, liveness);
        } else if (does_work(inst.op) && !usage.deferred) {
            loop.work += frequency;
            for (const ir::Value arg : inst.args) {
                if (function[arg].op == Op::get) loop.demand[function[arg].slot()] += frequency * operand_cost;
            }
        }
        if (inst.reaches_slots()) loop.written = ir::SlotSet::all();
        if (is_branch(inst.op) || inst.op == Op::jump) {
            const ir::Edge& edge = function.edge_of(inst);
            depart(block.loop, edge.block, frequency * edge.probability);
            frequency *= 1 - edge.probability;
        } else if (has(inst.op, ir::EndsBlock) || inst.reaches_slots()) {
            depart(block.loop, ir::no_block, frequency);
        }
    }
}

void LoopAssignments::depart(LoopId from, ir::BlockId to, float frequency) {
    function_->for_each_loop_left(from, to, [&](LoopId id) { loops_[id].departures += frequency; });
}

bool LoopAssignments::improve(Loop& loop, bool is_float) const {
    ir::SlotSet slots;
    for (Slot slot = 0; slot < function_->slot_count(); ++slot) {
        if (is_integer(function_->layout->slots[slot].type) != is_float) slots.add(slot);
    }
    const auto extreme = [&](ir::SlotSet among, float sign) {
        Slot best = no_slot;
        for (const Slot slot : among) {
            if (best == no_slot || sign * loop.demand[slot] > sign * loop.demand[best]) best = slot;
        }
        return best;
    };
    const ir::SlotSet before = loop.own.residents();
    for (;;) {
        const Slot idlest = extreme(slots & loop.own.residents(), -1);
        const Slot busiest = extreme(slots - loop.own.residents(), 1);
        if (idlest == no_slot || busiest == no_slot) break;
        const float cost = exchange_cost - (loop.written.contains(busiest) ? 0 : store_cost);
        if (loop.demand[busiest] - loop.demand[idlest] <= cost * loop.departures) break;
        loop.own.assign(busiest, loop.own.register_of(idlest));
    }

    for (RegisterSet left = file_->of(is_float).extra - loop.own.occupied(); left.size() > spare_count; ++left) {
        const Slot busiest = extreme(slots - loop.own.residents(), 1);
        if (busiest == no_slot || loop.demand[busiest] <= exchange_cost / 2 * loop.departures) break;
        loop.own.assign(busiest, *left);
    }

    const bool is_used = !slots.empty() && loop.demand[extreme(slots, 1)] > 0;
    const unsigned all = (slots & convention_->residents()).size();
    const bool is_cramped = (file_->of(is_float).extra | file_->of(is_float).temporary).size() < enough_temporaries;
    const bool is_long = loop.work > std::max(work_for_spares * loop.departures, round_for_spares * loop.rounds);
    while (is_used && is_cramped && is_long && (slots & loop.own.residents()).size() + spare_count > all) {
        const Slot idlest = extreme(slots & loop.own.residents(), -1);
        if (idlest == no_slot || loop.demand[idlest] > loop.departures) break;
        loop.own.release(idlest);
    }
    return loop.own.residents() != before;
}

}  // namespace transom::codegen
