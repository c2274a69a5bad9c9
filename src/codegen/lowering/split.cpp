// Operations on 256 bits, as two on 128.
#include "codegen/lowering/lowerer.h"
#include "ir/wide.h"

namespace transom::codegen {

using ir::Value;

Value Lowerer::split(const Inst& inst) {
    if (inst.op == Op::float_constant) {
        const Value each = literal(function_.literals[inst.immediate]);
        return from_halves([&](unsigned) { return each; });
    }
    if (inst.may_trap() && !function_.traps_in_doubt) return split_trapping(inst);
    if (is_in(inst.op, ir::Family::VectorWhole)) return split_across_halves(inst);
    if (inst.op == Op::vtest) {
        const auto common = [&](unsigned which) {
            return vector(Op::fand, Lane::I64, {half(inst.args[0], which), half(inst.args[1], which)});
        };
        const Value low = common(0);
        const Value found = vector(Op::fior, Lane::I64, {low, common(1)});
        return vector(Op::vtest, Lane::I64, {found, found});
    }

    if (is_in(inst.op, ir::Family::VectorAcross)) {
        const Value low = half(inst.args[0], 0);
        const Value combined = vector(ir::step_of(inst.op), lane_of(inst), {low, half(inst.args[0], 1)});
        return vector(inst.op, lane_of(inst), {combined});
    }

    const ir::Resizing resizing = resizing_of(inst);
    const auto make_half = [&](unsigned which) {
        Inst part = half_of(inst, which);
        for (Value& operand : part.args) {
            if (resizing.widens() && operand) {
                operand = bytes_from(operand, which * 16 * resizing.from / resizing.to);
            } else if (operand && function_[operand].gives_float()) {
                operand = half(operand, which);
            }
        }
        // Each half of a shuffle may be simpler than the whole.
        if (part.op == Op::vshuffle)
            return vector(part.op, lane_of(part), {part.args[0], part.args[1]}, part.immediate);
        return lower(part);
    };
    if (inst.op != Op::vsigns && !resizing.narrows()) return from_halves(make_half);
    const Value low = make_half(0);
    const Value upper = make_half(1);
    if (inst.op == Op::vsigns) return ir_.bit_or(low, ir_.shl(upper, count_of(lane_of(inst))));
    return from_halves(
        [&](unsigned which) { return which == 0 ? vector(Op::vinterleave_low, Lane::I64, {low, upper}) : zero(); });
}

// Which flags a trap leaves depends on both halves. A host that can trap splits only what it evaluates.
Value Lowerer::split_trapping(Inst inst) {
    const Value flags_before = ir_.emit(Op::float_flags, Type::I64);
    ir::FloatOptions options = inst.float_options();
    options.traps = false;
    inst.options = std::bit_cast<u16>(options);
    const Value result = split(inst);
    ir_.stop_if_trapped(flags_before);
    return result;
}

Value Lowerer::split_across_halves(const Inst& inst) {
    const Lane lane = lane_of(inst);
    const Value a = inst.args[0];
    const Value b = inst.args[1];
    if (inst.op == Op::vbroadcast) {
        const Value each = vector(Op::vshuffle, lane, {a});
        return from_halves([&](unsigned) { return each; });
    }
    if (inst.op == Op::vpermute_whole) {
        return from_halves([&](unsigned which) {
            const Value indexes = half(b, which);
            const Value from_low = vector(Op::vpermute, lane, {half(a, 0), indexes});
            const Value from_upper = vector(Op::vpermute, lane, {half(a, 1), indexes});
            const unsigned half_bit = std::countr_zero(count_of(lane));
            const Value is_upper = vector(Op::vshl, lane, {indexes, ir_.constant(bits_in(lane) - 1 - half_bit)});
            return vector(Op::vselect, lane, {from_low, from_upper, is_upper});
        });
    }
    return from_halves([&](unsigned which) {
        const unsigned first = ir::picked_lane(inst.immediate, 2 * which);
        const unsigned second = ir::picked_lane(inst.immediate, 2 * which + 1);
        const auto source_of = [&](unsigned pick) { return half(pick < 4 ? a : b, pick / 2 % 2); };
        const Value source = source_of(first);
        const Value other = first / 2 == second / 2 ? source : source_of(second);
        return vector(Op::vshuffle, lane, {source, other}, first % 2 | (2 + second % 2) << 4);
    });
}

// Moves the bytes from `start` on to the bottom, and leaves anything above them.
Value Lowerer::bytes_from(Value a, unsigned start) {
    if (start == 0) return a;
    if (start % 4 != 0) return vector(Op::vslide, Lane::I8, {a, zero()}, start);
    const u64 pattern = ir::shuffle_pattern(Lane::I32, [&](unsigned n) { return n + start / 4; });
    return vector(Op::vshuffle, Lane::I32, {a, a}, static_cast<i64>(pattern));
}

Value Lowerer::split_load(const Inst& inst) {
    const ir::Access access = inst.access();
    const ir::Address start = ir::address_in(inst);
    if (access.aligned) {
        const Value address = ir_.address_of(start);
        ir_.stop_if(ir_.compare(ir::Condition::AnyBits, address, 31), ir::StopReason::MisalignedAccess, address);
    }
    return from_halves([&](unsigned which) { return ir_.load(Type::V128, access, ir_.further(start, 16 * which)); });
}

// It cannot fault, so it need not be one store.
Value Lowerer::split_trusted_store(const Inst& inst) {
    for (const unsigned which : {0, 1}) {
        ir_.store(Type::V128, inst.access(), ir_.further(ir::address_in(inst), 16 * which), half(inst.args[2], which));
    }
    return ir::no_value;
}

}  // namespace transom::codegen
