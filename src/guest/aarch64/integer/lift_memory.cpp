// Loads and stores of one register or a pair.
//
// Arm keeps a load before every access that depends on it, and before later loads from its address. Folding and selects
// erase dependencies, so every load is an ordered one, which stays before all later accesses. Stores need nothing.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::Address;
using ir::Value;

// The top byte of an address is ignored. Until a task has faulted on such a tag, its translations do nothing about it.
Address Lifter::untagged(const Address& address) {
    if (!(mode_ & mode::removes_tags)) return address;
    return {ir_.sar(ir_.shl(ir_.address_of(address), 8), 8)};
}

Address Lifter::address() {
    constexpr unsigned largest_scale = 3;
    switch (instruction_.addressing) {
        case Addressing::Literal: return {ir_.address(pc_ + imm())};
        case Addressing::PostIndexed: return untagged({rn_or_sp()});
        case Addressing::Indexed: {
            const u8 scale = amount() * size();
            if (scale > largest_scale) return untagged({rn_or_sp(), 0, ir_.shl(extended_rm(), scale)});
            return untagged({rn_or_sp(), 0, extended_rm(), scale});
        }
        default: return untagged({rn_or_sp(), imm()});
    }
}

// Comes before a loaded register is set, which wins if it is the base.
void Lifter::write_back() {
    const bool writes =
        instruction_.addressing == Addressing::PreIndexed || instruction_.addressing == Addressing::PostIndexed;
    if (writes) ir_.set(slot::x(instruction_.n), ir_.add(rn_or_sp(), imm()));
}

Value Lifter::load_general(const Address& from, Sign sign) {
    return ir_.load(sign == Signed ? type() : Type::I64,
                    {.size = access_size(), .is_signed = sign == Signed, .ordered = true}, from);
}

Value Lifter::load_bytes(const Address& from, unsigned bytes) {
    if (bytes < 4) return from_integer(ir_.load(Type::I64, {.size = static_cast<u8>(bytes), .ordered = true}, from));
    return with_zeros_above(
        ir_.load(bytes == 16 ? Type::V128 : ir::scalar_type(ir::integer_lane(bytes)), {.ordered = true}, from), bytes);
}

void Lifter::store_bytes(const Address& to, unsigned bytes, unsigned vector_register) {
    const Value value = low_bytes(vector_register, bytes, true);
    if (bytes < 4)
        return ir_.store(Type::I64, {.size = static_cast<u8>(bytes)}, to, ir_.emit(Op::bits_of, Type::F32, {value}));
    ir_.store(bytes == 16 ? Type::V128 : ir::scalar_type(ir::integer_lane(bytes)), {}, to, value);
}

void Lifter::load_integer(Sign sign) {
    const Value value = load_general(address(), sign);
    write_back();
    set_rd(value);
}

void Lifter::store_integer() {
    ir_.store(Type::I64, {.size = access_size()}, address(), rd());
    write_back();
}

// The stack pointer must be aligned to 16 bytes, so a pair there mostly lies in one page. Then the second load cannot
// fault, and the old value of the first register need not be kept for that.
void Lifter::load_integer_pair(Sign sign) {
    const Address from = address();
    const Value first = load_general(from, sign);
    const bool is_on_stack = instruction_.n == stack_register && !(mode_ & mode::removes_tags);
    if (is_on_stack && from.displacement % (2 * access_size()) == 0) set_rd(first);
    const Value second = load_general(ir_.further(from, access_size()), sign);
    write_back();
    set_rd(first);
    set_general(instruction_.a, second);
}

void Lifter::store_integer_pair() {
    const Address to = address();
    ir_.store(Type::I64, {.size = access_size()}, to, rd());
    ir_.store(Type::I64, {.size = access_size()}, ir_.further(to, access_size()), general(instruction_.a));
    write_back();
}

void Lifter::load_vector() {
    ir_.set(slot::v(instruction_.d), load_bytes(address(), access_size()));
    write_back();
}

void Lifter::store_vector() {
    store_bytes(address(), access_size(), instruction_.d);
    write_back();
}

void Lifter::load_vector_pair() {
    const Address from = address();
    const Value first = load_bytes(from, access_size());
    const Value second = load_bytes(ir_.further(from, access_size()), access_size());
    ir_.set(slot::v(instruction_.d), first);
    ir_.set(slot::v(instruction_.a), second);
    write_back();
}

void Lifter::store_vector_pair() {
    const Address to = address();
    store_bytes(to, access_size(), instruction_.d);
    store_bytes(ir_.further(to, access_size()), access_size(), instruction_.a);
    write_back();
}

// Cache maintenance faults as a load would.
void Lifter::touch_line() { ir_.load(Type::I64, {.size = 1}, untagged({rn()})); }

void Lifter::zero_block() {
    const Address line = untagged({ir_.bit_and(rn(), -i64{line_size})});
    for (unsigned offset = 0; offset < line_size; offset += 16)
        ir_.store(Type::V128, {}, ir_.further(line, offset), literal(0));
}

}  // namespace transom::guest::aarch64
