#include "ir/builder.h"

#include "ir/masked.h"
#include "support/bits.h"

namespace transom::ir {

void Builder::start_function(const StateLayout& layout, u64 pc) {
    function_.layout = &layout;
    function_.pc = pc;
    function_.insts.assign(1, Inst{});
    function_.blocks.clear();
    function_.edges.clear();
    function_.loops.clear();
    function_.literals.clear();
    function_.checked_code.clear();
    function_.may_flush = true;
    function_.traps_in_doubt = false;
    function_.uses_rare_slots = false;
}

BlockId Builder::start_block(u64 pc, Context context) {
    const auto begin = static_cast<u32>(function_.insts.size());
    function_.blocks.push_back({.begin = begin,
                                .end = begin,
                                .pc = pc,
                                .context = context,
                                .first_edge = static_cast<u32>(function_.edges.size())});
    forget_slots();
    set_origin(pc);
    return function_.blocks.size() - 1;
}

Value Builder::constant(i64 number) { return append({.op = Op::constant, .immediate = number}); }

Value Builder::address(u64 guest_address) {
    // Code at low addresses is linked to stay there, so its addresses may as well fold like any other number.
    const bool is_fixed = function_.pc < fixed_address_limit;
    return append({.op = is_fixed ? Op::constant : Op::address, .immediate = static_cast<i64>(guest_address)});
}

Value Builder::float_constant(Type type, u128 bits) {
    function_.literals.push_back(bits);
    return append({.op = Op::float_constant, .type = type, .immediate = std::ssize(function_.literals) - 1});
}

void Builder::admit(Slot slot) {
    const unsigned usual = function_.layout->usual_slot_count;
    if (slot < usual || std::exchange(function_.uses_rare_slots, true)) return;
    std::fill(slots_.begin() + usual, slots_.end(), no_value);
}

Value Builder::get(Slot slot) {
    admit(slot);
    touch(slot);
    if (!slots_[slot]) {
        slots_[slot] = append({.op = Op::get, .type = function_.layout->slots[slot].type, .options = slot});
    }
    return slots_[slot];
}

Value Builder::get_unboxed(Slot slot) {
    const SlotForms& forms = function_.layout->forms;
    touched_.unboxed.add(slot);
    return holds_box(slot) ? get(slot) : emit(forms.unbox, forms.narrow, {get(slot)});
}

void Builder::set_to_value(Slot slot, Value value) {
    admit(slot);
    touched_.written.add(slot);
    const Inst& held = function_[slots_[slot]];
    const Inst& next = function_[value];
    if (slots_[slot] == value || (is_literal(held.op) && held.op == next.op && literal_of(held) == literal_of(next))) {
        return;
    }
    slots_[slot] = value;
    boxes_.remove(slot);
    append({.op = Op::set, .type = function_.layout->slots[slot].type, .options = slot, .args = {value}});
}

Value Builder::get_whole(Slot slot) {
    const Value low = get(slot);
    return join(low, get(function_.layout->slots[slot].upper));
}

void Builder::set_whole(Slot slot, Value value) {
    set(slot, low_half(value));
    set_upper(slot, upper_half(value));
}

void Builder::discard(Slot slot) {
    touched_.written.add(slot);
    if (function_[slots_[slot]].op != Op::undefined) set(slot, append({.op = Op::undefined}));
}

u128 Builder::literal_of(const Inst& inst) const {
    return inst.op == Op::float_constant ? function_.literals[inst.immediate] : static_cast<u64>(inst.immediate);
}

Value Builder::load_state(Type type, unsigned size, unsigned offset, Value index, u8 scale) {
    const Address field{append({.op = Op::state_address}), offset, index, scale};
    return load(type, {.size = static_cast<u8>(size), .trusted = true}, field);
}

void Builder::store_state(Type type, unsigned size, unsigned offset, Operand value, Value index, u8 scale) {
    const Address field{append({.op = Op::state_address}), offset, index, scale};
    store(type, {.size = static_cast<u8>(size), .trusted = true}, field, value);
}

Value Builder::address_of(const Address& address, Type type) {
    if (!address.index) return add(address.base ? Operand(address.base) : 0, address.displacement, type);
    return emit(Op::add_scaled, type, {address.base, address.index}, address.scale, address.displacement);
}

Value Builder::compare(Condition condition, Operand a, Operand b, Type type) {
    return emit(Op::compare, type, {a, b}, static_cast<u16>(condition));
}

Value Builder::with_carry(Op op, Type type, Value a, Value b, Value carry) {
    if (host_.carry_flag && constant_of(carry) != 0) {
        const Inst test = function_[carry];
        const bool is_below = test.op == Op::compare && test.type == type && test.condition() == Condition::Below;
        return is_below ? emit(op, type, {a, b, test.args[0], test.args[1]}) : emit(op, type, {a, b, 0, carry});
    }
    if (op == Op::add_carry) return add(add(a, b, type), carry, type);
    if (op == Op::sub_borrow) return sub(sub(a, b, type), carry, type);
    // At most one of the two steps can wrap: that with the carry, or that with b.
    const bool adds = op == Op::carry_out;
    const Value halfway = emit(adds ? Op::add : Op::sub, type, {a, carry});
    const Value with_b = compare(Condition::Below, adds ? add(halfway, b, type) : halfway, b, type);
    return bit_or(with_b, compare(Condition::Below, adds ? halfway : a, carry, type));
}

// An instruction that makes the comparison behind a condition itself, so that no 0 or 1 need be computed.
Inst Builder::test_of(Op op, Value condition) {
    Inst test =
        function_[function_[condition].op == Op::compare ? condition : compare(Condition::NotEqual, condition, 0)];
    if (test.op != Op::compare) {
        test = {.options = static_cast<u16>(Condition::NotEqual), .args = {condition, constant(0)}};
    }
    test.op = op;
    return test;
}

Value Builder::select(Value condition, Operand if_true, Operand if_false) {
    if (const auto known = constant_of(condition)) return value_of(*known ? if_true : if_false);
    Inst inst = test_of(Op::select, condition);
    inst.args[2] = value_of(if_true);
    inst.args[3] = value_of(if_false);
    return inst.args[2] == inst.args[3] ? inst.args[2] : append(inst);
}

void Builder::move_x87_if(Value condition, unsigned depth) {
    Inst inst = test_of(Op::x87_move_if, condition);
    inst.immediate = depth;
    append(inst);
}

Value Builder::memory_access(Op op, Type type, Access access, Address address, Value c, Value d) {
    if (!is_integer(type) && !is_masked(op)) access.size = size_of(type);
    if (const auto index = constant_of(address.index)) {
        const u64 sum = address.displacement + (static_cast<u64>(*index) << address.scale);
        if (fits_signed(sum, 32)) address = {address.base, static_cast<i64>(sum)};
    }
    if (const Inst base = function_[address.base]; base.op == Op::constant || base.op == Op::address) {
        const u64 sum = static_cast<u64>(base.immediate) + address.displacement;
        const bool absorbed = base.op == Op::constant && fits_signed(sum, 32);
        address.base = absorbed ? no_value : append({.op = base.op, .immediate = static_cast<i64>(sum)});
        address.displacement = absorbed ? sum : 0;
    }
    access.scale = address.scale;
    return append({.op = op,
                   .type = type,
                   .options = std::bit_cast<u16>(access),
                   .args = {address.base, address.index, c, d},
                   .immediate = address.displacement});
}

Address Builder::further(const Address& address, i64 distance) {
    if (!fits_signed(address.displacement + distance, 32)) return {address_of(address), distance};
    return {address.base, address.displacement + distance, address.index, address.scale};
}

Value Builder::load(Type type, Access access, const Address& address) {
    return memory_access(Op::load, type, access, address, no_value);
}

void Builder::store(Type type, Access access, const Address& address, Operand value) {
    memory_access(Op::store, type, access, address, value_of(value));
}

Value Builder::load_masked(Type type, Access lanes, const Address& address, Value mask) {
    return memory_access(Op::load_masked, type, lanes, address, mask);
}

void Builder::store_masked(Type type, Access lanes, const Address& address, Value mask, Value value) {
    memory_access(Op::store_masked, type, lanes, address, mask, value);
}

void Builder::transfer_x87(Op op, Access access, const Address& address, u16 instruction) {
    memory_access(op, Type::I64, access, address, constant(instruction));
}

Value Builder::atomic(AtomicKind kind, u8 size, Value address, Operand value) {
    const auto options = std::bit_cast<u16>(Access{.size = size});
    return emit(Op::atomic, Type::I64, {address, value}, options, static_cast<i64>(kind));
}

Value Builder::compare_exchange(u8 size, Value address, Operand expected, Operand desired) {
    const auto options = std::bit_cast<u16>(Access{.size = size});
    return emit(Op::compare_exchange, Type::I64, {address, expected, desired}, options);
}

Value Builder::call_helper(const Helper& helper, std::array<Operand, 4> operands) {
    const Value result = emit(Op::call_helper, Type::I64, operands, 0, reinterpret_cast<i64>(&helper));
    if (helper.reach == Helper::Reach::Slots) forget_slots();
    return result;
}

Value Builder::call_helper_if(Value condition, const Helper& helper, Operand a, Operand b, Operand c) {
    if (constant_of(condition) == 0) return value_of(a);
    const auto known = [&](const Operand& operand) -> std::optional<i64> {
        if (operand.is_number) return operand.number;
        const bool is_unused = operand.value == no_value || function_[operand.value].op == Op::undefined;
        return is_unused ? 0 : constant_of(operand.value);
    };
    if (constant_of(condition) && helper.reach == Helper::Reach::Arguments && known(a) && known(b) && known(c))
        return constant(static_cast<i64>(helper.function(nullptr, *known(a), *known(b), *known(c), 0)));
    return emit(Op::call_helper_if, Type::I64, {condition, a, b, c}, 0, reinterpret_cast<i64>(&helper));
}

void Builder::stop_if(Value condition, StopReason reason, Operand detail) {
    if (constant_of(condition) == 0) return;
    Inst inst = test_of(Op::stop_if, condition);
    inst.args[2] = value_of(detail);
    inst.immediate = static_cast<i64>(reason);
    append(inst);
}

i64 Builder::add_edge(const Edge& edge) {
    function_.edges.push_back(edge);
    return std::ssize(function_.edges) - 1;
}

void Builder::branch(Value condition, const Edge& edge, Value indirect_target) {
    if (constant_of(condition) == 0) return;
    Inst inst = test_of(Op::branch, condition);
    inst.args[2] = indirect_target;
    inst.immediate = add_edge(edge);
    append(inst);
}

void Builder::end_block(Op op, const Edge& edge, Operand a, Operand b) {
    function_.blocks.back().end = emit(op, Type::I64, {a, b}, 0, add_edge(edge)) + 1;
    function_.edges.back().probability = 1;
}

void Builder::end_block(Op op, Operand a, i64 immediate) {
    function_.blocks.back().end = emit(op, Type::I64, {a}, 0, immediate) + 1;
}

}  // namespace transom::ir
