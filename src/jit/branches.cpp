// The passes that save jumps.
#include <algorithm>
#include <numeric>
#include <ranges>

#include "jit/passes.h"

namespace transom::jit {
namespace {

// In steps, with the last.
constexpr size_t longest_arm = 6;
constexpr size_t longest_copy = 16;

// Whether the block only works out one integer variable, so cheaply that it may as well always do so.
bool is_arm(const Body& body, const BasicBlock& block) {
    if (block.is_cold || block.ending() != Op::jump || block.steps.size() < 2 || block.steps.size() > longest_arm)
        return false;
    const Step& set = block.steps.end()[-2];
    return set.op == Op::copy && !is_float(body.locals[set.result].type) &&
           std::all_of(block.steps.begin(), block.steps.end() - 2, [&](const Step& step) {
               const bool divides = has(step.op, ir::Divides);
               const bool is_shift = step.op == Op::div_unsigned && body.is_constant(step.args[1]) &&
                                     std::has_single_bit(body.locals[step.args[1]].bits);
               return (is_in(step.op, ir::Family::Integer) || is_among(step.op, {Op::copy, Op::stack_area})) &&
                      (!divides || is_shift) && body.locals[step.result].kind == LocalInfo::Kind::Value;
           });
}

bool is_worth_copying(const Body& body, const BasicBlock& from, const BasicBlock& target, bool goes_back) {
    const auto calls = [](const Step& step) { return step.op == Op::invoke; };
    if (from.is_cold || target.steps.size() > longest_copy || std::ranges::any_of(target.steps, calls)) return false;
    if (target.ending() == Op::give_back) return target.steps.size() <= longest_arm;
    // A test of what was only just set to a constant disappears.
    const bool sets_constant =
        from.steps.size() > 1 && from.steps.end()[-2].op == Op::copy && body.is_constant(from.steps.end()[-2].args[0]);
    return target.ending() == Op::fork && (goes_back || (sets_constant && target.steps.size() <= longest_arm));
}

void skip_empty_blocks(Body& body) {
    std::vector<BlockId> destinations(body.blocks.size());
    std::iota(destinations.begin(), destinations.end(), 0);
    for (const BlockId id : body.order | std::views::reverse) {
        const BasicBlock& block = body.blocks[id];
        if (block.steps.size() == 1 && block.ending() == Op::jump) destinations[id] = destinations[block.targets[0]];
    }
    for (const BlockId id : body.order) {
        body.blocks[id].redirect([&](BlockId target) { return destinations[target]; });
    }
}

}  // namespace

std::vector<u32> count_arrivals(const Body& body) {
    std::vector<u32> arrivals(body.blocks.size());
    for (const BlockId id : body.order) {
        for (const BlockId target : body.blocks[id].successors()) ++arrivals[target];
    }
    return arrivals;
}

void turn_branches_into_selections(Body& body) {
    const std::vector<u32> arrivals = count_arrivals(body);
    for (const BlockId id : body.order) {
        BasicBlock& block = body.blocks[id];
        if (block.ending() != Op::fork) continue;
        // For either way: where it goes on, and what it sets on the way.
        std::array<BlockId, 2> joins = block.targets;
        std::array<Step, 2> sets{};
        for (const int way : {0, 1}) {
            const BasicBlock& next = body.blocks[block.targets[way]];
            if (arrivals[block.targets[way]] != 1 || next.ending() != Op::jump || next.is_cold) continue;
            if (is_arm(body, next)) sets[way] = next.steps.end()[-2];
            if (sets[way].result || next.steps.size() == 1) joins[way] = next.targets[0];
        }
        const Local variable = std::max(sets[0].result, sets[1].result);
        const bool sets_two = sets[0].result && sets[1].result && sets[0].result != sets[1].result;
        if (!variable || sets_two || joins[0] != joins[1] || body.locals[variable].kind == LocalInfo::Kind::Constant)
            continue;

        const Step branch = block.steps.back();
        block.steps.pop_back();
        Step selection{{Op::select,
                        branch.type,
                        static_cast<u16>(ir::Condition::NotEqual),
                        0,
                        {branch.args[0], body.add_constant(Type::I64, 0), variable, variable}},
                       variable};
        for (const int way : {0, 1}) {
            if (!sets[way].result) continue;
            const std::vector<Step>& arm = body.blocks[block.targets[way]].steps;
            block.steps.insert(block.steps.end(), arm.begin(), arm.end() - 2);
            selection.args[2 + way] = sets[way].args[0];
        }
        block.steps.push_back(selection);
        block.end_with_jump(joins[0]);
    }
}

void copy_short_blocks(Body& body) {
    std::vector<bool> is_later(body.blocks.size());
    for (const BlockId id : body.order | std::views::reverse) {
        BasicBlock& block = body.blocks[id];
        if (block.ending() == Op::jump) {
            const BasicBlock& target = body.blocks[block.targets[0]];
            if (is_worth_copying(body, block, target, !is_later[block.targets[0]])) {
                block.steps.pop_back();
                block.steps.insert(block.steps.end(), target.steps.begin(), target.steps.end());
                block.targets = target.targets;
            }
        }
        is_later[id] = true;
    }
}

void arrange_blocks(Body& body) {
    skip_empty_blocks(body);
    std::vector<bool> is_reached(body.blocks.size());
    for (std::vector<BlockId> pending{0}; !pending.empty();) {
        const BlockId id = pending.back();
        pending.pop_back();
        if (is_reached[id]) continue;
        is_reached[id] = true;
        std::ranges::copy(body.blocks[id].successors(), std::back_inserter(pending));
    }
    std::erase_if(body.order, [&](BlockId id) { return !is_reached[id]; });
    std::stable_partition(body.order.begin() + 1, body.order.end(),
                          [&](BlockId id) { return !body.blocks[id].is_cold; });
}

}  // namespace transom::jit
