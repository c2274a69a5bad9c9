// The passes that ask where each local is written.
#include <fmt/core.h>

#include <algorithm>

#include "ir/evaluate.h"
#include "jit/dominators.h"
#include "jit/passes.h"

namespace transom::jit {
namespace {

using Kind = LocalInfo::Kind;

struct Definition {
    u32 count = 0;
    BlockId block = no_block;
    u32 position = 0;
    const Step* early_reader = nullptr;  // One that a path can reach without passing the last definition.

    bool is_sole() const { return count == 1 && !early_reader; }
};

std::vector<Definition> find_definitions(const Body& body, const Dominators& dominators) {
    std::vector<Definition> definitions(body.locals.size());
    for (const BlockId id : dominators.order()) {
        for (u32 position = 0; const Step& step : body.blocks[id].steps) {
            definitions[step.result] = {definitions[step.result].count + 1, id, position++};
        }
    }
    for (const BlockId id : dominators.order()) {
        for (u32 position = 0; const Step& step : body.blocks[id].steps) {
            for (const Local arg : step.args) {
                Definition& found = definitions[arg];
                if (!arg || found.count > 1) continue;
                const bool comes_first =
                    found.count == 1 &&
                    (found.block == id ? found.position < position : dominators.dominates(found.block, id));
                if (!comes_first) found.early_reader = &step;
            }
            ++position;
        }
    }
    return definitions;
}

std::optional<u64> constant_result(const Body& body, const Step& step) {
    if (!is_computation(step.op)) return std::nullopt;
    ir::Operands operands{};
    for (size_t i = 0; i < operands.size(); ++i) {
        if (step.args[i] && !body.is_constant(step.args[i])) return std::nullopt;
        operands[i] = body.locals[step.args[i]].bits;
    }
    FloatEnvironment environment;
    return ir::evaluate(step, operands, environment);
}

// Of a block that chooses its way by a constant.
BlockId certain_target(const Body& body, const BasicBlock& block) {
    const Local chooser = block.steps.back().args[0];
    if (!body.is_constant(chooser)) return no_block;
    const u64 bits = body.locals[chooser].bits;
    if (block.ending() == Op::fork) return block.targets[bits == 0];
    return bits < block.table.size() ? block.table[bits] : no_block;
}

}  // namespace

void verify(const Body& body) {
    if (body.current != no_block) body.fail("its last block has no jump, branch, ret or trap");
    for (const BlockId id : body.order) {
        for (const BlockId target : body.blocks[id].successors()) {
            if (!body.blocks[target].is_started)
                body.fail(fmt::format("block {} is jumped to, but never started", target));
        }
    }
    const std::vector<Definition> definitions = find_definitions(body, Dominators(body));
    for (size_t local = 1; local < definitions.size(); ++local) {
        const Step* const reader = definitions[local].early_reader;
        if (!reader || body.locals[local].kind != Kind::Value) continue;
        body.fail(fmt::format("a value is used on a path that does not compute it; use a variable (at mark {})",
                              static_cast<u32>(reader->origin)));
    }
}

void place_data(Body& body, std::span<u8* const> addresses) {
    if (addresses.empty()) return;
    for (BasicBlock& block : body.blocks) {
        for (Step& step : block.steps) {
            if (step.op != Op::data_of) continue;
            step =
                Step::copy(step.result, body.add_constant(Type::I64, reinterpret_cast<u64>(addresses[step.immediate])));
        }
    }
}

void propagate(Body& body) {
    const Dominators dominators(body);
    const std::vector<Definition> definitions = find_definitions(body, dominators);
    std::vector<Local> stand_ins(body.locals.size());
    for (u32 local = 1; local < stand_ins.size(); ++local) {
        stand_ins[local] = Local{local};
        if (definitions[local].count == 0) body.locals[local].kind = Kind::Constant;
    }
    // Gives whether the step is needed no more.
    const auto resolve = [&](Step& step) {
        for (Local& arg : step.args) arg = stand_ins[arg];
        if (const auto bits = constant_result(body, step); bits && definitions[step.result].is_sole()) {
            body.locals[step.result].kind = Kind::Constant;
            body.locals[step.result].bits = *bits;
            return true;
        }
        const Local source = step.args[0];
        if (step.op != Op::copy || !definitions[step.result].is_sole()) return false;
        if (!body.is_constant(source) && !definitions[source].is_sole()) return false;
        stand_ins[step.result] = source;
        return true;
    };
    for (const BlockId id : dominators.order()) {
        BasicBlock& block = body.blocks[id];
        for (Step& step : block.steps) {
            if (resolve(step)) step.op = Op::nop;
        }
        std::erase_if(block.steps, [](const Step& step) { return step.op == Op::nop; });
        if (const BlockId target = certain_target(body, block); target != no_block) {
            block.steps.pop_back();
            block.end_with_jump(target);
        }
    }
    std::erase_if(body.order, [&](BlockId id) { return !dominators.is_reachable(id); });
}

void clear_variables(Body& body) {
    std::vector<bool> is_cleared(body.locals.size());
    std::vector<Step> clearings;
    for (const BlockId id : body.order) {
        for (const Step& step : body.blocks[id].steps) {
            const Local read = step.args[0];
            if (body.locals[read].kind != Kind::Variable || is_cleared[read]) continue;
            is_cleared[read] = true;
            clearings.push_back(Step::copy(read, body.add_constant(body.locals[read].type, 0)));
        }
    }
    std::vector<Step>& first = body.blocks[0].steps;
    first.insert(first.begin() + std::ssize(body.signature.parameters), clearings.begin(), clearings.end());
}

}  // namespace transom::jit
