#include "codegen/allocator.h"

#include <algorithm>
#include <utility>

#include "support/check.h"

namespace transom::codegen {

using ir::no_value;
using ir::Op;
using ir::Slot;
using ir::Value;

namespace {

// Lending a pinned register costs a store and a load, so its slot must be idle for this much longer than another.
constexpr u32 lending_penalty = 4;
constexpr u32 costs_nothing = ir::never;

RegisterSet only(Register reg) { return RegisterSet(u64{1} << reg); }

}  // namespace

void Allocator::start_function(const ir::Function& function, const ir::Liveness& liveness,
                               SideTableWriter& side_table) {
    function_ = &function;
    liveness_ = &liveness;
    side_table_ = &side_table;
    places_.resize(std::max(places_.size(), function.insts.size() + slot_count()));
    bookmarked_values_.clear();
    is_out_of_spills_ = false;
    places_[no_value] = {};
}

ir::Type Allocator::entry_type(Slot slot) const {
    const bool is_whole = state_.block != ir::no_block && function_->blocks[state_.block].whole.contains(slot);
    return is_whole ? ir::Type::V256 : function_->layout->slots[slot].type;
}

void Allocator::reset_places(ir::BlockId block) {
    const u32 begin = function_->blocks[block].begin, end = function_->blocks[block].end;
    const ir::Usage* usage = &liveness_->values[begin];
    Place* place = &places_[begin];
    for (const ir::Inst& inst : std::span(function_->insts).subspan(begin, end - begin)) {
        *place++ = {.end = usage->end,
                    .last_operand_use = usage->last_operand_use,
                    .next_use = usage->first_use,
                    .type = inst.type != ir::Type::I64 && inst.gives_float() ? inst.type : ir::Type::I64,
                    .is_literal = is_literal(inst.op) || inst.op == Op::state_address};
        ++usage;
    }
}

std::array<std::span<Value>, 4> Allocator::values_in_use() {
    const std::span cells(state_.cells);
    return {state_.registers, std::span(state_.slots).first(slot_count()), cells.first(slot_count()),
            cells.first(state_.spills_end).subspan(ir::max_slots)};
}

template <typename UsageOf>
void Allocator::start_from(const Assignment& assignment, ir::BlockId block, UsageOf usage_of) {
    static_cast<Progress&>(state_) = {.assignment = &assignment, .block = block, .spills_end = ir::max_slots};
    for (const std::span<Value> values : values_in_use()) std::ranges::fill(values, no_value);
    is_leaving_ = false;
    const Value first = entry_value(0);
    Place* const places = &places_[first];
    const ir::SlotInfo* const slots = function_->layout->slots.data();
    for (const Register reg : assignment.occupied()) {
        const Slot slot = assignment.slot_in(reg);
        const ir::EntryUsage usage = usage_of(slot);
        places[slot] = {
            .registers = only(reg), .end = usage.end, .next_use = usage.first_use, .type = slots[slot].type};
        state_.slots[slot] = state_.registers[reg] = static_cast<Value>(first + slot);
    }
    for (const Slot slot : assignment.mirrored()) {
        state_.cells[slot] = entry_value(slot);
        places_[entry_value(slot)].cell = slot;
    }
}

void Allocator::start_between_blocks(const Assignment& assignment) {
    start_from(assignment, ir::no_block, [](Slot) { return ir::EntryUsage{.end = ir::never}; });
}

void Allocator::start_block(ir::BlockId block, const Assignment& assignment) {
    start_from(assignment, block, [usages = liveness_->on_entry(block)](Slot slot) { return usages[slot]; });
    reset_places(block);
    for (const Slot slot : function_->blocks[block].whole) places_[entry_value(slot)].type = ir::Type::V256;
}

u32 Allocator::visit_until_branch(u32 position, u32 end) {
    const ir::Inst* const insts = function_->insts.data();
    for (; position < end && !is_branch(insts[position].op); ++position) {
        if (!is_in(insts[position].op, ir::Family::Nothing, ir::Family::Literal)) visit(position, insts[position]);
    }
    return position;
}

void Allocator::visit(u32 position) { visit(position, (*function_)[position]); }

[[gnu::always_inline]] inline void Allocator::visit(u32 position, const ir::Inst& inst) {
    const auto value = static_cast<Value>(position);
    begin(position);
    if (inst.op == Op::set) return visit_set(inst.args[0], inst.slot(), liveness_->values[position].persists);
    if (inst.op == Op::get) return visit_get(value, inst.slot());
    if (!does_work(inst.op) || liveness_->values[position].deferred) return;
    if (inst.reaches_slots()) forget_slots();
    select(value);
}

void Allocator::select(Value value) {
    current_ = value;
    origin_ = (*function_)[value].origin;
    emitter_.select((*function_)[value]);
    finish();
}

void Allocator::finish() {
    const auto& args = (*function_)[current_].args;
    const auto& next_uses = liveness_->values[current_].next_uses;
    for (size_t i = 0; i < args.size(); ++i) places_[args[i]].next_use = next_uses[i];
    for (const Register reg : lost_) bind(reg, no_value);
    if (result_ != no_register) bind(result_, current_);
    result_ = no_register;
    is_result_apart_ = false;
    reserved_ = avoided_ = lost_ = {};
}

void Allocator::poll_at(u64 pc) {
    origin_ = static_cast<i32>(pc - function_->pc);
    emitter_.select({.op = Op::poll});
}

void Allocator::visit_get(Value value, Slot slot) {
    Place& place = places_[value];
    if (const Value unnamed = state_.slots[slot]) {
        place.registers = places_[unnamed].registers;
        place.cell = places_[unnamed].cell;
        for (const Register reg : place.registers) state_.registers[reg] = value;
    } else {
        place.cell = slot;
    }
    if (place.cell != no_cell) state_.cells[place.cell] = value;
    state_.slots[slot] = value;
}

void Allocator::visit_set(Value value, Slot slot, bool persists) {
    state_.slots[slot] = value;
    state_.unsettled.add(slot);
    if (!persists || (*function_)[value].op == Op::undefined) return;

    // The slot has to get to its place anyway, and doing so now keeps the exits free of moves.
    const Register reg = state_.assignment->register_of(slot);
    if (reg == no_register) {
        const Location from = location(value);
        if (from.is_cell() && from.index != slot && places_[value].next_use != ir::never) use(value);
        store(slot, value);
    } else if (state_.registers[reg] != value) {
        reserved_ = places_[value].registers;
        vacate(reg, state_.position);
        load(reg, value);
    }
    reserved_ = {};
}

// Before a helper that reads and writes the slots' homes.
void Allocator::forget_slots() {
    const auto slots = ir::SlotSet::below(slot_count());
    for (const Slot slot : slots) {
        if (state_.slots[slot]) store(slot, state_.slots[slot]);
    }
    for (const Slot slot : slots) {
        Place& place = places_[state_.slots[slot]];
        // A later set may still want it.
        if (place.end <= state_.position) place.end = place.last_operand_use;
        state_.slots[slot] = no_value;
    }
    for (const Slot slot : slots) rescue(slot);
    state_.unsettled = slots;
}

Location Allocator::location(Value value) const {
    const Place& place = places_[value];
    if (!place.registers.empty()) {
        // The copy that result() has chosen, if any, saves a two-address host a move.
        const bool is_result = result_ != no_register && place.registers.contains(result_);
        const RegisterSet usable = place.registers - avoided_;
        return Location::in_register(is_result ? result_ : *(usable.empty() ? place.registers : usable));
    }
    if (place.is_literal) return {Location::Kind::Literal, value};
    return place.cell == no_cell ? Location{} : Location::in_cell(place.cell);
}

Register Allocator::use(Value value) {
    if ((places_[value].registers - avoided_).empty()) {
        const bool is_float = !is_integer(places_[value].type);
        // Best is the register of the slot that holds it, or else the one that the result will want.
        Register reg = no_register;
        if (const ir::Inst& source = (*function_)[value];
            source.op == Op::get && state_.slots[source.slot()] == value) {
            reg = state_.assignment->register_of(source.slot());
        }
        if (reg == no_register && dies_here(value)) reg = destination_register(value);
        if (reg != no_register) reg = free_register(only(reg) - avoided_, state_.position);
        load(reg == no_register ? take_register(is_float, state_.position) : reg, value);
    }
    const RegisterSet copies = places_[value].registers - avoided_;
    const Register wanted = destination_register(current_);
    const Register reg = wanted != no_register && copies.contains(wanted) ? wanted : *copies;
    reserved_.add(reg);
    return reg;
}

void Allocator::use_anywhere(Value value) {
    const Place& place = places_[value];
    bool is_worth_a_register = !place.registers.empty();
    if (!is_worth_a_register && !place.is_literal) {
        const auto& args = (*function_)[current_].args;
        const auto index = std::find(args.begin(), args.end(), value) - args.begin();
        is_worth_a_register =
            liveness_->values[current_].next_uses[index] != ir::never &&
            free_register(temporaries(!is_integer(place.type)) - avoided_, state_.position) != no_register;
    }
    if (is_worth_a_register) use(value);
}

Register Allocator::destination_register(Value value) const {
    const u32 set = liveness_->values[value].destination;
    if (!set || is_leaving_) return no_register;
    const ir::Inst& user = (*function_)[set];
    if (user.op == Op::pass) {
        return file_->of(user.options >= first_vector_register).all().contains(user.options) ? user.options
                                                                                             : no_register;
    }
    return user.op == Op::set ? state_.assignment->register_of(user.slot()) : file_->jump_target;
}

Register Allocator::result_apart() {
    if (result_ != no_register) return result_;
    const Register wanted = destination_register(current_);
    const bool is_free = wanted != no_register && !(reserved_ | avoided_).contains(wanted) &&
                         !is_needed(state_.registers[wanted], state_.position);
    result_ = is_free ? wanted : take_register((*function_)[current_].gives_float(), state_.position);
    reserved_.add(result_);
    return result_;
}

Register Allocator::result() {
    if (is_result_apart_) return result_apart();
    const ir::Inst& inst = (*function_)[current_];
    const bool is_float = inst.gives_float();
    const u32 after = state_.position + (is_leaving_ ? 0 : 1);
    // Operands that die here lend their registers, but temporaries do not.
    RegisterSet operands;
    for (const Value arg : inst.args) operands = operands | places_[arg].registers;
    const RegisterSet unavailable = (reserved_ - operands) | avoided_;

    Register reg = destination_register(current_);
    if (reg != no_register && unavailable.contains(reg)) reg = no_register;
    if (reg != no_register && is_needed(state_.registers[reg], after) &&
        places_[state_.registers[reg]].registers == only(reg)) {
        // If the old value outlives the set it must move in any case; if not, the new one can follow later.
        const u32 set = liveness_->values[current_].destination;
        if (liveness_->values[set].persists && is_needed(state_.registers[reg], set)) {
            vacate(reg, after);
        } else {
            reg = no_register;
        }
    }
    for (const Value arg : inst.args) {
        if (reg != no_register || !arg) continue;
        const Place& place = places_[arg];
        const bool is_spent = !is_needed(arg, after) || (place.last_operand_use < after && place.cell != no_cell);
        for (const Register candidate : (place.registers & temporaries(is_float)) - avoided_) {
            if (is_spent && eviction_score(candidate, after) == costs_nothing) reg = candidate;
        }
    }
    result_ = reg == no_register ? take_register(is_float, state_.position) : reg;
    reserved_.add(result_);
    return result_;
}

Register Allocator::temporary(bool is_float) {
    const Register reg = take_register(is_float, state_.position);
    reserved_.add(reg);
    return reg;
}

void Allocator::clobber(Register reg) {
    vacate(reg, state_.position);
    bind(reg, no_value);
    reserved_.add(reg);
}

// Whether the register holds the slot that the block's assignment gives it.
bool Allocator::is_owed(Register reg) const {
    const Slot slot = state_.assignment->slot_in(reg);
    return slot != no_slot && state_.slots[slot] == state_.registers[reg];
}

// Higher is better to evict.
u32 Allocator::eviction_score(Register reg, u32 from) const {
    const Value value = state_.registers[reg];
    const Place& place = places_[value];
    if (!value || place.end < from) return costs_nothing;
    const u32 position = state_.position;
    if (is_owed(reg)) {
        const u32 wanted = std::min(place.next_use, liveness_->values[position].next_exit);
        return (std::max(wanted, position) - position) / lending_penalty;
    }
    if (place.registers != only(reg)) return costs_nothing;
    const bool has_copy = place.is_literal || place.cell != no_cell;
    if (place.next_use == ir::never) return has_copy ? costs_nothing : costs_nothing - 1;
    const u32 distance = std::max(place.next_use, position) - position;
    return has_copy ? 2 * distance + 8 : distance + 4;
}

Register Allocator::free_register(RegisterSet candidates, u32 from) const {
    for (const Register reg : candidates - reserved_) {
        if (eviction_score(reg, from) == costs_nothing) return reg;
    }
    return no_register;
}

Register Allocator::take_register(bool is_float, u32 from) {
    const RegisterClass& registers = file_->of(is_float);
    Register best = free_register(temporaries(is_float) - avoided_, from);
    if (best == no_register) {
        u32 best_score = 0;
        for (const Register reg : registers.all() - reserved_ - avoided_) {
            const u32 score = eviction_score(reg, from);
            if (best == no_register || score > best_score) best = reg, best_score = score;
        }
        check(best != no_register, "an instruction needs more registers than the host has");
    }
    avoided_.empty() ? evict(best, from) : vacate(best, from);
    bind(best, no_value);
    return best;
}

// Makes sure that the register's value is also somewhere else, preferably in another register.
void Allocator::vacate(Register reg, u32 from) {
    const Value value = state_.registers[reg];
    const Place& place = places_[value];
    if (!value || place.end < from || place.registers != only(reg) || place.is_literal) return;
    if (place.next_use != ir::never || place.cell == no_cell) {
        const RegisterSet others = temporaries(reg >= first_vector_register) - only(reg);
        if (const Register other = free_register(others, state_.position); other != no_register) {
            return load(other, value);
        }
    }
    evict(reg, from);
}

// Makes sure that the register's value is also somewhere else, without taking another register.
void Allocator::evict(Register reg, u32 from) {
    const Value value = state_.registers[reg];
    const Place& place = places_[value];
    if (!value || place.end < from || place.registers != only(reg) || place.is_literal || place.cell != no_cell) return;
    save(value);
}

void Allocator::save(Value value) {
    for (const Slot slot : state_.unsettled | state_.assignment->residents()) {
        if (state_.slots[slot] == value && fits_home(value, slot)) {
            return store(slot, value);
        }
    }
    store(free_spill(), value);
}

void Allocator::bind(Register reg, Value value) {
    places_[state_.registers[reg]].registers.remove(reg);
    state_.registers[reg] = value;
    if (value) places_[value].registers.add(reg);
    if (const Slot slot = state_.assignment->slot_in(reg); slot != no_slot) state_.unsettled.add(slot);
}

void Allocator::emit_move(const Move& move) {
    check(move.from.kind != Location::Kind::Nowhere || is_out_of_spills_, "a value was lost");
    emitter_.move(move.to, move.from, move.type);
}

void Allocator::load(Register reg, Value value) {
    emit_move({Location::in_register(reg), location(value), places_[value].type});
    bind(reg, value);
}

void Allocator::store(Cell cell, Value value) {
    Place& place = places_[value];
    const ir::Type type = cell < ir::max_slots ? function_->layout->slots[cell].type_for(place.type) : place.type;
    if (state_.cells[cell] != value) {
        rescue(cell);
        emit_move({Location::in_cell(cell), location(value), type});
        state_.cells[cell] = value;
    }
    // A value knows only one of its cells, so it may have forgotten this one.
    if (size_of(type) >= size_of(place.type)) place.cell = cell;
}

// Empties a cell, saving a value that is still needed and nowhere else.
void Allocator::rescue(Cell cell) {
    const Value value = std::exchange(state_.cells[cell], no_value);
    Place& place = places_[value];
    if (!value || place.cell != cell) return;
    place.cell = no_cell;
    if (!is_needed(value, state_.position) || place.is_literal) return;
    // Several slots may hold one value.
    for (Cell other = 0; other < slot_count(); ++other) {
        if (state_.cells[other] == value && fits_home(value, other)) {
            place.cell = other;
            return;
        }
    }
    // A register that is reserved may be about to be overwritten.
    if (!(place.registers - reserved_).empty()) return;
    const Cell spill = free_spill();
    const Location from = place.registers.empty() ? Location::in_cell(cell) : location(value);
    emitter_.move(Location::in_cell(spill), from, place.type);
    state_.cells[spill] = value;
    place.cell = spill;
}

Cell Allocator::free_spill() {
    for (Cell cell = ir::max_slots; cell < state_.spills_end; ++cell) {
        const Value value = state_.cells[cell];
        if (!value || !is_needed(value, state_.position) || places_[value].cell != cell) return cell;
    }
    // The last cell is kept for breaking cycles of moves.
    if (state_.spills_end == cell_count - 1) {
        is_out_of_spills_ = true;
        return ir::max_slots;
    }
    state_.cells[state_.spills_end] = no_value;
    return state_.spills_end++;
}

}  // namespace transom::codegen
