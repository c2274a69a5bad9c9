#include "engine/hot/hot_plan.h"

#include <algorithm>

namespace transom::engine {

using Kind = guest::Flow::Kind;

namespace {

constexpr u32 max_nodes = 700;
constexpr u32 max_inlined_nodes = 40;
constexpr u32 max_copied_tail = 24;
// A path that has run much less often than the entry stays in cold code, until it is hot in its own right.
constexpr u32 rarest_path = 128;
constexpr u32 entries_without_profile = 1000;
constexpr float share_of_newly_hot = 0.2F;
// A branch that takes its rarer way less often than this is predicted well enough.
constexpr float least_select_share = 0.05F;
// An indirect jump is predicted if it has changed its target no more than once in this many times. The first two
// changes are free, as they may be the first use and the binding of a symbol.
constexpr u32 steady_jumps = 32;
constexpr u32 free_changes = 2;
constexpr unsigned max_select_instructions = 5;
constexpr unsigned max_selected_slots = 3;

Key node_key(HotPlan::Point point, u64 origin) {
    const u64 call = point.return_address ? (point.return_address - origin) << 33 | u64{1} << 32 : 0;
    return {static_cast<u32>(point.pc - origin) | call, point.context};
}

}  // namespace

HotPlan::HotPlan(Survey& survey, CodeCache& cache, const Options& options)
    : survey_(survey),
      cache_(cache),
      has_return_stack_(options.return_stack),
      has_profile_(options.tiering == Tiering::Adaptive),
      instructions_per_node_(options.instrumenter ? Instrumenter::typical_block_instructions : 1) {}

HotPlan::Node* HotPlan::find(Point point) {
    const u32* index = index_.find(node_key(point, start_.pc));
    // The nodes of a callee that was not inlined after all are gone, though their keys stay.
    if (!index || *index >= nodes_.size()) return nullptr;
    Node& node = nodes_[*index];
    return node.point() == point ? &node : nullptr;
}

void HotPlan::make(const ir::StateLayout& layout, Key key) {
    start_ = {key.pc, key.context};
    mode_ = key.mode;
    nodes_.reserve(max_nodes + max_inlined_nodes);
    branches_.clear();
    absorbed_.clear();
    survey_.start(layout, key.pc, mode_);
    const std::optional<Region> start = cache_.cold_region(key);
    entries_ = has_profile_ && start ? start->entry_count() : entries_without_profile;

    // Code that is hot already is copied if that is cheap, or closes a loop. Otherwise it is joined.
    copies_hot_code_ = true;
    follow_paths();
    const u32 copied = nodes_.size() - std::min<u32>(nodes_.size(), nodes_before_copying_.value_or(max_nodes));
    if (copied * instructions_per_node_ > max_copied_tail && nodes_.front().predecessors == 1) {
        copies_hot_code_ = false;
        follow_paths();
    }

    bool has_loop = false;
    shaped_slots_ = {};
    for (Node& node : nodes_) {
        if (node.kind == Kind::Branch && layout.branches_to_select) try_selecting(node);
        const bool jumps = (node.kind == Kind::Branch || node.kind == Kind::Jump) && !node.is_prelude;
        has_loop |= jumps && node.is_direct && node.target <= node.pc && find(node.target_point());
        shaped_slots_ = shaped_slots_ | node.unboxed | node.shaped;
    }
    if (!has_loop) shaped_slots_ = {};
}

void HotPlan::follow_paths() {
    nodes_.clear();
    index_.clear();
    nodes_before_copying_.reset();
    node_limit_ = max_nodes / instructions_per_node_;
    std::vector<Path> paths{{entries_, start_}};
    while (!paths.empty()) {
        const auto hottest = std::max_element(paths.begin(), paths.end());
        const Path path = *hottest;
        paths.erase(hottest);
        explore(path, paths);
    }
}

void HotPlan::absorb_profile(Point point) {
    const std::optional<Region> region = cache_.cold_region(key_of(point));
    if (!region || std::exchange(absorbed_[key_of(point)], true)) return;
    u32 reached = region->entry_count();
    for (const i32* counter = region->counters; const CountedBranch branch : region->translation->parts().branches) {
        BranchCounts& counts = branches_[key_of({point.pc + branch.pc, branch.context})];
        const i32 value = *++counter;
        switch (branch.kind) {
            case CountedBranch::FallsThrough:
                counts.reached += std::exchange(reached, value);
                counts.fell_through += reached;
                break;
            case CountedBranch::LastTarget:
                // Several cold regions may hold the same jump.
                if (value != counts.last_target) counts.changed_target += std::min(reached, counts.reached);
                if (reached > counts.reached) counts.last_target = value;
                counts.reached += reached;
                break;
            case CountedBranch::ChangesTarget:
                counts.changed_target += std::max<u32>(value, free_changes) - free_changes;
        }
    }
}

void HotPlan::predict_from_profile(Node& node) {
    const BranchCounts* const counts = branches_.find(key_of(node.point()));
    if (!counts || counts->reached / steady_jumps <= counts->changed_target) return;
    const u64 target = node.pc + counts->last_target;
    if (!survey_.can_predict(node.pc, target)) return;
    node.target = target;
    node.is_predicted = node.may_stray = true;
}

bool HotPlan::explore(Path path, std::vector<Path>& forks) {
    const u64 return_address = path.start.return_address;
    survey_.start_path(path.start.pc);
    for (Point point = path.start;;) {
        if (Node* known = find(point)) {
            ++known->predecessors;
            return true;
        }
        if (nodes_.size() >= node_limit_) return false;
        const Survey::Summary summary = survey_.summarize(point.pc, point.context);
        if (summary.kind == Kind::Truncated) return false;
        // A region that begins by reading the flags has to work them out the slow way.
        const bool can_join = !return_address && point != start_ && summary.flags != Survey::Fate::Read;
        if (can_join && !(copies_hot_code_ && nodes_before_copying_) && cache_.is_hot(key_of(point))) {
            if (!copies_hot_code_) return true;
            nodes_before_copying_ = nodes_.size();
        }
        absorb_profile(point);
        index_[node_key(point, start_.pc)] = nodes_.size();
        Node& node = nodes_.emplace_back(Node{summary, return_address, path.count});
        point = node.next_point();
        const bool transfers = node.kind == Kind::Jump || node.kind == Kind::Call;
        if (transfers && !node.is_direct && !node.is_predicted) predict_from_profile(node);
        switch (node.kind) {
            case Kind::Next: break;
            case Kind::Branch: fork(node, forks); return true;
            case Kind::Jump:
                if (node.is_direct || (node.is_predicted && (follows_predictions_ || !return_address))) {
                    forks.push_back({path.count, node.target_point()});
                } else if (return_address) {
                    ++inlined_returns_;
                }
                return true;
            case Kind::Call:
                if (return_address) return false;
                node.inlines = (node.is_direct || node.is_predicted) && has_return_stack_ && try_inlining(node, true);
                if (node.inlines && inlined_returns_ > 1) forks.push_back({0, point});
                if (has_return_stack_) forks.push_back({path.count, point});
                return true;
            case Kind::Return: ++inlined_returns_; return true;
            default: return false;
        }
    }
}

void HotPlan::fork(Node& node, std::vector<Path>& forks) {
    u32 reached = node.count;
    node.taken = 0.5F;
    if (const BranchCounts* counts = branches_.find(key_of(node.point())); counts && counts->reached > 0) {
        reached = counts->reached;
        node.taken = 1 - std::min(1.0F, static_cast<float>(counts->fell_through) / static_cast<float>(reached));
    } else if (has_profile_) {
        reached = 0;
    }
    // The counts may be older than whatever has made this region hot.
    if (key_of(node.target_point()) == key_of(start_)) node.taken = std::max(node.taken, share_of_newly_hot);
    if (key_of(node.next_point()) == key_of(start_)) node.taken = std::min(node.taken, 1 - share_of_newly_hot);
    for (const auto& [point, share] :
         {std::pair(node.next_point(), 1 - node.taken), std::pair(node.target_point(), node.taken)}) {
        const auto count = has_profile_ ? static_cast<u32>(static_cast<float>(reached) * share) : reached - 1;
        const bool is_wanted = count > entries_ / rarest_path || find(point);
        if (is_wanted && survey_.is_in_reach(point.pc)) forks.push_back({count, point});
    }
}

// A callee is inlined if the paths that it usually takes are short and make no calls. Failing that, a PLT stub that
// leads to it still is.
bool HotPlan::try_inlining(const Node& call, bool follows_predictions) {
    follows_predictions_ = follows_predictions;
    const u32 before = nodes_.size();
    node_limit_ = before + max_inlined_nodes / instructions_per_node_;
    inlined_returns_ = 0;
    bool fits = true;
    for (std::vector<Path> paths{{call.count, {.pc = call.target, .return_address = call.next()}}};
         fits && !paths.empty();) {
        const Path path = paths.back();
        paths.pop_back();
        fits = explore(path, paths);
    }
    node_limit_ = max_nodes / instructions_per_node_;
    if (fits && inlined_returns_ > 0) return true;
    const bool met_prediction =
        std::any_of(nodes_.begin() + before, nodes_.end(), [](const Node& node) { return node.is_predicted; });
    nodes_.resize(before);
    return follows_predictions && met_prediction && try_inlining(call, false);
}

HotPlan::Arm HotPlan::arm_from(Point start) {
    Arm arm{start};
    for (unsigned steps = 0; steps <= max_select_instructions; ++steps) {
        const Node* node = find(arm.end);
        if (!node || !node->is_cheap || node->predecessors > 1) break;
        arm.length += node->kind == Kind::Next ? 1 : 0;
        arm.written = arm.written | node->written;
        arm.end = node->kind == Kind::Next ? node->next_point() : node->target_point();
    }
    return arm;
}

void HotPlan::try_selecting(Node& branch) {
    if (!branch.is_direct || std::min(branch.taken, 1 - branch.taken) < least_select_share) return;
    const Arm taken = arm_from(branch.target_point());
    const Arm fallen = arm_from(branch.next_point());
    branch.selects = taken.end == fallen.end && taken.length + fallen.length <= max_select_instructions &&
                     (taken.written | fallen.written).size() <= max_selected_slots;
}

}  // namespace transom::engine
