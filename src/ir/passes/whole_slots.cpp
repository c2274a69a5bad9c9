#include "ir/passes/whole_slots.h"

#include <algorithm>

#include "ir/passes/rewriter.h"

namespace transom::ir {
namespace {

// In instructions: a join on the way into a loop, and an extraction and a store on the way out.
constexpr float crossing_cost = 3;
// A block outside loops takes the vectors as its first edge has them, if this share of its visits come that way.
constexpr float main_share = 0.5F;

// Which slot is the low half of which pair.
class Pairs {
public:
    explicit Pairs(const Function& function) : layout_(*function.layout) {
        for (Slot slot = 0; slot < function.slot_count(); ++slot) {
            if (!layout_.slots[slot].has_upper()) continue;
            lows.add(slot);
            uppers.add(upper_of(slot));
            low_of_[upper_of(slot)] = slot;
        }
    }

    Slot upper_of(Slot low) const { return layout_.slots[low].upper; }
    Slot low_of(Slot upper) const { return low_of_[upper]; }

    SlotSet lows;
    SlotSet uppers;

private:
    const StateLayout& layout_;
    std::array<Slot, max_slots> low_of_{};
};

// Chooses the slots that stay whole in each loop: those whose upper halves cost more inside it than at its borders.
class LoopChoice {
public:
    LoopChoice(const Function& function, const Pairs& pairs)
        : function_(function), pairs_(pairs), loops_(function.loops.size()) {
        for (const Block& block : function.blocks) {
            if (block.loop != no_loop) measure(block);
        }
        for (LoopId id = loops_.size(); id-- > 0;) {
            Loop& loop = loops_[id];
            if (const LoopId parent = function.loops[id].parent; parent != no_loop) loop.whole = loops_[parent].whole;
            for (const Slot slot : pairs.lows) {
                if (loop.gain[slot] > crossing_cost * loop.departures) loop.whole.add(slot);
            }
        }
    }

    SlotSet of(LoopId id) const { return loops_[id].whole; }
    bool is_empty() const {
        return std::ranges::all_of(loops_, [](const Loop& loop) { return loop.whole.empty(); });
    }

private:
    struct Loop {
        std::array<float, max_slots> gain{};
        float departures = 0;
        SlotSet whole;
    };

    void measure(const Block& block) {
        float frequency = block.frequency;
        SlotSet set_lows;
        for (u32 i = block.begin; i < block.end; ++i) {
            if (function_[i].op == Op::set) set_lows.add(function_[i].slot());
        }
        SlotSet counted;
        for (u32 i = block.begin; i < block.end; ++i) {
            const Inst& inst = function_[i];
            if ((inst.op == Op::get || inst.op == Op::set) && pairs_.uppers.contains(inst.slot())) {
                const Slot low = pairs_.low_of(inst.slot());
                // Clearing an upper half is free only as part of an operation on the low one.
                const bool only_clears = is_literal(function_[inst.args[0]].op) && !set_lows.contains(low);
                const float instructions = function_[inst.args[0]].op == Op::vupper ? 2 : 1;
                if (!only_clears && !counted.contains(inst.slot())) gain(block.loop, low, frequency * instructions);
                if (!only_clears && inst.op == Op::set) counted.add(inst.slot());
            } else if (is_branch(inst.op) || inst.op == Op::jump) {
                const Edge& edge = function_.edge_of(inst);
                depart(block.loop, edge.block, frequency * edge.probability);
                frequency *= 1 - edge.probability;
            } else if (has(inst.op, EndsBlock) || inst.reaches_slots()) {
                depart(block.loop, no_block, frequency);
            }
        }
    }

    void gain(LoopId id, Slot slot, float amount) {
        for (; id != no_loop; id = function_.loops[id].parent) loops_[id].gain[slot] += amount;
    }

    void depart(LoopId from, BlockId to, float frequency) {
        function_.for_each_loop_left(from, to, [&](LoopId id) { loops_[id].departures += frequency; });
    }

    const Function& function_;
    const Pairs& pairs_;
    std::vector<Loop> loops_;
};

// The first, and those that a call returns to.
std::vector<bool> blocks_entered_in_halves(const Function& function) {
    std::vector<bool> entered(function.blocks.size());
    entered[0] = true;
    for (const Block& block : function.blocks) {
        const Inst& last = function[block.end - 1];
        const BlockId target = last.op == Op::call ? function.edge_of(last).block : no_block;
        if (target != no_block) entered[target] = true;
    }
    return entered;
}

// Where such a block is to have whole vectors, this puts another before it that only jumps there, so that there is an
// edge to join them on.
void add_joining_blocks(Function& function) {
    std::vector<bool> is_joined = blocks_entered_in_halves(function);
    for (BlockId id = 0; id < is_joined.size(); ++id) {
        if (function.blocks[id].whole.empty()) is_joined[id] = false;
    }
    std::vector<BlockId> new_ids;
    new_ids.reserve(is_joined.size());
    for (BlockId next = 0; const bool joined : is_joined) new_ids.push_back((next += joined ? 2 : 1) - 1);
    for (Loop& loop : function.loops) loop.header = new_ids[loop.header];

    const std::vector<Block> blocks = std::exchange(function.blocks, {});
    const std::vector<Edge> edges = std::exchange(function.edges, {});
    Rewriter rewriter(function);
    const auto append_with_edge = [&](Inst inst, const Edge& edge) {
        inst.immediate = std::ssize(function.edges);
        function.edges.push_back(edge);
        return rewriter.append(inst);
    };
    const auto copy = [&](const Inst& inst) {
        if (!has(inst.op, HasEdge)) return rewriter.append(inst);
        Edge edge = edges[inst.immediate];
        if (edge.block != no_block) edge.block = new_ids[edge.block] - (inst.op == Op::call && is_joined[edge.block]);
        return append_with_edge(inst, edge);
    };
    for (BlockId id = 0; id < blocks.size(); ++id) {
        if (is_joined[id]) {
            Block& joining = function.blocks.emplace_back(Block{.pc = blocks[id].pc, .context = blocks[id].context});
            joining.first_edge = function.edges.size();
            const Edge onward{.pc = joining.pc, .context = joining.context, .block = new_ids[id], .probability = 1};
            rewriter.rewrite(joining, [&] { append_with_edge({.op = Op::jump}, onward); }, copy);
        }
        Block& block = function.blocks.emplace_back(blocks[id]);
        block.first_edge = function.edges.size();
        rewriter.rewrite(block, [] {}, copy);
    }
}

// Rewrites the blocks, joining halves wherever a whole vector is wanted.
class Joiner {
public:
    Joiner(Function& function, const Pairs& pairs)
        : function_(function), pairs_(pairs), is_decided_(blocks_entered_in_halves(function)), rewriter_(function) {
        for (BlockId id = 0; id < function.blocks.size(); ++id) {
            if (function.blocks[id].loop != no_loop) is_decided_[id] = true;
        }
    }

    void rewrite(BlockId id) {
        Block& block = function_.blocks[id];
        is_decided_[id] = true;
        frequency_ = block.frequency;
        rewriter_.rewrite(block, [&] { start(block); }, [&](const Inst& inst) { return replace(inst); });
    }

private:
    void start(Block& block) {
        held_.fill(no_value);
        joins_.clear();
        for (const Slot slot : block.whole) {
            held_[slot] = rewriter_.append({.op = Op::get, .type = Type::V256, .options = slot});
            set(pairs_.upper_of(slot), upper_half_of(held_[slot]));
            block.dead.add(pairs_.upper_of(slot));
            block.is_entry = false;
        }
    }

    Value replace(Inst inst) {
        for (Value& operand : inst.args) operand = joined_form_of(operand);
        const bool names_slot = inst.op == Op::get || inst.op == Op::set;
        if (names_slot && (pairs_.lows | pairs_.uppers).contains(inst.slot())) {
            return inst.op == Op::get ? get(inst.slot()) : set(inst.slot(), inst.args[0]);
        }
        if (inst.op == Op::vjoin) return join(inst.args[0], inst.args[1]);
        if (is_branch(inst.op) || inst.op == Op::jump) return leave(inst);
        if (inst.reaches_slots()) held_.fill(no_value);
        return rewriter_.append(inst);
    }

    Value get(Slot slot) {
        if (!held_[slot]) held_[slot] = rewriter_.append({.op = Op::get, .type = Type::V128, .options = slot});
        return held_[slot];
    }

    Value set(Slot slot, Value value) {
        held_[slot] = value;
        return rewriter_.append({.op = Op::set, .type = Type::V128, .options = slot, .args = {value}});
    }

    Value upper_half_of(Value whole) {
        return rewriter_.append({.op = Op::vupper, .type = Type::V128, .args = {whole}});
    }

    // A join takes the place of its low half from then on, so that the two need only one register.
    Value joined_form_of(Value value) const {
        for (const auto& [low, whole] : joins_) {
            if (value == low) value = whole;
        }
        return value;
    }

    Value join(Value low, Value upper) {
        const Value whole = rewriter_.builder().join(low, upper);
        if (whole == low) return whole;
        for (const Slot slot : pairs_.lows) {
            if (held_[slot] != low || held_[pairs_.upper_of(slot)] != upper) continue;
            set(slot, whole);
            if (is_literal(function_[low].op)) continue;
            if (function_[low].type != Type::V256) joins_.emplace_back(low, whole);
            const bool upper_takes_register = does_work(function_[upper].op);
            if (upper_takes_register) set(pairs_.upper_of(slot), upper_half_of(whole));
        }
        return whole;
    }

    // Those that are in one piece now, with an upper half that is not a constant.
    SlotSet unsplit_slots() const {
        SlotSet slots;
        for (const Slot slot : pairs_.lows) {
            const Value upper = held_[pairs_.upper_of(slot)];
            const Inst& low = function_[held_[slot]];
            const bool is_extracted = function_[upper].op == Op::vupper && function_[upper].args[0] == held_[slot];
            const bool is_joined = low.op == Op::vjoin && low.args[1] == upper && !is_literal(function_[upper].op);
            if (is_extracted || is_joined) slots.add(slot);
        }
        return slots;
    }

    Value leave(const Inst& inst) {
        const Edge& edge = function_.edge_of(inst);
        const float frequency = frequency_ * edge.probability;
        frequency_ -= frequency;
        if (edge.block == no_block) return rewriter_.append(inst);
        Block& target = function_.blocks[edge.block];
        if (!is_decided_[edge.block] && frequency >= main_share * target.frequency) target.whole = unsplit_slots();
        is_decided_[edge.block] = true;
        return take_edge(inst, target.whole);
    }

    Value take_edge(const Inst& inst, SlotSet whole) {
        for (const Slot slot : whole) {
            const Value low = get(slot);
            join(low, get(pairs_.upper_of(slot)));
        }
        const Value taken = rewriter_.append(inst);
        if (inst.op == Op::jump) return taken;
        // What follows the branch gets upper halves of its own. Those before it are then only wanted by faults.
        for (const Slot slot : whole) {
            const Inst upper = function_[held_[pairs_.upper_of(slot)]];
            if (upper.op == Op::vupper || is_literal(upper.op)) set(pairs_.upper_of(slot), rewriter_.append(upper));
        }
        return taken;
    }

    Function& function_;
    const Pairs& pairs_;
    std::vector<bool> is_decided_;  // Whether the block's whole slots are known.
    Rewriter rewriter_;
    std::array<Value, max_slots> held_{};
    std::vector<std::pair<Value, Value>> joins_;
    float frequency_ = 0;
};

}  // namespace

void keep_slots_whole(Function& function) {
    const Pairs pairs(function);
    if (pairs.lows.empty()) return;
    const LoopChoice choice(function, pairs);
    const auto is_wide = [](const Inst& inst) { return inst.type == Type::V256; };
    if (choice.is_empty() && std::ranges::none_of(function.insts, is_wide)) return;

    for (Block& block : function.blocks) {
        if (block.loop != no_loop) block.whole = choice.of(block.loop);
    }
    if (!choice.is_empty()) add_joining_blocks(function);
    Joiner joiner(function, pairs);
    for (BlockId id = 0; id < function.blocks.size(); ++id) joiner.rewrite(id);
}

}  // namespace transom::ir
