#include "ir/passes/control_flow.h"

#include <algorithm>
#include <utility>

namespace transom::ir {
namespace {

// Frequencies are only compared within a loop, so they need not converge.
constexpr int estimation_rounds = 12;

// Just above the block's address if control can come to it from outside, or else 0.
u64 entry_limit(const Function& function, BlockId id) {
    return function.blocks[id].is_entry || id == 0 ? function.blocks[id].pc + 1 : 0;
}

}  // namespace

void ControlFlow::find_loops(Function& function) {
    vertices_.assign(function.blocks.size(), {});
    arrivals_.resize(1);
    postorder_.clear();
    clock_ = 0;
    for (BlockId block = 0; block < function.blocks.size(); ++block) {
        if (!vertices_[block].entered) search(function, block);
    }
    for (const BlockId block : postorder_) collect_loop(function, block);
}

void ControlFlow::analyze(Function& function) {
    find_loops(function);
    if (!function.loops.empty()) estimate_frequencies(function);
}

void ControlFlow::search(const Function& function, BlockId root) {
    for (pending_.assign(1, root); !pending_.empty();) {
        const BlockId block = pending_.back();
        Vertex& vertex = vertices_[block];
        if (!vertex.entered) vertex.entered = ++clock_;
        if (vertex.next_edge == function.edge_count(block)) {
            vertex.left = ++clock_;
            postorder_.push_back(block);
            pending_.pop_back();
            continue;
        }
        const Edge& edge = function.edges_of(block)[vertex.next_edge++];
        const float share = vertex.remaining * edge.probability;
        vertex.remaining -= share;
        if (edge.block == no_block) continue;
        arrivals_.push_back({block, share, vertices_[edge.block].first_arrival});
        vertices_[edge.block].first_arrival = arrivals_.size() - 1;
        if (!vertices_[edge.block].entered) pending_.push_back(edge.block);
    }
}

bool ControlFlow::descends_from(BlockId block, BlockId ancestor) const {
    return vertices_[block].entered >= vertices_[ancestor].entered && vertices_[block].left <= vertices_[ancestor].left;
}

// A block's loop is made of its descendants that lead back to it. Inner loops have been collected already.
void ControlFlow::collect_loop(Function& function, BlockId header) {
    const auto loop = static_cast<LoopId>(function.loops.size());
    for (pending_.assign(1, header); !pending_.empty();) {
        u32 arrival = vertices_[pending_.back()].first_arrival;
        pending_.pop_back();
        for (; arrival != 0; arrival = arrivals_[arrival].next) {
            const BlockId member = arrivals_[arrival].from;
            if (!descends_from(member, header) || vertices_[member].outermost == loop) continue;
            if (function.loops.size() == loop) function.loops.push_back({.header = header});
            const LoopId inner = std::exchange(vertices_[member].outermost, loop);
            (inner == no_loop ? function.blocks[member].loop : function.loops[inner].parent) = loop;
            pending_.push_back(member);
        }
    }
}

void ControlFlow::estimate_frequencies(Function& function) const {
    for (Block& block : function.blocks) block.frequency = 0;
    for (int round = 0; round < estimation_rounds; ++round) {
        for (auto block = postorder_.rbegin(); block != postorder_.rend(); ++block) {
            // A trickle into every block keeps the estimates meaningful in a loop that the profile never reached.
            float frequency = *block == 0 ? 1 : 0x1p-20F;
            for (u32 arrival = vertices_[*block].first_arrival; arrival != 0; arrival = arrivals_[arrival].next) {
                frequency += function.blocks[arrivals_[arrival].from].frequency * arrivals_[arrival].share;
            }
            function.blocks[*block].frequency = frequency;
        }
    }
}

// Goes back along the paths that meet no poll. If none comes from the header itself, it inherits their entries.
bool ControlFlow::needs_own_poll(const Function& function, BlockId header) {
    for (pending_.assign(1, header); !pending_.empty();) {
        u32 arrival = vertices_[pending_.back()].first_arrival;
        pending_.pop_back();
        for (; arrival != 0; arrival = arrivals_[arrival].next) {
            const BlockId from = arrivals_[arrival].from;
            if (from == header) return true;
            if (vertices_[from].closes_cycle || std::exchange(vertices_[from].searched_for, header) == header) continue;
            vertices_[header].highest_entry = std::max(vertices_[header].highest_entry, entry_limit(function, from));
            pending_.push_back(from);
        }
    }
    return false;
}

void ControlFlow::place_polls(Function& function) {
    for (const BlockId id : postorder_) {
        vertices_[id].closes_cycle = function.is_loop_header(id) && needs_own_poll(function, id);
    }
    for (auto id = postorder_.rbegin(); id != postorder_.rend(); ++id) {
        const Block& block = function.blocks[*id];
        const u64 highest = std::max(vertices_[*id].highest_entry, entry_limit(function, *id));
        const auto goes_back = [&](const Edge& edge) { return edge.block == no_block && edge.pc < highest; };
        const std::span<Edge> edges = function.edges_of(*id);
        const Inst& last = function[block.end - 1];
        const bool calls_back = last.op == Op::call && function.is_code_address(last.args[0]) &&
                                static_cast<u64>(function[last.args[0]].immediate) < highest;
        const bool polls =
            vertices_[*id].closes_cycle || calls_back || std::any_of(edges.begin(), edges.end(), [&](const Edge& edge) {
                return goes_back(edge) && edge.probability >= likely_threshold;
            });
        if (polls) continue;

        for (u32 i = block.begin; i < block.end; ++i) {
            if (function[i].op == Op::poll) function[i] = {};
        }
        for (Edge& edge : edges) {
            edge.polls = goes_back(edge);
            if (edge.block == no_block) continue;
            vertices_[edge.block].highest_entry = std::max(vertices_[edge.block].highest_entry, highest);
        }
    }
}

}  // namespace transom::ir
