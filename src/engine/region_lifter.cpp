#include "engine/region_lifter.h"

#include <algorithm>
#include <utility>

#include "support/bits.h"

namespace transom::engine {

using Kind = guest::Flow::Kind;
using ir::Op;

bool RegionLifter::is_in_reach(u64 pc) const { return fits_signed(static_cast<i64>(pc - ir_.function().pc), 31); }

RegionLifter::Step RegionLifter::lift(u64 pc) {
    const ir::Function& function = ir_.function();
    const size_t first = function.insts.size();
    Step step{reader_.lift(ir_, pc), pc};
    if (step.kind == Kind::Next) return step;

    step.has_effects = std::any_of(function.insts.begin() + first, function.insts.end(),
                                   [](const ir::Inst& inst) { return has(inst.op, ir::Effect); });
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
    return step;
}

ir::BlockId RegionLifter::start_block(u64 pc) {
    has_polled_ = false;
    return ir_.start_block(pc);
}

void RegionLifter::poll_if_backward(u64 from, u64 to) {
    if (to > from || std::exchange(has_polled_, true)) return;
    ir_.set_origin(to);
    ir_.emit(Op::poll, ir::Type::I64);
}

bool RegionLifter::poll_before_branch(const Step& step, u64 from, bool is_likely) {
    if (step.target > from || has_polled_) return false;
    if (!is_likely || step.has_effects) return true;
    poll_if_backward(step.pc, step.pc);
    return false;
}

void RegionLifter::end_with_call(ir::Value target, u64 return_address, const ir::Edge& afterwards) {
    const u64 pc = ir_[target].immediate;
    if (has_return_stack_) {
        ir_.end_block(Op::call, afterwards, target, ir_.address(return_address));
    } else if (ir_.function().is_code_address(target) && is_in_reach(pc)) {
        ir_.end_block(Op::jump, {.pc = pc});
    } else {
        ir_.end_block(Op::jump_indirect, target);
    }
}

void RegionLifter::end_with(const Step& step) {
    if (step.kind == Kind::StopAfter) ir_.set_origin(step.next());
    if (step.kind == Kind::StopAt || step.kind == Kind::StopAfter) {
        ir_.end_block(Op::stop, step.value, static_cast<i64>(step.reason));
    } else {
        ir_.end_block(step.kind == Kind::Return && has_return_stack_ ? Op::return_to : Op::jump_indirect, step.value);
    }
}

bool RegionLifter::lift_cold(ColdLimits limits, std::vector<i32>& counted_branches) {
    const u64 start = ir_.function().pc;
    counted_branches.clear();
    start_block(start);
    if (limits.counts) ir_.emit(Op::count_entry, ir::Type::I64);

    for (u64 pc = start;;) {
        const Step step =
            reader_.instruction_count() < limits.instructions ? lift(pc) : Step{{.kind = Kind::Truncated}};
        if (step.kind == Kind::Truncated) {
            ir_.end_block(Op::jump, {.pc = pc});
            return pc != start;
        }
        pc = step.next();
        if (step.kind == Kind::Branch) {
            const bool polls = step.is_direct && poll_before_branch(step, step.pc, true);
            ir_.branch(step.value, {.pc = step.target, .polls = polls},
                       step.is_direct ? ir::no_value : ir_.address(step.target));
            if (limits.counts) {
                counted_branches.push_back(static_cast<i32>(step.pc - start));
                ir_.emit(Op::count, ir::Type::I64, {}, 0, std::ssize(counted_branches));
            }
        } else if (step.kind == Kind::Call) {
            if (step.is_direct) poll_if_backward(step.pc, step.target);
            const bool goes_on = has_return_stack_ && reader_.instruction_count() < limits.instructions;
            const ir::BlockId next = goes_on ? ir_.function().blocks.size() : ir::no_block;
            end_with_call(step.value, pc, {.pc = pc, .block = next});
            if (!goes_on) return true;
            start_block(pc);
        } else if (step.kind == Kind::Jump && step.is_direct) {
            poll_if_backward(step.pc, step.target);
            ir_.end_block(Op::jump, {.pc = step.target});
            return true;
        } else if (step.kind != Kind::Next) {
            end_with(step);
            return true;
        }
    }
}

}  // namespace transom::engine
