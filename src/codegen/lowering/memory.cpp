// Accesses that are wide, masked, fenced, or atomic on a whole vector.
#include "codegen/lowering/lowerer.h"
#include "ir/masked.h"
#include "support/access/guarded_access.h"

namespace transom::codegen {
namespace {

using ir::Address;
using ir::Condition;
using ir::Value;

// Gives 0 on a fault.
u64 exchange_spare(void* state, u64 address, u64, u64, u64) {
    auto& [expected, desired] = ControlBlock::of(state).spare;
    return try_compare_exchange(reinterpret_cast<void*>(address), sizeof expected, expected, desired);
}

constexpr ir::Helper exchange_helper{"exchange_vector", exchange_spare, ir::Helper::Reach::PlainState};

ir::Access lane_access(const ir::Inst& inst) { return {.size = inst.access().size, .ordered = inst.access().ordered}; }

}  // namespace

Value Lowerer::expand_memory(const Inst& inst) {
    using namespace ir::fence_order;
    const auto as_plain = [&](Op op) { return lower({op, inst.type, inst.options, 0, inst.args, inst.immediate}); };
    switch (inst.op) {
        case Op::load: return split_load(inst);
        case Op::store: {
            const Value value = inst.args[2];
            if (inst.access().trusted) return split_trusted_store(inst);
            const std::array args{inst.args[0], inst.args[1], half(value, 0), half(value, 1)};
            return rewriter_.append({Op::store_pair, Type::V128, inst.options, 0, args, inst.immediate});
        }
        case Op::load_acquire: {
            const Value loaded = as_plain(Op::load);
            ir_.fence(load_load | load_store);
            return loaded;
        }
        case Op::store_release:
            ir_.fence(load_store | store_store);
            as_plain(Op::store);
            ir_.fence(store_load);
            return ir::no_value;
        case Op::store_masked: return store_lanes(inst);
        case Op::compare_exchange_vector: return exchange_by_helper(inst);
        default: return load_lanes(inst);
    }
}

Value Lowerer::signs_of_mask(const Inst& inst) {
    const Lane lane = masked_lane(inst);
    return vector(Op::vsigns, lane, {inst.args[2]}, 0, type_for(masked_lane_count(inst), lane));
}

// A lane that is masked off must not fault, so its access goes to a spare word instead.
Address Lowerer::address_if(Value signs, u64 lanes, const Address& address) {
    const Value elsewhere = ir_.add(ir_.emit(Op::state_address, Type::I64), spare);
    return {ir_.select(ir_.compare(Condition::AnyBits, signs, lanes), ir_.address_of(address), elsewhere)};
}

Value Lowerer::load_lanes(const Inst& inst) {
    const Lane lane = masked_lane(inst);
    const unsigned count = masked_lane_count(inst);
    const Value signs = signs_of_mask(inst);
    const auto load_half = [&](unsigned which) {
        const unsigned first = which * count_of(lane);
        Value loaded = zero();
        if (first >= count) return loaded;
        for (unsigned n = first; n < std::min(count, first + count_of(lane)); ++n) {
            const Address address = address_if(signs, u64{1} << n, lane_address(ir_, inst, n));
            loaded = vector(Op::vinsert, lane, {loaded, ir_.load(Type::I64, lane_access(inst), address)}, n - first);
        }
        const Value others = inst.op == Op::gather ? half(inst.args[3], which) : zero();
        const Value chosen = vector(Op::vselect, lane, {others, loaded, half(inst.args[2], which)});
        return count < count_of(lane) ? vector(Op::vkeep_low, ir::integer_lane(count * size_of(lane)), {chosen})
                                      : chosen;
    };
    return inst.type == Type::V256 ? from_halves(load_half) : load_half(0);
}

Value Lowerer::store_lanes(const Inst& inst) {
    const Value signs = signs_of_mask(inst);
    try_lanes(inst, signs);
    const Value start = ir_.address_of(ir::address_in(inst));
    for (unsigned n = 0; n < masked_lane_count(inst); ++n) {
        const Value element = extract_lane(ir_, masked_lane(inst), inst.args[3], n);
        const Address address = address_if(signs, u64{1} << n, {start, n * inst.access().size});
        ir_.store(Type::I64, lane_access(inst), address, element);
    }
    return ir::no_value;
}

// Faults as storing would, but changes nothing. It tries the first byte to be stored, and the first from the one place
// on where another page may start.
void Lowerer::try_lanes(const Inst& inst, Value signs) {
    const u8 scale = std::countr_zero(inst.access().size);
    const Value start = ir_.address_of(ir::address_in(inst));
    for (const Value offset : {ir_.constant(0), ir_.bit_and(ir_.neg(start), size_of(Type::V256) - 1)}) {
        const Value remaining = ir_.bit_and(signs, ir_.shl(-1, ir_.shr(offset, scale)));
        const Value next_lane = ir_.shl(ir_.trailing_zeros(remaining), scale);
        const Value byte = ir_.select(ir_.compare(Condition::Below, next_lane, offset), offset, next_lane);
        const Address tried = address_if(remaining, low_mask(masked_lane_count(inst)), {start, 0, byte});
        ir_.atomic(ir::AtomicKind::Add, 1, tried.base, 0);
    }
}

Value Lowerer::exchange_by_helper(const Inst& inst) {
    store_control(Type::V128, sizeof(u128), spare, inst.args[1]);
    store_control(Type::V128, sizeof(u128), spare + i32{sizeof(u128)}, inst.args[2]);
    const Value completed = ir_.call_helper(exchange_helper, {inst.args[0]});
    ir_.stop_if(ir_.compare(Condition::Equal, completed, 0), ir::StopReason::MemoryFault);
    return load_control(Type::V128, sizeof(u128), spare);
}

}  // namespace transom::codegen
