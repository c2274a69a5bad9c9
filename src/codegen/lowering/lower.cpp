#include <algorithm>

#include "codegen/lowering/lowerer.h"

namespace transom::codegen {
namespace {

[[gnu::always_inline]] inline bool is_lacking(const ir::Function& function, const ir::Inst& inst,
                                              const Repertoire& host, bool plain_accesses) {
    if (computes_in_binary16(inst)) return true;
    if (!is_optional(inst)) return false;
    return (plain_accesses && is_in(inst.op, ir::Family::Memory)) || !host.has_code_for(function, inst);
}

}  // namespace

void lower(ir::Function& function, const Repertoire& host, bool plain_accesses) {
    const auto lacks = [&](const ir::Inst& inst) { return is_lacking(function, inst, host, plain_accesses); };
    if (std::ranges::any_of(function.insts, lacks)) Lowerer(function, host, plain_accesses).run();
}

void Lowerer::run() {
    rewriter_.rewrite_all([this](const Inst& inst) { return lower(inst); });
}

// A vector that has been split is a vjoin of its halves, which dies once all its users have taken what they need.
ir::Value Lowerer::lower(Inst inst) {
    if (inst.op == Op::vupper) return ir_.upper_half(inst.args[0]);
    if (inst.type != Type::V256 || inst.op == Op::vjoin) {
        for (Value& operand : inst.args) operand = ir_.low_half(operand);
    }
    if (inst.op != Op::vjoin && is_lacking(function_, inst, host_, plain_accesses_)) {
        const Type outer_width = std::exchange(width_, expands_whole(inst) ? Type::V256 : Type::V128);
        const std::optional<Value> expansion = expand(inst);
        width_ = outer_width;
        if (expansion) return *expansion;
    }
    return rewriter_.append(inst);
}

// Where the host has wide registers, an expansion that treats both halves alike need not take them apart.
bool Lowerer::expands_whole(const Inst& inst) const {
    if (inst.type != Type::V256 || !host_.has_wide_registers()) return false;
    return is_in(inst.op, ir::Family::VectorArithmetic, ir::Family::VectorShift) ||
           is_among(inst.op, {Op::vselect, Op::vselect_bits, Op::vlookup_bounded});
}

std::optional<ir::Value> Lowerer::expand(const Inst& inst) {
    if (is_in(inst.op, ir::Family::Memory)) return expand_memory(inst);
    if (inst.type == Type::V256) return width_ == Type::V256 ? expand_integer(inst) : split(inst);
    if (computes_in_binary16(inst)) return expand_binary16(inst);
    if (inst.op == Op::vhalf_to_float) return widen_binary16(inst);
    if (inst.op == Op::vfloat_to_half) return narrow_to_binary16(inst);
    if (is_in(inst.op, ir::Family::VectorSpecial)) return expand_special(inst);
    if (is_in(inst.op, ir::Family::VectorLong, ir::Family::VectorPairwise, ir::Family::VectorAcross)) {
        return expand_arrangement(inst);
    }
    return expand_integer(inst);
}

ir::Value Lowerer::vector(Op op, Lane lane, std::array<Value, 3> args, i64 immediate, std::optional<Type> given_type) {
    const Type type = given_type.value_or(width_);
    const auto options = std::bit_cast<u16>(ir::FloatOptions{.lane = lane});
    const auto [a, b, c] = args;
    const Inst inst{.op = op, .type = type, .options = options, .args = {a, b, c}, .immediate = immediate};
    if (is_lacking(function_, inst, host_, plain_accesses_) || type == Type::V256) return lower(inst);
    return ir_.emit(op, type, {ir_.low_half(a), ir_.low_half(b), ir_.low_half(c)}, options, immediate);
}

bool Lowerer::host_has(Op op, Lane lane) const {
    return host_.has_code_for(function_, {op, Type::V128, std::bit_cast<u16>(ir::FloatOptions{.lane = lane})});
}

ir::Value Lowerer::load_control(Type type, unsigned size, i32 offset, Value index, u8 scale) {
    const ir::Address field{ir_.emit(Op::state_address, Type::I64), offset, index, scale};
    return ir_.load(type, {.size = static_cast<u8>(size), .trusted = true}, field);
}

void Lowerer::store_control(Type type, unsigned size, i32 offset, ir::Operand value) {
    const ir::Address field{ir_.emit(Op::state_address, Type::I64), offset};
    ir_.store(type, {.size = static_cast<u8>(size), .trusted = true}, field, value);
}

}  // namespace transom::codegen
