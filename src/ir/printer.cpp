#include "ir/printer.h"

#include <fmt/core.h>

namespace transom::ir {
namespace {

constexpr char type_names[][6] = {"", ".i32", ".f32", ".f64", ".v128", ".v256", ".f16"};
constexpr char condition_names[][8] = {
    "==", "!=", "<", ">=", ">", "<=", "<u", ">=u", ">u", "<=u", "no-bits", "any-bit"};
constexpr char float_test_names[][10] = {"!<>", "<>", "!>=", ">=", "!>", ">", "unordered", "ordered"};

std::string operand_text(const Function& function, Value value) {
    const Inst& inst = function[value];
    switch (inst.op) {
        case Op::constant: return fmt::format("{:#x}", inst.immediate);
        case Op::address: return fmt::format("@{:x}", static_cast<u64>(inst.immediate));
        case Op::float_constant: return fmt::format("{{{:#x}}}", function.literals[inst.immediate]);
        case Op::undefined: return "undefined";
        default: return value ? fmt::format("v{}", static_cast<u32>(value)) : "_";
    }
}

std::string place_text(u64 pc, Context context) {
    return context == 0 ? fmt::format("@{:x}", pc) : fmt::format("@{:x} in context {:#x}", pc, context);
}

std::string edge_text(const Edge& edge) {
    return fmt::format(" -> {}{}",
                       edge.block == no_block ? place_text(edge.pc, edge.context) : fmt::format("block {}", edge.block),
                       edge.polls ? ", polling" : "");
}

std::string details_text(const Function& function, const Inst& inst) {
    switch (inst.op) {
        case Op::get:
        case Op::set: return fmt::format(" {}", function.layout->slots[inst.slot()].name);
        case Op::compare:
        case Op::select:
        case Op::stop_if: return fmt::format(" {}", condition_names[inst.options]);
        case Op::branch:
            return fmt::format(" {} ({:.0f}%)", condition_names[inst.options],
                               100 * function.edge_of(inst).probability);
        case Op::branch_floats:
            return fmt::format(" {} ({:.0f}%)", float_test_names[inst.options],
                               100 * function.edge_of(inst).probability);
        case Op::x87_load:
        case Op::x87_store:
        case Op::load:
        case Op::store: {
            const Access access = inst.access();
            return fmt::format(" {}{} scale {}{}", access.is_signed ? 's' : 'u', 8 * access.size, 1 << access.scale,
                               access.wraps ? " wraps" : "");
        }
        case Op::call_helper:
        case Op::call_helper_if: return fmt::format(" {}", inst.helper().name);
        default: return inst.options ? fmt::format(" [{:#x}]", inst.options) : "";
    }
}

std::string inst_text(const Function& function, u32 index) {
    const Inst& inst = function[index];
    std::string text = inst.gives_value() ? fmt::format("v{} = ", index) : "";
    text +=
        fmt::format("{}{}{}", info(inst.op).name, type_names[static_cast<u8>(inst.type)], details_text(function, inst));
    size_t count = inst.args.size();
    while (count > 0 && !inst.args[count - 1]) --count;
    for (size_t i = 0; i < count; ++i) text += (i ? ", " : " ") + operand_text(function, inst.args[i]);
    if (has(inst.op, HasEdge)) return text + edge_text(function.edge_of(inst));
    const bool names_helper = inst.op == Op::call_helper || inst.op == Op::call_helper_if;
    return inst.immediate && !names_helper ? text + fmt::format(" #{}", inst.immediate) : text;
}

}  // namespace

std::string to_string(const Function& function) {
    std::string text;
    for (BlockId id = 0; id < function.blocks.size(); ++id) {
        const Block& block = function.blocks[id];
        text += fmt::format("block {} {}:\n", id, place_text(block.pc, block.context));
        for (u32 i = block.begin; i < block.end; ++i) {
            if (function[i].op != Op::nop && !is_literal(function[i].op)) text += "  " + inst_text(function, i) + "\n";
        }
    }
    return text;
}

}  // namespace transom::ir
