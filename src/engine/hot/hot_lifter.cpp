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
// Compiled code sets or reads the flags within a few instructions, and each look costs a lifting.
constexpr unsigned max_look_ahead = 48;
// A loop needs two versions: for its first round, and for the others.
constexpr unsigned free_versions = 2;
// Each version may give the blocks after it another, so these two keep a region from growing exponentially.
constexpr unsigned max_versions = 4;
constexpr size_t max_versioned_size = 8000;
// Each side exit makes the allocator go over its block again.
constexpr size_t max_block_size = 4000;
// In a loop this short, the poll and the taken jump cost as much as the work. So if it mostly goes round again, its
// block holds it twice.
constexpr unsigned max_unrolled_instructions = 8;
constexpr size_t max_unrolled_size = 120;
constexpr float worth_unrolling = 0.9F;

}  // namespace

bool HotLifter::lift_plan(guest::Context context) {
    ir::Function& function = ir_.function();
    if (!plan_.find({function.pc, context})) return false;
    edge_to({function.pc, context}, {});
    while (const auto next = next_target()) {
        const Point point = targets_[*next].point;
        targets_[*next].block = ir_.start_block(point.pc, point.context);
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
        return targets_[index].node && !targets_[index].is_fallback ? targets_[index].node->count + 1 : 0;
    };
    const auto is_open = [&](u32 index) { return index != ir::no_block && targets_[index].block == ir::no_block; };
    if (const ir::Function& function = ir_.function(); !function.blocks.empty()) {
        const auto edges = function.edges_of(function.blocks.size() - 1);
        const bool ends_in_edge = has(function.insts.back().op, ir::HasEdge);
        for (size_t back = 1; ends_in_edge && back <= std::min<size_t>(2, edges.size()); ++back) {
            const ir::Edge& edge = edges[edges.size() - back];
            const bool is_likely = edge.probability >= ir::likely_threshold;
            if (is_likely && is_open(edge.block) && heat(edge.block) > 0) return edge.block;
        }
    }
    std::optional<u32> best;
    for (u32 index = 0; index < targets_.size(); ++index) {
        if (is_open(index) && (!best || heat(index) > heat(*best))) best = index;
    }
    return best;
}

void HotLifter::lift_block(const Target& target) {
    has_offered_poll_ = false;
    loop_to_unroll_.reset();
    if (target.calls_state_pc) {
        return call_and_return_to(ir_.load_state(ir::Type::I64, sizeof(u64), ir_.function().layout->pc_offset),
                                  target.point);
    }
    target.forms.complete(ir_);
    // A poll here would observe the flags that the block is given, and so make each edge to it compute them. It had
    // better wait for the first way out, by when the block has usually set them anew.
    const bool poll_would_cost_flags = !flags_.empty() && !drops_dead_flags_ && target.node;
    if (!poll_would_cost_flags) offer_poll(target.point.pc);
    if (!target.node) return call_and_return_to(ir_.address(target.point.pc), {target.point.return_address});
    if (target.is_fallback) {
        const std::optional<Point> next = lift_instruction(*target.node);
        if (next) ir_.end_block(Op::jump, edge_out(*next));
        return;
    }
    // Other regions know of no inlined call and no forms.
    const bool suits_any_caller = !target.point.return_address && target.forms == EntryForms{};
    ir_.function().blocks.back().is_entry = target.node->predecessors > 1 && suits_any_caller;
    loop_to_unroll_ = target.point;
    unsigned length = 0;
    for (Node* node = target.node;;) {
        const size_t size = ir_.function().insts.size() - ir_.function().blocks.back().begin;
        if (++length > max_unrolled_instructions || size > max_unrolled_size) loop_to_unroll_.reset();
        guard_boxes(*node);
        const std::optional<Point> next = lift_instruction(*node);
        if (!next) return;
        const Node& previous = *std::exchange(node, plan_.find(*next));
        if (node == target.node && unrolls(previous)) {
            loop_to_unroll_.reset();
        } else if (starts_new_block(node, previous)) {
            return jump_to(*next);
        }
    }
}

bool HotLifter::starts_new_block(const Node* node, const Node& previous) const {
    if (!node || node->version) return true;
    const u32 paths_from_this_block = previous.selects ? 2 : 1;
    const bool other_paths_join = node->predecessors > paths_from_this_block;
    const ir::Function& function = ir_.function();
    return other_paths_join || function.insts.size() - function.blocks.back().begin > max_block_size;
}

// In a loop, it pays to find out once that a slot holds a proper box.
void HotLifter::guard_boxes(Node& node) {
    std::optional<ir::Edge> fallback;
    for (const Slot slot : node.unboxed & plan_.shaped_slots()) {
        if (ir_.holds_box(slot)) continue;
        if (!fallback) fallback = edge_to_new({.point = node.point(), .node = &node, .is_fallback = true});
        fallback->probability = 0;
        ir_.branch(ir_.function().layout->forms.is_no_box(ir_, ir_.get(slot)), *fallback);
        ir_.assume_box(slot);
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
    if (node.may_stop) drop_flags_if_dead(node.point());
    if (node.kind != Kind::Next) offer_poll(node.pc);
    Step step = lift(node.pc, node.context);
    node.is_lifted = true;
    if (node.is_predicted && !step.is_direct) {
        if (node.may_stray && node.kind == Kind::Call) {
            guard_call(step.value, node.target, {step.next()});
        } else if (node.may_stray && inside) {
            guard_call(step.value, node.target, {inside});
        } else {
            guard_target(step.value, node.target);
        }
        step.value = ir_.address(node.target);
        step.target = node.target;
        step.is_direct = true;
    }
    switch (step.kind) {
        case Kind::Next: return Point{step.next(), step.next_context, inside};
        case Kind::Branch: return node.selects ? lift_select(node, step) : lift_branch(node, step);
        case Kind::Jump:
            if (step.is_direct) return Point{step.target, step.target_context, inside};
            if (inside) {
                call_and_return_to(step.value, {inside});
            } else {
                end_with(step);
            }
            break;
        case Kind::Call:
            if (node.inlines && step.is_direct) return Point{.pc = step.target, .return_address = step.next()};
            if (step.is_direct) drop_flags_if_dead({step.target});
            call_and_return_to(step.value, {.pc = step.next(), .return_address = inside});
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
    const Point taken{step.target, step.target_context, node.return_address};
    const Point fallen{step.next(), step.next_context, node.return_address};
    if (!step.is_direct) {
        ir_.branch(step.value, {}, ir_.address(step.target));
        return fallen;
    }
    const bool is_inverted = inverts(node, taken, fallen);
    const Point onward = is_inverted ? taken : fallen;
    const Point aside = is_inverted ? fallen : taken;
    // If neither way wants the flags, they need not even be kept across the branch.
    if (fate_of_flags(onward) == Fate::Overwritten) drop_flags_if_dead(aside);
    if (is_inverted) {
        branch_to(aside, ir_.compare(ir::Condition::Equal, step.value, 0), 1 - node.taken);
    } else {
        branch_to(aside, step.value, node.taken);
    }
    return onward;
}

// Whether the block is to go on at the branch's target.
bool HotLifter::unrolls(const Node& node) const {
    const bool closes_loop = node.kind == Kind::Branch && loop_to_unroll_ == node.target_point();
    return closes_loop && node.taken >= worth_unrolling;
}

bool HotLifter::inverts(const Node& node, Point taken, Point fallen) {
    if (unrolls(node)) return true;
    const Node* const taken_node = plan_.find(taken);
    // Then there is no layout of the guest's to keep.
    const bool only_target_is_in_region = taken_node && !plan_.find(fallen);
    if (node.taken < (only_target_is_in_region ? 0.5F : worth_inverting)) return false;
    if (!taken_node) return true;
    // Code that has its place already can only be jumped to.
    EntryForms offer = offer_for(taken);
    const auto version = version_for(*taken_node, offer);
    return !version || targets_[*version].block == ir::no_block;
}

HotLifter::Point HotLifter::lift_select(const Node& node, const Step& step) {
    const Point taken{step.target, step.target_context, node.return_address};
    const Point fallen{step.next(), step.next_context, node.return_address};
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
        lift(node.pc, node.context);
        node.is_lifted = true;
        point = node.kind == Kind::Next ? node.next_point() : node.target_point();
    }
}

// Jumping elsewhere may leave the return stack a frame short, which only costs a lookup.
void HotLifter::guard_target(Value target, u64 expected) {
    ir_.branch(ir_.compare(ir::Condition::NotEqual, target, ir_.address(expected)), {.probability = 0}, target);
}

// For a prediction that may fail often. No value outlives its block, so the target travels in the state's PC.
void HotLifter::guard_call(Value target, u64 expected, Point continuation) {
    ir_.store_state(ir::Type::I64, sizeof(u64), ir_.function().layout->pc_offset, target);
    ir::Edge edge = edge_to_new({.point = continuation, .calls_state_pc = true});
    edge.probability = 0;
    ir_.branch(ir_.compare(ir::Condition::NotEqual, target, ir_.address(expected)), edge);
}

void HotLifter::branch_to(Point point, Value condition, float probability) {
    ir::Edge edge = edge_to(point, offer_for(point));
    edge.probability = probability;
    std::array<Value, ir::max_slots> flags;
    for (const Slot slot : flags_) flags[slot] = ir_.held(slot);
    const EntryForms stripped = strip_for(edge);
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

EntryForms HotLifter::offer_for(Point point) {
    EntryForms offer = EntryForms::offered(ir_, plan_.shaped_slots());
    if (holds_flags() && plan_.find(point) && fate_of_flags(point) == Fate::Read) {
        offer.tag = ir_.constant_of(ir_.held(*flags_));
    }
    return offer;
}

// Gives the version to use, or else reduces the offer to the forms of a new one.
std::optional<u32> HotLifter::version_for(const Node& node, EntryForms& offer) const {
    std::optional<u32> best;
    unsigned count = 0;
    for (auto index = node.version; index; index = targets_[*index].other_version, ++count) {
        const EntryForms& forms = targets_[*index].forms;
        if (forms == offer) return index;
        if (forms.admits(offer) && (!best || forms.count() > targets_[*best].forms.count())) best = index;
    }
    const bool has_room = count < max_versions && ir_.function().insts.size() <= max_versioned_size;
    if (!has_room) {
        // One more that assumes nothing admits every later offer, so it is the last.
        if (!best) offer = {};
        return best;
    }
    if (count < free_versions) return std::nullopt;
    // Without the tag, reading the flags takes a helper call, which is far worse than a larger region.
    const bool best_keeps_tag = best && targets_[*best].forms.tag == offer.tag;
    if (best_keeps_tag) return best;
    // The forms keep changing, so the new version gives up those that differ, to admit more paths.
    if (!best && !offer.tag) offer = offer.common_with(targets_[*node.version].forms);
    return std::nullopt;
}

ir::Edge HotLifter::edge_to(Point point, EntryForms offer) {
    Node* const node = plan_.find(point);
    if (!node) return edge_out(point);
    if (const auto version = version_for(*node, offer)) return {point.pc, point.context, *version};
    const ir::Edge edge = edge_to_new({point, node, offer, false, node->version});
    node->version = edge.block;
    return edge;
}

ir::Edge HotLifter::edge_out(Point point) {
    return point.return_address ? edge_to_new({point}) : ir::Edge{point.pc, point.context};
}

ir::Edge HotLifter::edge_to_new(const Target& target) {
    targets_.push_back(target);
    return {target.point.pc, target.point.context, static_cast<ir::BlockId>(targets_.size() - 1)};
}

EntryForms HotLifter::strip_for(const ir::Edge& edge) {
    return edge.block == ir::no_block ? EntryForms{} : targets_[edge.block].forms.strip(ir_);
}

HotLifter::Fate HotLifter::fate_of_flags(Point point) {
    unsigned steps_left = flags_.empty() ? 0 : max_look_ahead;
    forks_met_.clear();
    return follow_flags(point, steps_left);
}

// Follows each way that control can go from here, until something happens to the flags. They are overwritten only if
// all ways agree. One that comes round to a fork again has nothing to add.
HotLifter::Fate HotLifter::follow_flags(Point point, unsigned& steps_left) {
    while (steps_left > 0) {
        --steps_left;
        const Node* const node = plan_.find(point);
        if (!node && !drops_dead_flags_) break;
        const Survey::Summary& summary = node ? *node : survey_.look_at(point.pc, point.context);
        if (summary.flags != Fate::Kept) return summary.flags;
        const Point next{summary.next(), summary.next_context, point.return_address};
        const Point target{summary.target, summary.target_context, point.return_address};
        if (summary.kind == Kind::Next) {
            point = next;
        } else if (summary.kind == Kind::Return || !summary.is_direct || summary.is_prelude) {
            break;
        } else if (summary.kind == Kind::Branch) {
            if (std::ranges::find(forks_met_, point) != forks_met_.end()) return Fate::Overwritten;
            forks_met_.push_back(point);
            if (const Fate fate = follow_flags(next, steps_left); fate != Fate::Overwritten) return fate;
            point = target;
        } else {
            point = summary.kind == Kind::Call ? Point{.pc = target.pc, .return_address = next.pc} : target;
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
