#include "engine/hot_lifter.h"

#include <algorithm>

namespace transom::engine {

using Kind = guest::Flow::Kind;
using ir::Op;

namespace {

// The guest's compiler has chosen a layout, which stands unless the profile is clearly against it.
constexpr float worth_inverting = 0.65F;

}  // namespace

bool HotLifter::lift_plan() {
    ir::Function& function = ir_.function();
    if (!plan_.find(function.pc, 0)) return false;
    targets_.clear();
    edge_to({function.pc, 0}, 1);
    while (const auto next = next_target()) {
        Target target = targets_[*next];
        lift_block(target);
        targets_[*next] = target;
    }
    // Edges that a front end made itself leave the region.
    for (ir::Edge& edge : function.edges) {
        if (edge.block != ir::no_block) edge.block = targets_[edge.block].block;
    }
    return reader_.instruction_count() > 0;
}

// Where the last block ends up, if that is still to do, or else the hottest.
std::optional<u32> HotLifter::next_target() const {
    const ir::Function& function = ir_.function();
    const auto is_open = [&](ir::BlockId index) {
        return index != ir::no_block && targets_[index].block == ir::no_block && targets_[index].node;
    };
    for (size_t back = 1; back <= 2 && back < function.insts.size(); ++back) {
        const ir::Inst& inst = function[function.insts.size() - back];
        if (!has(inst.op, ir::HasEdge)) break;
        if (is_open(function.edge_of(inst).block)) return function.edge_of(inst).block;
    }
    std::optional<u32> best;
    const auto heat = [&](u32 index) { return targets_[index].node ? targets_[index].node->count + 1 : 0; };
    for (u32 index = 0; index < targets_.size(); ++index) {
        if (targets_[index].block == ir::no_block && (!best || heat(index) > heat(*best))) best = index;
    }
    return best;
}

ir::Edge HotLifter::edge_to(Point point, float probability, bool polls) {
    ir::Edge edge{.pc = point.pc, .probability = probability, .polls = polls};
    Node* const node = plan_.find(point.pc, point.return_address);
    if (!node && !point.return_address) return edge;
    if (node && node->target) {
        edge.block = *node->target;
    } else {
        edge.block = targets_.size();
        targets_.push_back({point, node});
        if (node) node->target = edge.block;
    }
    return edge;
}

void HotLifter::lift_block(Target& target) {
    target.block = start_block(target.point.pc);
    if (!target.node) {
        poll_if_backward(target.point.return_address, target.point.pc);
        return leave_callee(ir_.address(target.point.pc), target.point.return_address);
    }
    ir_.function().blocks.back().is_entry = target.node->predecessors > 1 && !target.point.return_address;
    for (Node* node = target.node;;) {
        const std::optional<Point> next = lift_instruction(*node);
        if (!next) return;
        node = plan_.find(next->pc, next->return_address);
        if (!node || node->predecessors > 1 || node->target || std::exchange(node->is_lifted, true)) {
            return ir_.end_block(Op::jump, edge_to(*next, 1));
        }
    }
}

std::optional<HotLifter::Point> HotLifter::lift_instruction(Node& node) {
    const Step step = lift(node.pc);
    const u64 inside = node.return_address;
    switch (step.kind) {
        case Kind::Next: return Point{step.next(), inside};
        case Kind::Branch: return lift_branch(node, step);
        case Kind::Jump:
            if (step.is_direct) {
                poll_if_backward(node.pc, step.target);
                return Point{step.target, inside};
            }
            inside ? leave_callee(step.value, inside) : end_with(step);
            break;
        case Kind::Call:
            if (node.inlines && step.is_direct) return Point{step.target, step.next()};
            if (step.is_direct) poll_if_backward(std::max(node.pc, inside), step.target);
            end_with_call(step.value, step.next(), edge_to({step.next(), inside}, 1));
            break;
        case Kind::Return:
            if (inside) return lift_inlined_return(node, step);
            end_with(step);
            break;
        case Kind::Truncated: ir_.end_block(Op::jump_indirect, ir_.address(node.pc)); break;
        default: end_with(step); break;
    }
    return std::nullopt;
}

std::optional<HotLifter::Point> HotLifter::lift_branch(const Node& node, const Step& step) {
    const Point taken{step.target, node.return_address};
    const Point fallen{step.next(), node.return_address};
    if (!step.is_direct) {
        ir_.branch(step.value, {}, ir_.address(step.target));
        return fallen;
    }
    const bool polls = poll_before_branch(step, node.pc, node.taken >= ir::likely_threshold);
    const bool has_taken = plan_.find(taken.pc, taken.return_address);
    const bool has_fallen = plan_.find(fallen.pc, fallen.return_address);
    if (node.taken < (has_taken && !has_fallen ? 0.5F : worth_inverting)) {
        ir_.branch(step.value, edge_to(taken, node.taken, polls));
        return fallen;
    }
    ir_.branch(ir_.compare(ir::Condition::Equal, step.value, 0), edge_to(fallen, 1 - node.taken));
    if (polls) poll_if_backward(node.pc, step.target);
    return taken;
}

std::optional<HotLifter::Point> HotLifter::lift_inlined_return(const Node& node, const Step& step) {
    const ir::Value goes_elsewhere = ir_.compare(ir::Condition::NotEqual, step.value, ir_.address(node.return_address));
    ir_.branch(goes_elsewhere, {.probability = 0}, step.value);
    return Point{node.return_address, 0};
}

void HotLifter::leave_callee(ir::Value target, u64 return_address) {
    end_with_call(target, return_address, edge_to({return_address, 0}, 1));
}

}  // namespace transom::engine
