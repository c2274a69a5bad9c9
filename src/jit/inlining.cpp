// Writes a function out again, with the bodies of small callees in place of their calls.
#include <algorithm>

#include "jit/passes.h"

namespace transom::jit {
namespace {

// In steps.
constexpr size_t largest_callee = 64;
constexpr size_t least_growth = 200;
constexpr unsigned deepest = 3;

// Stops counting once it is past the limit.
size_t size_of(const Body& body, size_t limit) {
    size_t size = 0;
    for (auto id = body.order.begin(); id != body.order.end() && size <= limit; ++id)
        size += body.blocks[*id].steps.size();
    return size;
}

bool can_inline(const Step& call, Callees callees) {
    return call.op == Op::invoke && !call.args[0] && callees[call.immediate];
}

class Inliner {
public:
    Inliner(const Body& body, Callees callees)
        : callees_(callees),
          budget_(std::max(least_growth, size_of(body, max_operations))),
          result_{.name = body.name, .signature = body.signature, .stack_size = body.stack_size} {
        copy(body, {});
    }

    Body take_result() { return std::move(result_); }

private:
    struct Site {
        std::vector<Local> arguments;
        Local result = no_local;
        BlockId afterwards = no_block;
        unsigned depth = 0;
    };

    void copy(const Body& body, const Site& site) {
        const u32 first_local = result_.locals.size() - 1;
        const BlockId first_block = result_.blocks.size();
        result_.locals.insert(result_.locals.end(), body.locals.begin() + 1, body.locals.end());
        result_.blocks.resize(first_block + body.blocks.size());
        const auto renamed = [&](Local local) { return local ? Local{local + first_local} : no_local; };
        for (const BlockId id : body.order) {
            const BasicBlock& block = body.blocks[id];
            start(first_block + id, block.is_cold);
            current().steps.reserve(block.steps.size());
            for (Step step : block.steps) {
                std::ranges::transform(step.args, step.args.begin(), renamed);
                step.result = renamed(step.result);
                append(step, site);
            }
            if (block.successors().empty()) continue;
            current().targets = block.targets;
            current().table = block.table;
            current().redirect([&](BlockId target) { return first_block + target; });
        }
    }

    void append(const Step& step, const Site& site) {
        if (site.depth > 0 && step.op == Op::receive) {
            current().steps.push_back(Step::copy(step.result, site.arguments[step.immediate]));
        } else if (site.depth > 0 && step.op == Op::give_back) {
            if (site.result) current().steps.push_back(Step::copy(site.result, step.args[0]));
            current().end_with_jump(site.afterwards);
        } else if (site.depth < deepest && !current().is_cold && budget_ >= largest_callee &&
                   can_inline(step, callees_)) {
            expand(step, site.depth + 1);
        } else {
            current().steps.push_back(step);
        }
    }

    void expand(const Step& call, unsigned depth) {
        const Body& callee = *callees_[call.immediate];
        budget_ -= size_of(callee, largest_callee);
        Site site{std::vector<Local>(callee.signature.parameters.size()), call.result,
                  static_cast<BlockId>(result_.blocks.size()), depth};
        for (size_t i = site.arguments.size(); i-- > 0; current().steps.pop_back()) {
            site.arguments[i] = current().steps.back().args[0];
        }
        result_.blocks.emplace_back();
        current().end_with_jump(result_.blocks.size());
        copy(callee, site);
        start(site.afterwards, false);
    }

    void start(BlockId id, bool is_cold) {
        result_.order.push_back(id);
        current().is_cold = is_cold;
    }
    BasicBlock& current() { return result_.blocks[result_.order.back()]; }

    Callees callees_;
    size_t budget_;
    Body result_;
};

}  // namespace

bool may_become_small(const Body& described) {
    return described.stack_size == 0 && described.locals.size() + described.blocks.size() <= 4 * largest_callee;
}

// Beside a loop, a call costs little, and the loop has the registers to itself. A tail call needs a frame to give up.
bool is_small(const Body& body) {
    std::vector<bool> is_passed(body.blocks.size());
    for (const BlockId id : body.order) {
        is_passed[id] = true;
        if (body.blocks[id].ending() == Op::tail_invoke) return false;
        if (std::ranges::any_of(body.blocks[id].successors(), [&](BlockId target) { return is_passed[target]; }))
            return false;
    }
    return size_of(body, largest_callee) <= largest_callee;
}

bool inline_calls(Body& body, Callees callees) {
    const bool is_worth_it = std::ranges::any_of(body.order, [&](BlockId id) {
        return std::ranges::any_of(body.blocks[id].steps, [&](const Step& step) { return can_inline(step, callees); });
    });
    if (is_worth_it) body = Inliner(body, callees).take_result();
    return is_worth_it;
}

}  // namespace transom::jit
