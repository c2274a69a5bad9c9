#include "ir/verifier.h"

#include <cctype>

#include "ir/typing.h"
#include "support/bits.h"

namespace transom::ir {
namespace {

const char* operand_error(const Function& function, const Block& block, u32 index, size_t position) {
    const Inst& inst = function[index];
    const Value value = inst.args[position];
    const std::string_view operands = info(inst.op).operands;
    const char kind = position < operands.size() ? operands[position] : '\0';
    if (!value) return kind == '\0' || std::isupper(kind) ? nullptr : "an operand is missing";
    if (kind == '\0') return "it has too many operands";
    if (value < block.begin || value >= index) return "an operand is not defined earlier in its block";
    if (!function[value].gives_value()) return "an operand gives no value";
    const bool wants_float = kind == '*' ? !is_integer(inst.type) : std::tolower(kind) == 'f';
    if (function[value].op == Op::undefined) return nullptr;
    if (function[value].gives_float() != wants_float) return "an operand has the wrong type";
    return wants_float && size_of(function[value].type) < least_operand_size(inst) ? "an operand is too narrow"
                                                                                   : nullptr;
}

const char* inst_error(const Function& function, const Block& block, u32 index) {
    const Inst& inst = function[index];
    if (has(inst.op, EndsBlock) != (index + 1 == block.end)) return "a block must end with its only terminator";
    if (!allows_type(inst)) return "it cannot have that type";
    for (size_t position = 0; position < inst.args.size(); ++position) {
        if (const char* error = operand_error(function, block, index, position)) return error;
    }
    if ((inst.op == Op::get || inst.op == Op::set) && inst.options >= function.layout->slots.size()) {
        return "there is no such slot";
    }
    if (is_transfer(inst.op) && !fits_signed(inst.immediate, 32)) {
        return "its displacement is too large";
    }
    if (has(inst.op, HasEdge)) {
        if (static_cast<u64>(inst.immediate) >= function.edges.size()) return "there is no such edge";
        const BlockId target = function.edge_of(inst).block;
        if (target != no_block && target >= function.blocks.size()) return "its edge leads to no block";
    }
    return nullptr;
}

}  // namespace

std::optional<std::string> find_error(const Function& function) {
    if (function.blocks.empty()) return "the function has no block";
    for (const Block& block : function.blocks) {
        if (block.end <= block.begin) return "a block was not ended";
        for (u32 i = block.begin; i < block.end; ++i) {
            if (const char* error = inst_error(function, block, i)) {
                return "v" + std::to_string(i) + " (" + info(function[i].op).name + "): " + error;
            }
        }
    }
    return std::nullopt;
}

}  // namespace transom::ir
