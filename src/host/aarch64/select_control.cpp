// Jumps, calls, stops and helpers.
//
// A frame of the return stack is the guest's return address with the host's above it. A return that does not match the
// top frame leaves the stack alone and jumps indirectly: every frame is a true pair, so a stale one does no harm.
#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {

using ir::Op;
using ir::StopReason;
using ir::Type;

void Selector::test(const ir::Inst& branch) {
    flags_before_ = flags_;
    with_slow_paths(
        [&] { tested_ = branch.op == Op::branch ? test_of(prepare_comparison(branch)) : test_floats(branch); });
}

Site Selector::aim(Site site, codegen::Destination destination) {
    if (destination.offset) as_.bind(site, *destination.offset);
    return site;
}

Site Selector::jump_if(bool outcome, codegen::Destination destination) {
    return aim(as_.jump_later(outcome ? tested_ : !tested_), destination);
}

Site Selector::jump(codegen::Destination destination) { return aim(as_.jump_later(), destination); }

void Selector::push_return(Location guest_address) {
    const Register guest = in_register(guest_address, Type::I64);
    return_address_ = as_.offset();
    as_.emit(Form::adr, x30);
    as_.emit(Form::push_pair, guest, x30);
}

Site Selector::call() {
    const Site site = as_.jump_later(Form::bl);
    as_.bind_here(return_address_);
    flags_ = {};
    return site;
}

void Selector::jump_indirect(Register target, bool is_call) {
    if (options_.frame) return jump_native(target);
    as_.copy(jump_target, target);
    as_.jump_through_table(is_call ? Form::blr : Form::br);
    if (is_call) as_.bind_here(return_address_);
    flags_ = {};
}

void Selector::return_to(Register target) {
    const auto count = [this](Address counter) {
        if (!options_.counts_returns) return;
        as_.access(Form::ldr_x, x16, counter);
        as_.add_constant(x, x16, x16, 1);
        as_.access(Form::str_x, x16, counter);
    };
    count(CONTROL(returns));
    as_.emit(Form::pop_pair, x16, x30);
    as_.emit(Form::cmp, x, x16, target);
    on_rare(Flag::NotEqual, [this, count, target] {
        count(CONTROL(return_misses));
        as_.add_constant(x, sp, sp, -16);
        jump_indirect(target, false);
    });
    as_.emit(Form::ret);
}

void Selector::stop(u64 pc, StopReason reason, Location detail) {
    as_.copy(jump_target, detail.is_register() ? detail.index : zero);
    load_literal(x16, {.op = Op::address, .immediate = static_cast<i64>(pc)});
    as_.access(Form::str_x, x16, in_state(function_->layout->pc_offset));
    as_.load_constant(x30, static_cast<u8>(reason));
    as_.to_runtime(Form::b, runtime_.stop);
}

void Selector::stop_if(Test test, StopReason reason, ir::Value detail) {
    const u32 key = describe_stop(reason, detail);
    add_stop_stub(as_.jump_later(test), key);
}

void Selector::write_stop_stub(u32 key) {
    const i64 distance = i64{key} - as_.offset();
    const bool is_far = as_.span() == Assembler::Span::Any;
    as_.emit(Form::adr, x16, is_far ? 0 : distance);
    if (is_far) as_.add_constant(x, x16, x16, distance);
    as_.to_runtime(Form::b, runtime_.stop_from_stub);
}

bool Selector::select_control(const ir::Inst& inst) {
    // Backend::relocate knows these four instructions.
    const auto update_counter = [&](i64 key, Register stored, const auto& work_on_x17) {
        const i64 distance = key * i64{sizeof(i32)};
        const i64 pages = (distance & -4096) - (as_.offset() & -4096);
        as_.relocate_next(codegen::Relocation::Kind::Counter);
        as_.emit(Form::adrp, x16, pages, pages);
        as_.emit(Form::ldr_w, x17, x16, distance % 4096);
        work_on_x17();
        as_.emit(Form::str_w, stored, x16, distance % 4096);
    };
    const auto count = [&](i64 key, i64 step) {
        update_counter(key, x17, [&] { as_.add_constant(w, x17, x17, step); });
    };
    flags_ = flags_before_;
    switch (inst.op) {
        case Op::stop_if:
            stop_if(test_of(prepare_comparison(inst)), static_cast<StopReason>(inst.immediate), inst.args[2]);
            break;
        case Op::poll:
            as_.access(Form::ldrb, x16, CONTROL(poll_requested));
            stop_if(!Test::is_zero(w, x16), StopReason::Interrupt);
            break;
        case Op::count_entry:
            count(inst.immediate, -1);
            stop_if(!Test::is_clear(x17, 31), StopReason::BecameHot);
            break;
        case Op::count: count(inst.immediate, 1); break;
        case Op::count_changes: {
            const Register value = use(inst.args[0]);
            update_counter(inst.immediate, value, [&] { as_.emit(Form::sub, w, x17, x17, value); });
            const Site same = as_.jump_later(Test::is_zero(w, x17));
            count(inst.immediate + 1, 1);
            as_.bind_here(same);
            break;
        }
        case Op::verify_code: select_verify_code(inst); break;
        default: return false;
    }
    return true;
}

Site Selector::jump_unless_zero(ir::Value value) {
    return as_.jump_later(!Test::is_zero(x, in_register(where(value), Type::I64)));
}

void Selector::call_helper(i64 function, Register result, codegen::Kept kept) {
    as_.load_constant(x16, function);
    as_.to_runtime(Form::bl, runtime_.call_helper[static_cast<size_t>(kept)]);
    if (result != codegen::no_register) as_.copy(result, x16);
}

void Selector::call_native(Register target) {
    target == codegen::no_register ? as_.to_runtime(Form::bl, 0) : as_.emit(Form::blr, target);
}

// Code that has become unreadable counts as changed.
void Selector::select_verify_code(const ir::Inst& inst) {
    const ir::CheckedCode& code = function_->checked_code[inst.immediate];
    load_literal(x30, {.op = Op::address, .immediate = static_cast<i64>(code.address)});
    const size_t size = code.bytes.size();
    const size_t piece = std::min<size_t>(std::bit_floor(size), 8);
    for (size_t next = 0; next < size; next += piece) {
        const size_t at = std::min(next, size - piece);
        u64 expected = 0;
        std::memcpy(&expected, &code.bytes[at], piece);
        const Address address = as_.reach({x30, static_cast<i64>(at)}, piece);
        allocator_.record_stop(StopReason::StaleCode);
        as_.access(load_form(Type::I64, piece), x16, address);
        as_.load_constant(x17, expected);
        as_.emit(Form::cmp, x, x16, x17);
        stop_if(Flag::NotEqual, StopReason::StaleCode);
    }
    flags_ = {};
}

}  // namespace transom::host::aarch64
