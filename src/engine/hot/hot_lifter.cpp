#include "engine/hot/hot_lifter.h"

#include <algorithm>

namespace transom::engine {

using Kind = guest::Flow::Kind;
using ir::Op;
using ir::Slot;
using ir::Value;

namespace {

// The guest's compiler has chosen a layout, which stands unless the profile is clearly against it.
constexpr float worth_inverting = 0.65F;
constexpr unsigned max_look_ahead = 24;
// A loop needs two versions: for its first round, and for the others.
constexpr unsigned free_versions = 2;
constexpr unsigned max_versions = 4;
constexpr size_t max_versioned_size = 8000;
constexpr size_t max_block_size = 4000;

}  // namespace

bool HotLifter::lift_plan() {
    ir::Function& function = ir_.function();
    if (!plan_.find({function.pc})) return false;
    edge_to({function.pc}, {});
    while (const auto next = next_target()) {
        targets_[*next].block = ir_.start_block(targets_[*next].point.pc);
        lift_block(Target(targets_[*next]));
    }
    for (ir::Edge& edge : function.edges) {
        if (edge.block != ir::no_block) edge.block = targets_[edge.block].block;
    }
    if (reader_.instruction_count() == 0) return false;
    if (!drops_dead_flags_) return true;

    for (const Survey::Summary& seen : survey_.looked_at()) reader_.depend_on(seen.pc, seen.length);
    for (const Node& node : plan_.nodes()) {
        if (!node.is_lifted) reader_.depend_on(node.pc, node.length);
    }
    return true;
}

// Where the last block ends up, if that is still to do, or else the hottest.
std::optional<u32> HotLifter::next_target() const {
    const auto heat = [&](u32 index) {
        return targets_[index].node && !targets_[index].is_detour ? targets_[index].node->count + 1 : 0;
    };
    const auto is_open = [&](u32 index) { return index != ir::no_block && targets_[index].block == ir::no_block; };
    if (const ir::Function& function = ir_.function(); !function.blocks.empty()) {
        const auto edges = function.edges_of(function.blocks.size() - 1);
        const bool ends_in_edge = has(function.insts.back().op, ir::HasEdge);
        for (size_t back = 1; ends_in_edge && back <= std::min<size_t>(2, edges.size()); ++back) {
            const ir::Edge& edge = edges[edges.size() - back];
            if (is_open(edge.block) && heat(edge.block) > 0 && edge.probability >= ir::likely_threshold)
                return edge.block;
        }
    }
    std::optional<u32> best;
    for (u32 index = 0; index < targets_.size(); ++index) {
        if (is_open(index) && (!best || heat(index) > heat(*best))) best = index;
    }
    return best;
}

void HotLifter::lift_block(const Target& target) {
    ir::Function& function = ir_.function();
    has_offered_poll_ = false;
    target.forms.complete(ir_);
    // Otherwise the poll waits for the first edge, by when the block has usually set the flags anew.
    if (drops_dead_flags_ || flags_.empty() || !target.node) offer_poll(target.point.pc);
    if (!target.node) return call_and_return_to(ir_.address(target.point.pc), {target.point.return_address});
    if (target.is_detour) {
        const std::optional<Point> next = lift_instruction(*target.node);
        if (next) ir_.end_block(Op::jump, edge_out(*next));
        return;
    }
    function.blocks.back().is_entry =
        target.node->predecessors > 1 && !target.point.return_address && target.forms == SlotForms{};
    for (Node* node = target.node;;) {
        guard_singles(*node);
        const std::optional<Point> next = lift_instruction(*node);
        if (!next) return;
        const u32 paths_here = node->selects ? 2 : 1;
        node = plan_.find(*next);
        if (!node || node->predecessors > paths_here || node->version ||
            function.insts.size() - function.blocks.back().begin > max_block_size) {
            return jump_to(*next);
        }
    }
}

// In a loop, it pays to find out once that a register holds a boxed single.
void HotLifter::guard_singles(Node& node) {
    std::optional<ir::Edge> detour;
    for (const Slot slot : node.singles & plan_.shaped_floats()) {
        if (ir_.holds_single(slot)) continue;
        if (!detour) detour = edge_to_new({{node.pc, node.return_address}, &node, {}, true});
        detour->probability = 0;
        const Value box = ir_.shr(ir_.emit(Op::bits_of, ir::Type::F64, {ir_.get(slot)}), 32);
        ir_.branch(ir_.compare(ir::Condition::NotEqual, box, -1, ir::Type::I32), *detour);
        ir_.assume_single(slot);
    }
}

// ControlFlow::place_polls removes those that are not needed.
void HotLifter::offer_poll(u64 pc) {
    if (std::exchange(has_offered_poll_, true)) return;
    ir_.set_origin(pc);
    ir_.emit(Op::poll, ir::Type::I64);
}

std::optional<HotLifter::Point> HotLifter::lift_instruction(Node& node) {
    const u64 inside = node.return_address;
    if (node.may_stop) drop_flags_if_dead({node.pc, inside});
    if (node.kind != Kind::Next) offer_poll(node.pc);
    Step step = lift(node.pc);
    node.is_lifted = true;
    if (node.is_predicted && !step.is_direct) {
        guard_target(step.value, node.target);
        step.value = ir_.address(node.target);
        step.target = node.target;
        step.is_direct = true;
    }
    switch (step.kind) {
        case Kind::Next: return Point{step.next(), inside};
        case Kind::Branch: return node.selects ? lift_select(node, step) : lift_branch(node, step);
        case Kind::Jump:
            if (step.is_direct) return Point{step.target, inside};
            inside ? call_and_return_to(step.value, {inside}) : end_with(step);
            break;
        case Kind::Call:
            if (node.inlines && step.is_direct) return Point{step.target, step.next()};
            if (step.is_direct) drop_flags_if_dead({step.target});
            call_and_return_to(step.value, {step.next(), inside});
            break;
        case Kind::Return:
            if (inside) {
                guard_target(step.value, inside);
                return Point{inside};
            }
            end_with(step);
            break;
        case Kind::Truncated: ir_.end_block(Op::jump_indirect, ir_.address(node.pc)); break;
        default: end_with(step); break;
    }
    return std::nullopt;
}

HotLifter::Point HotLifter::lift_branch(const Node& node, const Step& step) {
    const Point taken{step.target, node.return_address};
    const Point fallen{step.next(), node.return_address};
    if (!step.is_direct) {
        ir_.branch(step.value, {}, ir_.address(step.target));
        return fallen;
    }
    const Node* const taken_node = plan_.find(taken);
    bool inverts = node.taken >= (taken_node && !plan_.find(fallen) ? 0.5F : worth_inverting);
    if (inverts && taken_node) {
        // Code that has its place already can only be jumped to.
        SlotForms offer = offer_for(taken);
        const auto version = version_for(*taken_node, offer);
        inverts = !version || targets_[*version].block == ir::no_block;
    }
    if (fate_of_flags(inverts ? taken : fallen) == Fate::Overwritten) drop_flags_if_dead(inverts ? fallen : taken);
    if (inverts) {
        branch_to(fallen, ir_.compare(ir::Condition::Equal, step.value, 0), 1 - node.taken);
    } else {
        branch_to(taken, step.value, node.taken);
    }
    return inverts ? taken : fallen;
}

HotLifter::Point HotLifter::lift_select(const Node& node, const Step& step) {
    const Point taken{step.target, node.return_address};
    const Point fallen{step.next(), node.return_address};
    const HotPlan::Arm arm = plan_.arm_from(taken);
    const ir::SlotSet written = arm.written | plan_.arm_from(fallen).written;
    std::array<Value, ir::max_slots> other{};
    for (const Slot slot : written) other[slot] = ir_.get(slot);
    lift_arm(taken, arm.end);
    for (const Slot slot : written) ir_.set(slot, std::exchange(other[slot], ir_.get(slot)));
    lift_arm(fallen, arm.end);
    for (const Slot slot : written) ir_.set(slot, ir_.select(step.value, other[slot], ir_.get(slot)));
    return arm.end;
}

void HotLifter::lift_arm(Point start, Point end) {
    for (Point point = start; point != end;) {
        Node& node = *plan_.find(point);
        lift(node.pc);
        node.is_lifted = true;
        point.pc = node.kind == Kind::Next ? node.next() : node.target;
    }
}

// Jumping elsewhere may leave the return stack a frame short, which only costs a lookup.
void HotLifter::guard_target(Value target, u64 expected) {
    ir_.branch(ir_.compare(ir::Condition::NotEqual, target, ir_.address(expected)), {.probability = 0}, target);
}

void HotLifter::branch_to(Point point, Value condition, float probability) {
    ir::Edge edge = edge_to(point, offer_for(point));
    edge.probability = probability;
    std::array<Value, ir::max_slots> flags;
    for (const Slot slot : flags_) flags[slot] = ir_.held(slot);
    const SlotForms stripped = strip_for(edge);
    drop_flags_if_dead(point);
    ir_.branch(condition, edge);
    stripped.complete(ir_);
    for (const Slot slot : flags_) {
        if (flags[slot]) ir_.set(slot, flags[slot]);
    }
}

void HotLifter::jump_to(Point point) {
    offer_poll(point.pc);
    if (point.return_address && !plan_.find(point)) {
        drop_flags_if_dead(point);
        return call_and_return_to(ir_.address(point.pc), {point.return_address});
    }
    const ir::Edge edge = edge_to(point, offer_for(point));
    strip_for(edge);
    drop_flags_if_dead(point);
    ir_.end_block(Op::jump, edge);
}

void HotLifter::call_and_return_to(Value target, Point continuation) {
    end_with_call(target, continuation.pc, edge_to(continuation, {}));
}

SlotForms HotLifter::offer_for(Point point) {
    SlotForms offer = SlotForms::offered(ir_, plan_.shaped_floats());
    if (holds_flags() && plan_.find(point) && fate_of_flags(point) == Fate::Read) {
        offer.recipe = ir_.constant_of(ir_.held(*flags_));
    }
    return offer;
}

// Gives the version to use, or else reduces the offer to the forms of a new one.
std::optional<u32> HotLifter::version_for(const Node& node, SlotForms& offer) const {
    std::optional<u32> best;
    unsigned count = 0;
    for (auto index = node.version; index; index = targets_[*index].other_version, ++count) {
        const SlotForms& forms = targets_[*index].forms;
        if (forms == offer) return index;
        if (forms.admits(offer) && (!best || forms.count() > targets_[*best].forms.count())) best = index;
    }
    const bool is_full = count >= max_versions || ir_.function().insts.size() > max_versioned_size;
    const bool would_lose_recipe = best && offer.recipe != targets_[*best].forms.recipe;
    if (!is_full && (count < free_versions || would_lose_recipe)) return std::nullopt;
    if (!best && is_full) offer = {};
    if (!best && !is_full && !offer.recipe) offer = offer.common_with(targets_[*node.version].forms);
    return best;
}

ir::Edge HotLifter::edge_to(Point point, SlotForms offer) {
    Node* const node = plan_.find(point);
    if (!node) return edge_out(point);
    if (const auto version = version_for(*node, offer)) return {point.pc, *version};
    const ir::Edge edge = edge_to_new({point, node, offer, false, node->version});
    node->version = edge.block;
    return edge;
}

ir::Edge HotLifter::edge_out(Point point) { return point.return_address ? edge_to_new({point}) : ir::Edge{point.pc}; }

ir::Edge HotLifter::edge_to_new(const Target& target) {
    targets_.push_back(target);
    return {target.point.pc, static_cast<ir::BlockId>(targets_.size() - 1)};
}

SlotForms HotLifter::strip_for(const ir::Edge& edge) {
    return edge.block == ir::no_block ? SlotForms{} : targets_[edge.block].forms.strip(ir_);
}

// Follows the one way that control can go from here, until something happens to the flags.
HotLifter::Fate HotLifter::fate_of_flags(Point point) {
    for (unsigned steps = 0; steps < max_look_ahead && !flags_.empty(); ++steps) {
        const Node* const node = plan_.find(point);
        if (!node && !drops_dead_flags_) break;
        const Survey::Summary& summary = node ? *node : survey_.look_at(point.pc);
        if (summary.flags != Fate::Kept) return summary.flags;
        if (summary.kind == Kind::Next) {
            point.pc = summary.next();
        } else if (summary.kind == Kind::Jump && summary.is_direct) {
            point.pc = summary.target;
        } else if (summary.kind == Kind::Call && summary.is_direct) {
            point = {summary.target, summary.next()};
        } else {
            break;
        }
    }
    return Fate::Unknown;
}

bool HotLifter::holds_flags() const {
    for (const Slot slot : flags_) {
        if (ir_.held(slot) && ir_[ir_.held(slot)].op != Op::undefined) return true;
    }
    return false;
}

void HotLifter::drop_flags_if_dead(Point point) {
    if (!drops_dead_flags_ || !holds_flags() || fate_of_flags(point) != Fate::Overwritten) return;
    for (const Slot slot : flags_) {
        if (ir_.held(slot)) ir_.discard(slot);
    }
}

}  // namespace transom::engine
