// Jumps, calls, stops and helpers.
//
// A frame of the return stack is the guest's return address with the host's below it. A call goes first to a piece of
// code at the function's end, which stores the link register and jumps on. A return that does not match the top frame
// leaves the stack alone and jumps indirectly: every frame is a true pair, so a stale one does no harm.
#include "host/flagless/selector.h"

namespace transom::host::flagless {

using codegen::Relocation;
using codegen::Site;
using ir::Op;
using ir::StopReason;
using enum Common;

void Selector::finish_function(std::span<codegen::Crossing> exits) {
    // Both lists are in the order of their sites.
    auto exit = exits.begin();
    for (const Departure& departure : departures_) {
        as_.align(sizeof(u32));
        bind(departure.site, offset());
        if (departure.is_call) as_.emit_whole(sd, as_.machine.return_address, as_.machine.stack, 0);
        if (departure.is_indirect) {
            as_.jump_through_table();
            continue;
        }
        while (exit->offset != departure.site) ++exit;
        exit++->offset = as_.patchable_jump();
    }
    departures_.clear();
    write_rare_cases();
}

void Selector::test(const ir::Inst& branch) {
    tested_ = branch.op == Op::branch ? as_test(compare(branch, use_comparands(branch))) : test_floats(branch);
}

Site Selector::jump_if(bool outcome, codegen::Destination destination) {
    return jump(outcome ? tested_ : tested_.negated(), destination);
}

Site Selector::jump(Test test, codegen::Destination destination) {
    if (destination.offset) return as_.jump_back(test, *destination.offset), 0;
    if (destination.is_exit && test.is_always()) return as_.patchable_jump();
    const Site site = as_.jump_later(test);
    if (destination.is_exit) departures_.push_back({site});
    return site;
}

// The store comes first, so that it can be repeated on another stack.
void Selector::push_return(Location guest_address) {
    as_.emit(sd, in_register(guest_address, scratch), as_.machine.stack, -8);
    as_.emit(addi, as_.machine.stack, as_.machine.stack, -16);
}

Site Selector::call() {
    departures_.push_back({.site = as_.call_later(), .is_call = true});
    forget_vectors();
    return departures_.back().site;
}

void Selector::jump_indirect(codegen::Register target, bool is_call) {
    if (options_.frame) return jump_native(target);
    as_.copy(jump_target, target);
    if (!is_call) return as_.jump_through_table();
    call();
    departures_.back().is_indirect = true;
}

void Selector::return_to(codegen::Register target) {
    const auto count = [this](i32 counter) {
        if (!options_.counts_returns) return;
        as_.access_state(ld, scratch, counter);
        as_.emit(addi, scratch, scratch, 1);
        as_.access_state(sd, scratch, counter);
    };
    count(CONTROL_OFFSET(returns));
    as_.emit(ld, scratch, as_.machine.stack, 8);
    as_.emit(ld, as_.machine.return_address, as_.machine.stack, 0);
    on_rare({bne, scratch, target}, [=, this] {
        count(CONTROL_OFFSET(return_misses));
        jump_indirect(target, false);
    });
    as_.emit(addi, as_.machine.stack, as_.machine.stack, 16);
    as_.emit(jump_register, zero, as_.machine.return_address, 0);
}

void Selector::stop(u64 pc, StopReason reason, Location detail) {
    as_.copy(jump_target, detail.is_register() ? detail.index : zero);
    load_literal(scratch, {.op = Op::address, .immediate = static_cast<i64>(pc)});
    as_.access_state(sd, scratch, function_->layout->pc_offset);
    as_.load_number(scratch, static_cast<u8>(reason));
    as_.jump_to_runtime(as_.runtime.stop);
}

void Selector::stop_if(Test test, StopReason reason, ir::Value detail) {
    const u32 key = describe_stop(reason, detail);
    add_stop_stub(as_.jump_later(test), key);
}

void Selector::write_stop_stub(u32 key) {
    as_.relative(addi, scratch, scratch, i64{key} - offset());
    as_.jump_to_runtime(as_.runtime.stop_from_stub);
}

bool Selector::select_control(const ir::Inst& inst) {
    switch (inst.op) {
        case Op::stop_if:
            stop_if(as_test(compare(inst, use_comparands(inst))), static_cast<StopReason>(inst.immediate),
                    inst.args[2]);
            break;
        case Op::poll:
            as_.access_state(lbu, scratch, CONTROL_OFFSET(poll_requested));
            stop_if(unless_zero(scratch), StopReason::Interrupt);
            break;
        case Op::count_entry:
        case Op::count:
            as_.relocated(addi, link, link, Relocation::Kind::Counter, inst.immediate * i64{sizeof(i32)});
            as_.emit(lw, scratch, link, 0);
            as_.emit(addi, scratch, scratch, inst.op == Op::count ? 1 : -1);
            as_.emit(sw, scratch, link, 0);
            if (inst.op == Op::count_entry) stop_if({blt, scratch, zero}, StopReason::BecameHot);
            break;
        case Op::count_changes: {
            const Reg value = use(inst.args[0]);
            as_.relocated(addi, link, link, Relocation::Kind::Counter, inst.immediate * i64{sizeof(i32)});
            as_.emit(lw, scratch, link, 0);
            as_.emit(sw, value, link, 0);
            as_.emit(addi_w, second, value, 0);
            const u32 same = as_.skip_if({beq, scratch, second});
            as_.emit(lw, scratch, link, sizeof(i32));
            as_.emit(addi, scratch, scratch, 1);
            as_.emit(sw, scratch, link, sizeof(i32));
            as_.land(same);
            break;
        }
        case Op::verify_code: select_verify_code(inst); break;
        default: return false;
    }
    return true;
}

Site Selector::jump_unless_zero(ir::Value value) {
    const Site site = as_.jump_later(unless_zero(in_register(where(value), scratch)));
    as_.note_join();
    forget_vectors();
    return site;
}

void Selector::call_helper(i64 function, codegen::Register result, codegen::Kept kept) {
    as_.load_number(scratch, function);
    as_.call_runtime(as_.runtime.call_helper[static_cast<size_t>(kept)]);
    if (result != codegen::no_register) as_.copy(result, scratch);
    forget_vectors();
}

void Selector::call_native(codegen::Register target) {
    if (target == codegen::no_register) return as_.call_runtime(0);
    as_.call_function(target);
    as_.note_join();
}

// Code that has become unreadable counts as changed. The pieces are aligned, as some processors are slow otherwise.
void Selector::select_verify_code(const ir::Inst& inst) {
    constexpr size_t reach = 1024;
    const ir::CheckedCode& code = function_->checked_code[inst.immediate];
    load_literal(link, {.op = Op::address, .immediate = static_cast<i64>(code.address)});
    for (size_t at = 0, base = 0, piece = 0; at < code.bytes.size(); at += piece) {
        piece = size_t{1} << std::countr_zero((code.address + at) | 8 | std::bit_floor(code.bytes.size() - at));
        if (at - base >= reach) as_.emit(addi, link, link, reach), base += reach;
        u64 expected = 0;
        std::memcpy(&expected, &code.bytes[at], piece);
        as_.load_number(second, sign_extend(expected, 8 * piece));
        allocator_.record_stop(StopReason::StaleCode);
        as_.emit(lb + std::countr_zero(piece), scratch, link, static_cast<i32>(at - base));
        stop_if({bne, scratch, second}, StopReason::StaleCode);
    }
}

}  // namespace transom::host::flagless
