// Instruction selection for what only procedures have: frames, parameters and C calls.
#include "codegen/selector.h"

namespace transom::codegen {

using ir::Op;
using ir::Type;

namespace {

// Every host moves its stack this far without a scratch register, and no guard page is smaller.
constexpr i32 stack_step = 2032;

Type widest_scalar(Register reg) { return reg < first_vector_register ? Type::I64 : Type::F64; }

}  // namespace

i32 Selector::offset_of(Location cell) const {
    Frame* const frame = options_.frame;
    if (!frame || cell.index < ir::max_slots) return codegen::offset_of(cell.index, *function_->layout);
    // The last cell serves any function, so here it comes first.
    const auto number = static_cast<i32>((cell.index - ir::max_slots + 1) % spill_count);
    frame->spills_used = std::max(frame->spills_used, number + 1);
    return frame->first_spill + 8 * number;
}

void Selector::select_procedure_step(const ir::Inst& inst) {
    const Abi& abi = *options_.frame->abi;
    switch (inst.op) {
        case Op::enter: return enter_frame();
        case Op::parameter:
            if (inst.options != no_register) return allocator_.result_is_in(inst.options);
            return load_from_state(allocator_.result(),
                                   options_.frame->size() + abi.return_address_size + static_cast<i32>(inst.immediate),
                                   inst.type);
        case Op::call_native: {
            allocator_.pass_arguments(abi.changed);
            call_native(inst.immediate ? no_register : abi.call_target);
            if (inst.options == no_register) return;
            if (abi.changed.contains(inst.options)) return allocator_.result_is_in(inst.options);
            return move(Location::in_register(allocator_.result()), Location::in_register(inst.options), inst.type);
        }
        case Op::leave: allocator_.pass_arguments({}); return leave_frame(no_register);
        case Op::leave_for:
            allocator_.pass_arguments({});
            hand_on_stack_arguments(static_cast<i32>(inst.immediate));
            return leave_frame(abi.call_target);
        case Op::trap: return trap();
        default: return;
    }
}

// A large frame is touched step by step, so that it cannot jump over the stack's guard.
void Selector::enter_frame() {
    const Frame& frame = *options_.frame;
    i32 left = frame.size();
    for (bool is_first = true; left > 0; is_first = false) {
        const i32 step = std::min(left, stack_step);
        move_stack(-step);
        place_state(-(left -= step));
        note_stage(frame.size() - left, !is_first);
        if (is_first) {
            transfer_saved(true);
            note_stage(step, true);
        }
        if (left > 0) store_number(left, 0);
    }
}

// Jumps to the address in `onward`, or with no register returns.
void Selector::leave_frame(Register onward) {
    const i32 top = std::min(options_.frame->size(), stack_step);
    const i32 rest = options_.frame->size() - top;
    if (rest > 0) {
        move_stack(rest);
        note_stage(top, true);
    }
    place_state(-rest);
    transfer_saved(false);
    move_stack(top);
    note_stage(0, false);
    onward == no_register ? return_native() : jump_native(onward);
    place_state(0);
    note_stage(options_.frame->size(), true);
}

// Copies them from the bottom of the frame to where the procedure's own came.
void Selector::hand_on_stack_arguments(i32 size) {
    const Abi& abi = *options_.frame->abi;
    RegisterSet idle = abi.changed;
    for (const Register reg : abi.integer_arguments) idle.remove(reg);
    idle.remove(abi.call_target);
    for (i32 offset = 0; offset < size; offset += 8) {
        transfer(false, *idle, offset);
        transfer(true, *idle, options_.frame->size() + abi.return_address_size + offset);
    }
}

void Selector::note_stage(i32 depth, bool has_saved) { options_.frame->stages.push_back({offset(), depth, has_saved}); }

void Selector::transfer_saved(bool stores) {
    for (i32 offset = options_.frame->size(); const Register reg : options_.frame->saved) {
        transfer(stores, reg, offset -= 8);
    }
}

void Selector::transfer(bool stores, Register reg, i32 offset) {
    stores ? store_in_state(offset, Location::in_register(reg), widest_scalar(reg))
           : load_from_state(reg, offset, widest_scalar(reg));
}

// A procedure has no control block, so it makes one below its frame for the length of the call.
std::function<void()> Selector::evaluation_in_frame(const ir::Inst& inst, Register result) {
    RegisterSet kept;
    for (const Register reg : options_.frame->abi->changed) {
        if (allocator_.state().registers[reg] && reg != result) kept.add(reg);
    }
    return [this, inst, result, kept, operands = locate(inst.args)] {
        constexpr i32 size = -CONTROL_OFFSET(captured);  // What lies below that is not needed.
        const Abi& abi = *options_.frame->abi;
        const auto transfer_kept = [&](bool stores) {
            for (const Register reg : kept) transfer(stores, reg, CONTROL_OFFSET(captured) + 8 * reg);
        };
        move_stack(-size);
        place_state(size);
        note_stage(options_.frame->size() + size, true);
        describe_evaluation(inst, operands);
        transfer_kept(true);
        load_literal(abi.integer_arguments[0], {.op = Op::state_address});
        load_literal(abi.call_target, {.op = Op::constant, .immediate = reinterpret_cast<i64>(&evaluate_for_frame)});
        call_native(abi.call_target);
        transfer_kept(false);
        load_from_state(result, CONTROL_OFFSET(operands), inst.gives_float() ? inst.type : Type::I64);
        move_stack(size);
        place_state(0);
        note_stage(options_.frame->size(), true);
    };
}

}  // namespace transom::codegen
