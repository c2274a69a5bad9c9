#include "engine/translate/region_lifter.h"

#include <algorithm>

#include "support/bits.h"

namespace transom::engine {

using Kind = guest::Flow::Kind;
using ir::Op;

bool RegionLifter::is_in_reach(u64 pc) const { return fits_signed(static_cast<i64>(pc - ir_.function().pc), 31); }

RegionLifter::Step RegionLifter::lift(u64 pc, guest::Context context) {
    const ir::Function& function = ir_.function();
    Step step{reader_.lift(ir_, pc, context), pc};
    if (step.kind == Kind::Branch) {
        if (const auto outcome = ir_.constant_of(step.value)) {
            step.kind = *outcome ? Kind::Jump : Kind::Next;
            step.value = ir_.address(step.target);
        }
        step.is_direct = is_in_reach(step.target);
    } else if (step.kind >= Kind::Jump && step.kind <= Kind::Return && function.is_code_address(step.value)) {
        step.target = function[step.value].immediate & ~u64{function.layout->ignored_pc_bits};
        step.is_direct = is_in_reach(step.target);
        step.value = ir_.address(step.target);
    }
    // The version that a call or an indirect jump reaches is shared by all that come there.
    if (step.kind == Kind::Call) step.next_context = 0;
    if (step.kind == Kind::Call || step.kind == Kind::Return || !step.is_direct) step.target_context = 0;
    return step;
}

// The call has just put its return address somewhere, so that is likely to be in a register.
ir::Value RegionLifter::recent_address(u64 address) {
    constexpr u32 reach = 24;
    const ir::Function& function = ir_.function();
    const u32 end = function.insts.size();
    for (u32 i = end; i-- > std::max(function.blocks.back().begin, end - std::min(end, reach));) {
        const ir::Value stored = function[i].args[function[i].op == Op::store ? 2 : 0];
        const bool is_kept = function[i].op == Op::store || function[i].op == Op::set;
        if (is_kept && function[stored].op == Op::address && static_cast<u64>(function[stored].immediate) == address) {
            return stored;
        }
    }
    return ir_.address(address);
}

void RegionLifter::end_with_call(ir::Value target, u64 return_address, const ir::Edge& afterwards) {
    const u64 pc = ir_[target].immediate;
    if (has_return_stack_) {
        ir_.end_block(Op::call, afterwards, target, recent_address(return_address));
    } else if (ir_.function().is_code_address(target) && is_in_reach(pc)) {
        ir_.end_block(Op::jump, {.pc = pc});
    } else {
        ir_.end_block(Op::jump_indirect, target);
    }
}

void RegionLifter::offer_system_call(u64 next) {
    const QuickCalls* const quick = reader_.quick_calls();
    if (!quick || quick->calls.empty()) return;
    const auto slot_at = [&slots = ir_.function().layout->slots](u32 offset) {
        return static_cast<ir::Slot>(std::ranges::find(slots, offset, &ir::SlotInfo::offset) - slots.begin());
    };
    const auto number = ir_.constant_of(ir_.get(slot_at(quick->number_offset)));
    const auto call = std::ranges::find(quick->calls, static_cast<u64>(number.value_or(0)), &QuickCalls::Call::number);
    if (!number || call == quick->calls.end()) return;
    const auto [first, second] = quick->argument_offsets;
    const ir::Value answer =
        ir_.call_helper(*call->helper, {ir_.get(slot_at(first)), ir_.get(slot_at(second)), ir_.address(next)});
    const ir::Value is_answered = ir_.compare(ir::Condition::NotEqual, answer, QuickCalls::declined);
    const ir::Slot result = slot_at(quick->result_offset);
    ir_.set(result, ir_.select(is_answered, answer, ir_.get(result)));
    ir_.branch(is_answered, {.pc = next, .probability = 1});
}

void RegionLifter::end_with(const Step& step) {
    if (step.kind == Kind::StopAfter) {
        if (step.reason == ir::StopReason::SystemCall) offer_system_call(step.next());
        ir_.set_origin(step.next());
    }
    if (step.kind == Kind::StopAt || step.kind == Kind::StopAfter) {
        ir_.end_block(Op::stop, step.value, static_cast<i64>(step.reason));
    } else {
        ir_.end_block(step.kind == Kind::Return && has_return_stack_ ? Op::return_to : Op::jump_indirect, step.value);
    }
}

}  // namespace transom::engine
