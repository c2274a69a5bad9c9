// Loads, stores, fences and atomics. A reservation is the address and the value that lr saw: sc succeeds if a
// compare-and-swap still finds that value there.
//
// RVWMO keeps a load before every access that depends on it, even in name only as after `xor t, a, a`, and before later
// loads from its address. Folding and selects erase dependencies, and they reach across regions. So every load is an
// ordered one, which stays before all later accesses. Stores need nothing, and atomics are full fences.
#include <cstddef>

#include "guest/riscv64/lifter.h"
#include "support/bits.h"

namespace transom::guest::riscv64 {

ir::Address Lifter::address() {
    if (request_.modes.pointer_mask == 0) return {rs1(), imm()};
    return {without_tag(ir_.add(rs1(), imm()))};
}

ir::Value Lifter::aligned_address(u8 size) {
    const Value base = without_tag(rs1());
    ir_.stop_if(ir_.compare(Condition::AnyBits, base, size - 1), StopReason::MisalignedAccess, base);
    return base;
}

void Lifter::load_signed(u8 size) {
    set_rd(ir_.load(Type::I64, {.size = size, .is_signed = true, .ordered = true}, address()));
}

void Lifter::load_unsigned(u8 size) { set_rd(ir_.load(Type::I64, {.size = size, .ordered = true}, address())); }

void Lifter::store(u8 size) { ir_.store(Type::I64, {.size = size}, address(), rs2()); }

void Lifter::load_float(Type type) {
    if (type != Type::F16) return set_fd(ir_.load(type, {.ordered = true}, address()), type);
    set_fd(ir_.emit(Op::from_bits, type, {ir_.load(Type::I64, {.size = 2, .ordered = true}, address())}), type);
}

void Lifter::store_float(Type type) {
    const Value value = ir_.get(float_slot(instruction_.rs2));
    if (type != Type::F16) return ir_.store(type, {}, address(), value);
    ir_.store(Type::I64, {.size = 2}, address(), ir_.emit(Op::bits_of, Type::F32, {value}));
}

void Lifter::fence() {
    using namespace ir::fence_order;
    // Each set has the bits I, O, R and W; device input counts as a load and output as a store.
    constexpr u64 loads = 0b1010, stores = 0b0101;
    const u64 before = bit_field(imm(), 7, 4);
    const u64 after = bit_field(imm(), 3, 0);
    unsigned order = 0;
    if (before & loads) order |= (after & loads ? load_load : 0) | (after & stores ? load_store : 0);
    if (before & stores) order |= (after & loads ? store_load : 0) | (after & stores ? store_store : 0);
    if (imm() == total_store_order_fence) order &= ~store_load;
    if (order != 0) ir_.fence(order);
}

void Lifter::load_reserved(u8 size) {
    const Value base = aligned_address(size);
    if (instruction_.order & order_release) ir_.fence(ir::fence_order::all);
    const Value value = ir_.load(Type::I64, {.size = size, .ordered = true}, {base});
    if (instruction_.order & order_acquire) ir_.fence(ir::fence_order::load_load | ir::fence_order::load_store);
    ir_.store_state(Type::I64, 8, offsetof(State, reserved_address), base);
    ir_.store_state(Type::I64, 8, offsetof(State, reserved_value), value);
    set_rd(ir_.sign_extend(value, 8 * size));
}

void Lifter::store_conditional(u8 size) {
    const Value base = aligned_address(size);
    const Value desired = rs2();
    const Value old_rd = integer(instruction_.rd);
    const Value reserved = ir_.load_state(Type::I64, 8, offsetof(State, reserved_address));
    ir_.store_state(Type::I64, 8, offsetof(State, reserved_address), 0);
    const auto fails_to_exchange = [&](Value place) {
        const Value expected = ir_.load_state(Type::I64, size, offsetof(State, reserved_value));
        return ir_.compare(Condition::NotEqual, ir_.compare_exchange(size, place, expected, desired), expected);
    };

    // What watches each instruction needs it to have one way out. An access that is not to happen goes to the state.
    if (ir_.shows_accesses()) {
        const Value spare = ir_.add(ir_.emit(ir::Op::state_address, Type::I64), offsetof(State, reserved_value));
        const Value lacks_reservation = ir_.compare(Condition::NotEqual, base, reserved);
        const Value failed = fails_to_exchange(ir_.select(lacks_reservation, spare, base));
        return set_rd(ir_.bit_or(lacks_reservation, failed));
    }

    // Without the reservation it fails early. Otherwise rd has its old value again before the access can fault.
    set_rd(1);
    ir_.branch(ir_.compare(Condition::NotEqual, base, reserved),
               {.pc = next_pc(), .context = flow_.next_context, .probability = 0});
    set_rd(old_rd);
    set_rd(fails_to_exchange(base));
}

void Lifter::amo(ir::AtomicKind kind, u8 size) {
    const Value base = aligned_address(size);
    set_rd(ir_.sign_extend(ir_.atomic(kind, size, base, rs2()), 8 * size));
}

void Lifter::compare_and_swap(u8 size) {
    const Value base = aligned_address(size);
    const Value expected = integer(instruction_.rd);
    set_rd(ir_.sign_extend(ir_.compare_exchange(size, base, expected, rs2()), 8 * size));
}

// The pair that starts at x0 reads as zeros, and is not written.
void Lifter::compare_and_swap_pair() {
    const Value base = aligned_address(sizeof(u128));
    const auto pair = [&](u8 first) { return vector_of(integer(first), integer(first ? first + 1 : 0)); };
    const std::array<Operand, 4> operands{base, pair(instruction_.rd), pair(instruction_.rs2)};
    const auto access = std::bit_cast<u16>(ir::Access{.size = sizeof(u128)});
    const Value found = ir_.emit(Op::compare_exchange_vector, Type::V128, operands, access);
    if (instruction_.rd == 0) return;
    set_rd(half_of(found, 0));
    set_integer(instruction_.rd + 1, half_of(found, 1));
}

void Lifter::touch_block() { ir_.load(Type::I64, {.size = 1}, {without_tag(rs1())}); }

// A fault names the address that was given, so the byte there comes first.
void Lifter::zero_block() {
    const Value given = without_tag(rs1());
    const Value start = ir_.bit_and(given, -i64{cache_block_size});
    ir_.show_access({{start}, cache_block_size, false, true});
    ir_.store(Type::I64, {.size = 1}, {given}, 0);
    const Value zeros = ir_.float_constant(Type::V128, 0);
    for (i64 done = 0; done < cache_block_size; done += sizeof(u128)) ir_.store(Type::V128, {}, {start, done}, zeros);
}

}  // namespace transom::guest::riscv64
