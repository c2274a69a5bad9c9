// Exclusive, ordered and atomic accesses. The monitor is the address and the value that the exclusive load saw: the
// store succeeds if a compare-and-exchange still finds that value there. Atomic operations are full barriers.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {
namespace {

u16 options_for(u8 size) { return std::bit_cast<u16>(ir::Access{.size = size}); }

}  // namespace

using ir::Value;

Value Lifter::aligned_address(unsigned bytes) {
    const Value base = ir_.address_of(untagged({rn_or_sp()}));
    if (bytes > 1) ir_.stop_if(ir_.compare(Condition::AnyBits, base, bytes - 1), StopReason::MisalignedAccess, base);
    return base;
}

Value Lifter::joined_words(unsigned low, unsigned high) {
    return ir_.bit_or(ir_.zero_extend(general(low), 32), ir_.shl(general(high), 32));
}

Value Lifter::joined_doublewords(unsigned low, unsigned high) {
    return with_lane(from_integer(general(low)), 1, general(high));
}

void Lifter::set_words(unsigned low, unsigned high, Value both) {
    set_general(low, ir_.zero_extend(both, 32));
    set_general(high, ir_.shr(both, 32));
}

void Lifter::set_doublewords(unsigned low, unsigned high, Value both) {
    set_general(low, lane_of(both, 0));
    set_general(high, lane_of(both, 1));
}

// An ordered load acquires, and a release ends with its own fence. Sixteen bytes need not be loaded at once: only a
// store that then succeeds makes the pair atomic.
Value Lifter::load_and_monitor(unsigned bytes) {
    const Type type = bytes == 16 ? Type::V128 : Type::I64;
    const Value base = aligned_address(bytes);
    const ir::Access access{.size = static_cast<u8>(bytes), .ordered = true};
    const Value value = ir_.load(type, access, {base});
    set_field(offsetof(State, exclusive_address), base);
    ir_.store_state(type, size_of(type), offsetof(State, exclusive_value), value);
    return value;
}

void Lifter::store_if_monitored(unsigned bytes, Value desired) {
    const Value base = aligned_address(bytes);
    const Value is_elsewhere = ir_.compare(Condition::NotEqual, base, field(offsetof(State, exclusive_address)));
    const auto fails_to_exchange = [&](Value place) {
        const Value expected =
            ir_.load_state(bytes == 16 ? Type::V128 : Type::I64, bytes, offsetof(State, exclusive_value));
        if (bytes < 16)
            return ir_.compare(Condition::NotEqual, ir_.compare_exchange(bytes, place, expected, desired), expected);
        const Value found =
            ir_.emit(Op::compare_exchange_vector, Type::V128, {place, expected, desired}, options_for(16));
        const Value difference = bitwise(Op::fxor, found, expected);
        return ir_.vector(Op::vtest, Lane::I64, {difference, difference});
    };

    // What watches each instruction needs it to have one way out. An access that is not to happen goes to the state.
    if (ir_.shows_accesses()) {
        const Value spare = ir_.add(ir_.emit(Op::state_address, Type::I64), offsetof(State, exclusive_value));
        set_general(instruction_.m, ir_.bit_or(is_elsewhere, fails_to_exchange(ir_.select(is_elsewhere, spare, base))));
        return clear_exclusive();
    }

    // Without the monitor it fails early. Otherwise the status has its old value again before the access can fault.
    const Value old_status = rm();
    clear_exclusive();
    set_general(instruction_.m, 1);
    ir_.branch(is_elsewhere, {.pc = next_pc(), .probability = 0});
    set_general(instruction_.m, old_status);
    set_general(instruction_.m, fails_to_exchange(base));
}

void Lifter::load_exclusive() { set_rd(load_and_monitor(access_size())); }
void Lifter::store_exclusive() { store_if_monitored(access_size(), rd()); }

void Lifter::load_exclusive_pair() {
    const Value both = load_and_monitor(2 * access_size());
    if (size() == 2) return set_words(instruction_.d, instruction_.a, both);
    set_doublewords(instruction_.d, instruction_.a, both);
}

void Lifter::store_exclusive_pair() {
    const unsigned low = instruction_.d, high = instruction_.a;
    store_if_monitored(2 * access_size(), size() == 2 ? joined_words(low, high) : joined_doublewords(low, high));
}

void Lifter::load_acquire() {
    set_rd(ir_.emit(Op::load_acquire, Type::I64, {aligned_address(access_size())}, options_for(access_size())));
}

// It may pass an earlier release, as any ordered load may.
void Lifter::load_weakly_acquiring() { set_rd(load_general({aligned_address(access_size())}, Unsigned)); }

void Lifter::store_release() {
    ir_.emit(Op::store_release, Type::I64, {aligned_address(access_size()), {}, rd()}, options_for(access_size()));
}

void Lifter::atomic(ir::AtomicKind kind, Value operand) {
    set_rd(ir_.atomic(kind, access_size(), aligned_address(access_size()), operand));
}

void Lifter::compare_and_swap() {
    const Value base = aligned_address(access_size());
    set_general(instruction_.m, ir_.compare_exchange(access_size(), base, ir_.zero_extend(rm(), lane_bits()), rd()));
}

void Lifter::compare_and_swap_pair() {
    const unsigned expected = instruction_.m, desired = instruction_.d;
    const Value base = aligned_address(2 * access_size());
    if (size() == 2) {
        return set_words(
            expected, expected + 1,
            ir_.compare_exchange(8, base, joined_words(expected, expected + 1), joined_words(desired, desired + 1)));
    }
    const std::array<Operand, 4> operands{base, joined_doublewords(expected, expected + 1),
                                          joined_doublewords(desired, desired + 1)};
    set_doublewords(expected, expected + 1,
                    ir_.emit(Op::compare_exchange_vector, Type::V128, operands, options_for(16)));
}

}  // namespace transom::guest::aarch64
