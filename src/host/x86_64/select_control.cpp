// Jumps, calls, stops and helpers.
//
// A frame of the return stack is the guest's return address with the host's below it. A return that does not match the
// top frame leaves the stack alone and jumps indirectly: every frame is a true pair, so a stale one does no harm.
#include "host/x86_64/selector.h"
#include "support/bits.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using codegen::Relocation;
using codegen::Site;
using ir::Op;
using ir::StopReason;
using ir::Type;

void Selector::start_block(bool is_hot_loop) {
    constexpr u32 loop_alignment = 32;
    constexpr u32 most_padding = 20;
    const u32 padding = -as_.offset() % loop_alignment;
    cleared_ = {};
    recent_ = {};
    has_clean_uppers_ = false;
    if (is_hot_loop && padding <= most_padding) as_.nop(padding);
    flags_ = {};
}

void Selector::test(const ir::Inst& branch) {
    flags_before_ = flags_;
    use_anywhere(branch);
    tested_ = branch.op == Op::branch ? compare(branch) : test_floats(branch);
}

Site Selector::jump_if(bool outcome, codegen::Destination destination) {
    return jump(outcome ? tested_ : negate(tested_), destination);
}

Site Selector::jump(std::optional<Flag> flag, codegen::Destination destination) {
    if (!destination.offset) return as_.jump_later(flag, destination.is_exit);
    as_.jump_back(flag, *destination.offset);
    return 0;
}

void Selector::push_return(Location guest_address) {
    if (guest_address.is_cell()) return as_.push(qword[home_of(guest_address)]);
    if (guest_address.is_register()) return as_.push(Reg64(static_cast<int>(guest_address.index)));
    const auto value = static_cast<ir::Value>(guest_address.index);
    const auto immediate = immediate_of(value, Type::I64);
    immediate ? as_.push(dword, *immediate) : as_.push(in_register(value));
}

void Selector::jump_indirect(codegen::Register target, bool is_call) {
    if (options_.frame) return jump_native(target);
    move(Location::in_register(allocator_.file().jump_target), Location::in_register(target), Type::I64);
    as_.jump_through_table(is_call);
    flags_ = {};
}

void Selector::return_to(codegen::Register target) {
    if (options_.counts_returns) as_.inc(qword[CONTROL(as_, returns)]);
    as_.encode(Opcode::Compare, 64, target, {8, Xbyak::Operand::RSP});
    on_rare(Flag::NotEqual, [this, target] {
        if (options_.counts_returns) as_.inc(qword[CONTROL(as_, return_misses)]);
        jump_indirect(target, false);
    });
    as_.ret();
}

void Selector::stop(u64 pc, StopReason reason, Location detail) {
    detail.is_register() ? move(Location::in_register(rdx.getIdx()), detail, Type::I64) : as_.xor_(edx, edx);
    load_literal(rax, {.op = Op::address, .immediate = static_cast<i64>(pc)});
    as_.mov(qword[as_.state(function_->layout->pc_offset)], rax);
    as_.mov(eax, static_cast<u8>(reason));
    as_.jump_to_runtime(runtime_.stop);
}

void Selector::stop_if(Flag flag, StopReason reason, ir::Value detail) {
    const u32 key = describe_stop(reason, detail);
    add_stop_stub(as_.jump_later(flag), key);
}

void Selector::stop_if_evaluation_trapped() {
    as_.test(eax, eax);
    stop_if(Flag::NotEqual, StopReason::FloatTrap);
}

void Selector::write_stop_stub(u32 key) {
    as_.call_runtime(runtime_.stop_from_stub);
    as_.put_word(as_.offset() - key);
}

bool Selector::select_control(const ir::Inst& inst) {
    const auto on_counter = [&](Opcode opcode, unsigned reg, i64 further = 0) {
        as_.encode(opcode, 32, reg, {static_cast<i32>((inst.immediate + further) * sizeof(i32)), Memory::code_start});
        as_.relocate_last(Relocation::Kind::Counter);
    };
    constexpr unsigned up = 0, down = 1;
    switch (inst.op) {
        case Op::stop_if:
            allocator_.use_anywhere(inst.args[0]);
            allocator_.use_anywhere(inst.args[1]);
            stop_if(compare(inst), static_cast<StopReason>(inst.immediate), inst.args[2]);
            break;
        case Op::poll:
            as_.encode(Opcode::CompareByteNumber, 32, 7, as_.in_state(CONTROL_OFFSET(poll_requested)));
            as_.put(0, 1);
            stop_if(Flag::NotEqual, StopReason::Interrupt);
            break;
        case Op::count_entry:
            on_counter(Opcode::Step, down);
            stop_if(Flag::Sign, StopReason::BecameHot);
            break;
        case Op::count: on_counter(Opcode::Step, up); break;
        case Op::count_changes: {
            const int value = use(inst.args[0]).getIdx();
            on_counter(Opcode::Compare, value);
            const Site same = as_.jump_later(Flag::Equal);
            on_counter(Opcode::Store, value);
            on_counter(Opcode::Step, up, 1);
            as_.bind(same, as_.offset());
            break;
        }
        case Op::verify_code: select_verify_code(inst); break;
        default: return false;
    }
    return true;
}

Site Selector::jump_unless_zero(ir::Value value) {
    as_.cmp(source(value, 64), 0);
    return as_.jump_later(Flag::NotEqual);
}

void Selector::call_helper(i64 function, codegen::Register result, codegen::Kept kept) {
    as_.mov(rax, function);
    as_.call_runtime(uses_wide_vectors() ? runtime_.call_helper_wide : runtime_.call_helper[static_cast<size_t>(kept)]);
    if (result != codegen::no_register) as_.mov(Reg64(result), rax);
}

void Selector::call_native(codegen::Register target) {
    target == codegen::no_register ? as_.call_runtime(0) : as_.call(Reg64(target));
}

// The function runs on the return stack, of which it needs nothing but its own return address.
void Selector::call_leaf(const ir::Inst& inst) {
    const codegen::RegisterSet changed(*inst.helper().leaf_registers & ~u64{1 << Xbyak::Operand::RAX});
    const auto keeper = [this](codegen::Register reg) {
        return as_.in_state(CONTROL_OFFSET(captured.general) + reg * i32{sizeof(u64)});
    };
    for (const codegen::Register reg : changed) as_.encode(Opcode::Store, 64, reg, keeper(reg));
    for (size_t i = 0; const Reg64& parameter : {rsi, rdx, rcx, r8}) {
        const ir::Value value = inst.args[i++];
        if (!value || !changed.contains(parameter.getIdx())) continue;
        const Location from = where(value);
        const bool may_be_overwritten = from.is_register() && changed.contains(from.index);
        may_be_overwritten ? as_.encode(Opcode::Load, 64, parameter.getIdx(), keeper(from.index))
                           : copy(parameter, value);
    }
    if (changed.contains(rdi.getIdx())) as_.lea(rdi, ptr[as_.state(0)]);
    as_.mov(rax, reinterpret_cast<u64>(inst.helper().function));
    as_.call(rax);
    for (const codegen::Register reg : changed) as_.encode(Opcode::Load, 64, reg, keeper(reg));
}

// Code that has become unreadable counts as changed.
void Selector::select_verify_code(const ir::Inst& inst) {
    const ir::CheckedCode& code = function_->checked_code[inst.immediate];
    const Reg64 base(allocator_.temporary(false));
    load_literal(base, {.op = Op::address, .immediate = static_cast<i64>(code.address)});
    const size_t size = code.bytes.size();
    const size_t piece = std::min<size_t>(std::bit_floor(size), 8);
    for (size_t next = 0; next < size; next += piece) {
        const size_t at = std::min(next, size - piece);
        u64 expected = 0;
        std::memcpy(&expected, &code.bytes[at], piece);
        as_.mov(rax, expected);
        allocator_.record_stop(StopReason::StaleCode);
        as_.cmp(ptr[base + at], rax.changeBit(static_cast<int>(8 * piece)));
        stop_if(Flag::NotEqual, StopReason::StaleCode);
    }
}

}  // namespace transom::host::x86_64
