// The allocator at the places where control leaves a block: edges, stops and C calls.
#include <algorithm>
#include <utility>

#include "codegen/allocator.h"
#include "support/check.h"

namespace transom::codegen {

using ir::Slot;
using ir::Value;

bool Allocator::is_settled(Slot slot, const Assignment& assignment) const {
    const Value value = state_.slots[slot];
    if (value < function_->insts.size() && (*function_)[value].op == ir::Op::undefined) return true;
    const Register reg = assignment.register_of(slot);
    if (reg == no_register) return is_at_home(slot);
    return value && state_.registers[reg] == value && (!assignment.mirrored().contains(slot) || is_at_home(slot));
}

bool Allocator::conforms(const Assignment& target, ir::SlotSet observed) const {
    for (const Slot slot : (state_.unsettled | state_.assignment->differences(target)) & observed) {
        if (!is_settled(slot, target)) return false;
    }
    return true;
}

void Allocator::record_stop(ir::StopReason reason, Value detail, bool is_behind) {
    if (is_procedure_) return;
    side_table_->begin(emitter_.offset(), origin_, reason, is_behind);
    for (const Slot slot : state_.unsettled) {
        if (is_settled(slot, *state_.assignment)) state_.unsettled.remove(slot);
    }
    for (const Slot slot : state_.unsettled | state_.assignment->differences(*convention_)) {
        if (is_settled(slot, *convention_)) continue;
        side_table_->add_slot(slot);
        if (state_.slots[slot]) {
            describe(state_.slots[slot]);
        } else {
            side_table_->add_location(Location::in_cell(slot));
        }
    }
    if (detail) {
        side_table_->add_detail();
        describe(detail);
    }
    side_table_->end();
}

void Allocator::describe(Value value) {
    if (const Location where = location(value); where.is_register() || where.is_cell()) {
        return side_table_->add_location(where);
    }
    check(value < function_->insts.size() && (places_[value].is_literal || liveness_->values[value].deferred),
          "a slot's value was lost");
    side_table_->add_operation(*function_, (*function_)[value]);
    for (const Value arg : (*function_)[value].args) {
        if (arg) describe(arg);
    }
}

Allocator::Bookmark Allocator::bookmark() {
    const Bookmark bookmark{state_, static_cast<u32>(bookmarked_values_.size())};
    for (const std::span<Value> values : values_in_use()) {
        bookmarked_values_.insert(bookmarked_values_.end(), values.begin(), values.end());
    }
    return bookmark;
}

void Allocator::resume(const Bookmark& bookmark) {
    static_cast<Progress&>(state_) = bookmark;
    is_leaving_ = false;
    for (const Value* next = &bookmarked_values_[bookmark.first_value];
         const std::span<Value> values : values_in_use()) {
        next = std::ranges::copy_n(next, std::ssize(values), values.begin()).in;
    }
    for (const Slot slot : state_.assignment->residents()) {
        const Value value = entry_value(slot);
        places_[value] = {.end = state_.slots[slot] == value ? ir::never : 0, .type = entry_type(slot)};
    }
    reset_places(state_.block);
    for (const Register reg : file_->general.all() | file_->vector.all()) {
        if (state_.registers[reg]) places_[state_.registers[reg]].registers.add(reg);
    }
    for (Slot slot = 0; slot < slot_count(); ++slot) {
        const Value value = state_.cells[slot];
        if (value && fits_home(value, slot)) {
            places_[value].cell = slot;
        }
    }
    for (Cell cell = ir::max_slots; cell < state_.spills_end; ++cell) {
        if (state_.cells[cell]) places_[state_.cells[cell]].cell = cell;
    }
}

void Allocator::compute(Value value) {
    if (!value || location(value).kind != Location::Kind::Nowhere) return;
    check(value < function_->insts.size() && liveness_->values[value].deferred, "a slot's value was lost");
    for (const Value arg : (*function_)[value].args) compute(arg);
    select(value);
}

Register Allocator::leave(const Assignment& target, ir::SlotSet observed, Value carried) {
    is_leaving_ = true;
    for (const Slot slot : state_.unsettled& observed) {
        const Value value = state_.slots[slot];
        if (!value || location(value).kind != Location::Kind::Nowhere) continue;
        compute(value);
        if (target.register_of(slot) == no_register) {
            store(slot, value);
            places_[value].next_use = ir::never;
        }
    }

    moves_.clear();
    for (const Slot slot : (state_.unsettled | state_.assignment->differences(target)) & observed) {
        if (is_settled(slot, target)) continue;
        const Register reg = target.register_of(slot);
        const Value value = state_.slots[slot];
        const Location from = value ? location(value) : Location::in_cell(slot);
        const ir::Type type = value ? function_->layout->slots[slot].type_for(places_[value].type) : entry_type(slot);
        const bool needs_home = reg == no_register || target.mirrored().contains(slot);
        if (needs_home && !is_at_home(slot)) moves_.push_back({Location::in_cell(slot), from, type});
        if (reg != no_register && !(value && state_.registers[reg] == value)) {
            moves_.push_back({Location::in_register(reg), from, type});
        }
    }
    Register carrier = file_->jump_target;
    if (carried) {
        for (const Slot slot : target.residents()) {
            if (state_.slots[slot] == carried) carrier = target.register_of(slot);
        }
        if (carrier == file_->jump_target && state_.registers[carrier] != carried) {
            moves_.push_back({Location::in_register(carrier), location(carried), ir::Type::I64});
        }
    }
    perform(moves_);
    return carrier;
}

// Makes sure that what is needed after the instruction at `position` is not in these registers alone.
void Allocator::save_from(RegisterSet lost, u32 position) {
    reserved_ = lost;
    for (const Register reg : lost) {
        const Place& place = places_[state_.registers[reg]];
        const bool is_safe = place.is_literal || place.cell != no_cell || !(place.registers - lost).empty();
        if (state_.registers[reg] && place.end > position && !is_safe) save(state_.registers[reg]);
    }
}

void Allocator::keep_only(RegisterSet kept) {
    lost_ = (file_->general.all() | file_->vector.all()) - kept;
    if (result_ != no_register) lost_.add(result_);
    save_from(lost_, state_.position);
}

void Allocator::pass_arguments(RegisterSet lost) {
    const u32 call = state_.position;
    // The arguments are still needed, and nothing can stay in a lost register.
    while ((*function_)[state_.position - 1].op == ir::Op::pass) --state_.position;
    save_from(lost, call);
    moves_.clear();
    for (u32 i = std::exchange(state_.position, call); i < call; ++i) {
        const ir::Inst& pass = (*function_)[i];
        if (state_.registers[pass.options] == pass.args[0]) continue;
        moves_.push_back({Location::in_register(pass.options), location(pass.args[0]), places_[pass.args[0]].type});
    }
    perform(moves_);
    for (const Register reg : lost) bind(reg, ir::no_value);
    reserved_ = {};
}

// As if all at once.
void Allocator::perform(std::vector<Move>& moves) {
    while (!moves.empty()) {
        const auto ready = std::find_if(moves.begin(), moves.end(), [&](const Move& move) {
            return std::none_of(moves.begin(), moves.end(), [&](const Move& other) { return other.from == move.to; });
        });
        if (ready != moves.end()) {
            emit_move(*ready);
            moves.erase(ready);
            continue;
        }
        // Only cycles are left, so each source has one reader.
        const Location parking = Location::in_cell(cell_count - 1);
        emitter_.move(parking, moves.front().from, moves.front().type);
        moves.front().from = parking;
    }
}

}  // namespace transom::codegen
