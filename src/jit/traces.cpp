#include "jit/traces.h"

#include <algorithm>
#include <utility>

#include "codegen/control_block.h"
#include "ir/passes/control_flow.h"
#include "jit/passes.h"

namespace transom::jit {
namespace {

// All of a trace's values may be alive at once, and each needs a spill cell then.
constexpr unsigned most_values = codegen::spill_count - 12;
// Bounds the time of the analyses, which see each copy's targets. It is enough for 512 opcodes.
constexpr size_t most_repeated_targets = 1 << 18;
constexpr float rounds_of_a_loop = 16;
constexpr float heaviest = 1e12F;
constexpr float cold_share = 1e-3F;

class Tracer {
public:
    explicit Tracer(const Body& body) : body_(body), trace_of_(body.blocks.size()), last_seen_in_(body.locals.size()) {
        find_loops();
    }

    std::vector<Trace> run() {
        const std::vector<u32> arrivals = count_arrivals(body_);
        traces_.reserve(body_.order.size());
        exits_.reserve(2 * body_.order.size());
        bool runs_on = false;
        for (size_t i = 0; i < body_.order.size(); ++i) {
            const BlockId id = body_.order[i];
            const BlockId next = i + 1 < body_.order.size() ? body_.order[i + 1] : no_block;
            const BasicBlock& block = body_.blocks[id];
            if (!runs_on) start_trace(id);
            trace_of_[id] = traces_.size() - 1;
            for (size_t at = 0; at < block.steps.size(); ++at) append(std::span(block.steps).subspan(at), id);
            runs_on = false;
            traces_.back().table = block.table;
            if (block.targets[0] == no_block) continue;

            const bool may_dispatch = !block.is_cold && is_worth_repeating(block.targets[0], arrivals);
            const BlockId onward =
                block.ending() == Op::fork ? aim_branch(id, may_dispatch ? block.targets[0] : next) : block.targets[0];
            if (block.ending() == Op::jump) steps().pop_back();
            runs_on = onward == next && arrivals[next] == 1 && loop_of(next) == loop_of(id) &&
                      body_.blocks[next].is_cold == block.is_cold;
            if (runs_on) continue;
            if (may_dispatch) {
                append(body_.blocks[onward].steps, id);
                traces_.back().table = body_.blocks[onward].table;
            } else {
                steps().push_back({{{.op = Op::jump}}});
                aim_at(onward);
            }
        }
        for (const Exit& exit : exits_) traces_[exit.trace].steps[exit.step].immediate = trace_of_[exit.target];
        for (Trace& trace : traces_) {
            for (u32& target : trace.table) {
                target = trace_of_[target];
                traces_[target].is_in_table = true;
            }
        }
        return std::move(traces_);
    }

private:
    struct Exit {
        size_t trace;
        size_t step;
        BlockId target;
    };

    // The IR's own analysis does it, on an outline of the function. There each different table is a block of its own,
    // so that threaded code is one loop, and not as many nested ones as it has handlers.
    void find_loops() {
        outline_.blocks.resize(body_.blocks.size());
        outline_.edges.reserve(2 * body_.order.size());
        std::vector<bool> is_used(body_.blocks.size());
        for (const BlockId id : body_.order) is_used[id] = true;
        std::map<std::vector<BlockId>, BlockId> table_blocks;
        std::vector<std::span<const BlockId>> tables;
        for (BlockId id = 0; id < body_.blocks.size(); ++id) {
            outline_.blocks[id].first_edge = outline_.edges.size();
            if (!is_used[id]) continue;
            const BasicBlock& block = body_.blocks[id];
            if (block.table.empty()) {
                outline_edges(block.successors());
                continue;
            }
            const auto [known, is_new] = table_blocks.try_emplace(block.table, body_.blocks.size() + tables.size());
            if (is_new) tables.emplace_back(block.table);
            outline_edges({&known->second, 1});
        }
        for (const std::span<const BlockId> table : tables) {
            outline_.blocks.push_back({.first_edge = static_cast<u32>(outline_.edges.size())});
            outline_edges(table);
        }
        ir::ControlFlow().find_loops(outline_);
        depths_.resize(outline_.loops.size());
        for (ir::LoopId loop = depths_.size(); loop-- > 0;) depths_[loop] = 1 + depth_of(outline_.loops[loop].parent);
    }
    void outline_edges(std::span<const BlockId> targets) {
        for (const BlockId target : targets) outline_.edges.push_back({.block = target});
    }
    ir::LoopId loop_of(BlockId id) const { return outline_.blocks[id].loop; }
    unsigned depth_of(ir::LoopId loop) const { return loop == ir::no_loop ? 0 : depths_[loop]; }

    float weight_of(BlockId id) const {
        float weight = 1;
        for (unsigned depth = depth_of(loop_of(id)); depth > 0 && weight < heaviest; --depth)
            weight *= rounds_of_a_loop;
        return body_.blocks[id].is_cold ? weight * cold_share : weight;
    }

    // A block that only dispatches is copied to those that lead to it. In an interpreter's loop that saves a jump for
    // each instruction, and each copy has its own prediction.
    bool is_worth_repeating(BlockId id, const std::vector<u32>& arrivals) const {
        const BasicBlock& block = body_.blocks[id];
        return block.steps[0].op == Op::dispatch && arrivals[id] * block.table.size() <= most_repeated_targets;
    }

    std::vector<TraceStep>& steps() { return traces_.back().steps; }
    void start_trace(BlockId id) {
        traces_.push_back({.weight = weight_of(id)});
        steps().reserve(std::min<size_t>(body_.blocks[id].steps.size() + 8, most_values));
        values_ = 0;
    }

    // Appends the first of the steps. A call stays with its arguments.
    void append(std::span<const Step> rest, BlockId id) {
        const Step& step = rest.front();
        if (steps().empty() || steps().back().op != Op::argument) {
            const auto arguments =
                std::ranges::find_if(rest, [](const Step& next) { return next.op != Op::argument; }) - rest.begin();
            if (values_ + arguments > most_values) {
                steps().push_back({{{.op = Op::jump, .immediate = std::ssize(traces_)}}});
                start_trace(id);
            }
        }
        const u32 trace = traces_.size();
        for (const Local arg : step.args) {
            if (arg && !body_.is_constant(arg) && std::exchange(last_seen_in_[arg], trace) != trace) ++values_;
        }
        last_seen_in_[step.result] = trace;
        if (step.result && step.op != Op::copy) ++values_;
        steps().push_back({step});
    }

    // Gives the way that the branch does not take.
    BlockId aim_branch(BlockId id, BlockId next) {
        auto [taken, onward] = body_.blocks[id].targets;
        const bool is_turned = taken == next;
        if (is_turned) std::swap(taken, onward);
        const auto share_of = [&](BlockId target) {
            const bool leaves_loop =
                depth_of(loop_of(target)) < depth_of(loop_of(id)) ||
                (loop_of(target) != loop_of(id) && depth_of(loop_of(target)) == depth_of(loop_of(id)));
            return body_.blocks[target].is_cold ? cold_share : leaves_loop ? 1 / rounds_of_a_loop : 1;
        };
        steps().back().options = static_cast<u16>(is_turned ? ir::Condition::Equal : ir::Condition::NotEqual);
        steps().back().probability = share_of(taken) / (share_of(taken) + share_of(onward));
        aim_at(taken);
        return onward;
    }
    void aim_at(BlockId target) { exits_.push_back({traces_.size() - 1, steps().size() - 1, target}); }

    const Body& body_;
    ir::Function outline_;
    std::vector<unsigned> depths_;
    std::vector<Trace> traces_;
    std::vector<u32> trace_of_;
    std::vector<Exit> exits_;
    std::vector<u32> last_seen_in_;  // For each local, a trace, counted from 1.
    unsigned values_ = 0;
};

}  // namespace

std::vector<Trace> make_traces(const Body& body) { return Tracer(body).run(); }

}  // namespace transom::jit
