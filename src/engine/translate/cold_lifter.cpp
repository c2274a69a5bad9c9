#include "engine/translate/cold_lifter.h"

#include <algorithm>

namespace transom::engine {

using Kind = guest::Flow::Kind;
using ir::Op;

// A region ends at the first branch or call after such a boundary. A longer one would mostly be code that never runs,
// and regions that start a little apart end together, to share what follows.
constexpr u64 seam_distance = 64;

void ColdLifter::poll_if_backward(u64 from, u64 to) {
    if (to > from || std::exchange(has_polled_, true)) return;
    ir_.set_origin(to);
    ir_.emit(Op::poll, ir::Type::I64);
}

bool ColdLifter::poll_before_branch(const Step& step, size_t first) {
    if (step.target > step.pc || step.is_prelude || has_polled_) return false;
    const auto built = std::span(ir_.function().insts).subspan(first);
    if (std::any_of(built.begin(), built.end(), [](const ir::Inst& inst) { return has(inst.op, ir::Effect); })) {
        return true;
    }
    poll_if_backward(step.pc, step.pc);
    return false;
}

bool ColdLifter::lift_region(guest::Context context, Limits limits, std::vector<CountedBranch>& counted_branches) {
    const u64 start = ir_.function().pc;
    counted_branches.clear();
    ir_.start_block(start, context);
    if (limits.counts) ir_.emit(Op::count_entry, ir::Type::I64);

    bool has_room = true;
    for (u64 pc = start;;) {
        const size_t first = ir_.function().insts.size();
        const Step step = has_room ? lift(pc, context) : Step{{.kind = Kind::Truncated}};
        if (step.kind == Kind::Truncated) {
            ir_.end_block(Op::jump, {.pc = pc, .context = context});
            return reader_.instruction_count() > 0;
        }
        pc = step.next();
        const guest::Context before = std::exchange(context, step.next_context);
        const bool is_at_seam = step.kind != Kind::Next && !step.is_prelude && (pc ^ start) >= seam_distance;
        has_room = !is_at_seam && reader_.instruction_count() < limits.instructions;
        if (limits.counts && !step.is_direct && (step.kind == Kind::Call || step.kind == Kind::Jump)) {
            for (const auto kind : {CountedBranch::LastTarget, CountedBranch::ChangesTarget}) {
                counted_branches.push_back({static_cast<i32>(step.pc - start), before, kind});
            }
            const ir::Value distance = ir_.sub(step.value, ir_.address(step.pc), ir::Type::I32);
            ir_.emit(Op::count_changes, ir::Type::I32, {distance}, 0, std::ssize(counted_branches) - 1);
        }
        if (step.kind == Kind::Branch) {
            const bool polls = step.is_direct && poll_before_branch(step, first);
            ir_.branch(step.value, {.pc = step.target, .context = step.target_context, .polls = polls},
                       step.is_direct ? ir::no_value : ir_.address(step.target));
            if (limits.counts) {
                counted_branches.push_back({static_cast<i32>(step.pc - start), before});
                ir_.emit(Op::count, ir::Type::I64, {}, 0, std::ssize(counted_branches));
            }
        } else if (step.kind == Kind::Call) {
            if (step.is_direct && !limits.counts) poll_if_backward(step.pc, step.target);
            const bool goes_on = has_return_stack_ && has_room;
            const ir::BlockId next = goes_on ? ir_.function().blocks.size() : ir::no_block;
            end_with_call(step.value, pc, {.pc = pc, .block = next});
            if (!goes_on) return true;
            ir_.start_block(pc);
            has_polled_ = false;
        } else if (step.kind == Kind::Jump && step.is_direct) {
            poll_if_backward(step.pc, step.target);
            ir_.end_block(Op::jump, {.pc = step.target, .context = step.target_context});
            return true;
        } else if (step.kind != Kind::Next) {
            end_with(step);
            return true;
        }
    }
}

}  // namespace transom::engine
