// Loads, stores and atomics. Addresses are worked out in `second`, where the next access may find them again.
//
// Total store order takes a fence after each ordered load, which keeps it before all later accesses, and one before
// each ordered store, which keeps it after all earlier ones. An atomic operation is a full fence.
//
// A store of several steps begins by loading its first byte into `link`, which the Linux layer counts as a store. So a
// fault has the guest's address and kind.
#include "host/flagless/selector.h"

namespace transom::host::flagless {

using ir::AtomicKind;
using ir::Op;
using ir::StopReason;
using ir::Type;
using enum Common;

namespace {

constexpr unsigned after_load = ir::fence_order::load_load | ir::fence_order::load_store;
constexpr unsigned before_store = ir::fence_order::load_store | ir::fence_order::store_store;

}  // namespace

bool Selector::select_memory(const ir::Inst& inst) {
    switch (inst.op) {
        case Op::load: select_load(inst); break;
        case Op::store_pair:
        case Op::store: inst.type == Type::V128 ? select_vector_store(inst) : select_store(inst); break;
        case Op::atomic:
            inst.access().size < 4 || !as_.has(atomic_swap) ? select_atomic_loop(inst) : select_atomic(inst);
            break;
        case Op::compare_exchange: select_atomic_loop(inst); break;
        case Op::fence: as_.fence(inst.options); break;
        default: return false;
    }
    return true;
}

// A literal base is left to address_of.
std::array<Reg, 2> Selector::use_address(const ir::Inst& inst) {
    const auto [base, index, c, d] = inst.args;
    const Op op = definition(base).op;
    const Reg first = !base || is_literal(op) || op == Op::state_address ? zero : use(base);
    return {first, index ? use(index) : zero};
}

// The displacement leaves room for `size` more bytes. Only an access of size 0 may get an index or a guest distance.
Selector::Address Selector::address_of(const ir::Inst& inst, std::array<Reg, 2> parts, i64 size) {
    auto [base, index] = parts;
    ir::Inst origin = definition(inst.args[0]);
    const unsigned scale = inst.access().scale;
    i64 displacement = inst.immediate;
    if (origin.op == Op::state_address) base = as_.state_base, displacement += as_.state_distance;
    if (origin.op == Op::constant) displacement = static_cast<i64>(u64(displacement) + origin.immediate);
    if (origin.op == Op::address) {
        origin.immediate += std::exchange(displacement, 0);
        if (index == zero && size == 0 && is_near(origin.immediate)) {
            return {.guest = static_cast<i64>(origin.immediate - function_->pc)};
        }
    }
    const unsigned reach = as_.reach_of(inst.type == Type::V128 ? vector_load : ld);
    const i64 low = sign_extend(displacement, reach);
    const auto near = static_cast<i32>(fits_signed(low + size, reach) ? low : 0);
    const auto far = static_cast<i64>(u64(displacement) - near);
    if (origin.op != Op::address && far == 0) {
        if (index == zero) return {base, near};
        if (base == zero && scale == 0) return {index, near};
        if (size == 0 && scale == 0 && near == 0 && is_integer(inst.type) && as_.has(lbx))
            return {.base = base, .index = index};
    }

    Sum sum{inst.args[0], inst.args[1], scale, origin.op == Op::address ? inst.immediate : far, as_.stamp(second)};
    if (sum == sum_) return {second, near};
    if (origin.op == Op::address) {
        load_literal(base = second, origin);
    } else if (far != 0) {
        base == zero ? as_.load_number(second, far) : as_.add_number(second, base, far, second);
        base = second;
    }
    if (index != zero) as_.add_shifted(second, base, index, scale, scratch);
    sum.stamp = as_.stamp(second);
    sum_ = sum;
    return {second, near};
}

void Selector::access(const ir::Inst& inst, Common op, Reg reg, Address address) {
    const i32 rest = address.guest ? as_.approach(scratch, codegen::Relocation::Kind::GuestNear, *address.guest) : 0;
    if (inst.may_stop()) allocator_.record_stop(StopReason::MemoryFault);
    if (address.guest) return as_.arrive(op, reg, scratch, rest);
    if (address.index == zero) return as_.emit(op, reg, address.base, address.displacement);
    as_.emit(lbx + (static_cast<u8>(op) - static_cast<u8>(lb)), reg, address.base, address.index);
}

void Selector::check_alignment(Address address, i32 size) {
    if (address.displacement % size != 0) as_.emit(addi, scratch, address.base, address.displacement);
    as_.emit(andi, scratch, address.displacement % size != 0 ? scratch : address.base, size - 1);
    stop_if(unless_zero(scratch), StopReason::MisalignedAccess);
}

void Selector::select_load(const ir::Inst& inst) {
    const ir::Access details = inst.access();
    const auto parts = use_address(inst);
    const Reg to = is_integer(inst.type) ? result() : float_result();
    const Address address = address_of(inst, parts, inst.type == Type::V128 ? 16 : 0);
    if (inst.type == Type::V128 && details.aligned) check_alignment(address, 16);

    if (is_integer(inst.type)) {
        // Of a word whose upper half is not read, a comparison prefers the signed form.
        const bool is_word = details.size == 4;
        const bool is_free = is_word && !uppers_.is_read(allocator_.current());
        const bool is_signed =
            details.size == 8 || is_free || (details.is_signed && !(is_word && inst.type == Type::I32));
        access(inst, (is_signed ? lb : lbu) + std::countr_zero(details.size), to, address);
        if (is_free) {
            uppers_.note(allocator_.current(), Signs);
        } else if (is_signed) {
            finish(inst, to, Signs);
        }
    } else if (inst.type != Type::V128) {
        access(inst, sized(float_load, inst.type), to, address);
    } else if (as_.has_whole_vectors()) {
        access(inst, vector_load, to, address);
    } else {
        // The register keeps its value until neither half can fault.
        access(inst, float_load, float_scratch, address);
        access(inst, float_load, to + upper_half, address.plus(8));
        as_.copy_float(to, float_scratch);
    }
    if (details.ordered) as_.fence(after_load);
}

// If a store's last byte may be on another page, that page is tried before the first is changed.
void Selector::try_both_pages(const ir::Inst& store, Address address, i32 size) {
    as_.emit(addi, scratch, address.base, address.displacement + size - 1);
    as_.emit(andi, link, scratch, 2048 - size);
    const u32 within_page = as_.skip_if(unless_zero(link));
    as_.emit(addi, link, scratch, 1);
    as_.emit(andi, link, link, size - 1);
    const u32 is_aligned = as_.skip_if(if_zero(link));
    access(store, lb, link, address);
    // Where neither page is writable, the fault is to name the first.
    if (store.type != Type::V128) access(store, sb, link, address);
    as_.emit(andi, link, scratch, size - 1);
    as_.emit(sub, scratch, scratch, link);
    try_writing_word(scratch);
    as_.land(is_aligned);
    as_.land(within_page);
}

void Selector::try_writing_word(Reg address) {
    const u32 retry = offset();
    if (as_.machine.fences_reservations) as_.fence(ir::fence_order::all);
    allocator_.record_stop(StopReason::MemoryFault);
    if (as_.has(atomic_or_w)) return as_.emit(atomic_or_w, link, address, zero);
    as_.emit(load_reserved_w, link, address);
    allocator_.record_stop(StopReason::MemoryFault);
    as_.emit(store_conditional_w, link, address);
    as_.jump_back(if_zero(link), retry);
}

void Selector::select_store(const ir::Inst& inst) {
    const auto parts = use_address(inst);
    const Reg value = is_integer(inst.type) ? use(inst.args[2]) : use_float(inst.args[2]);
    const bool tries_first = may_spoil_restart(inst);
    const Address address = address_of(inst, parts, tries_first ? inst.access().size : 0);
    if (tries_first) try_both_pages(inst, address, inst.access().size);
    if (inst.access().ordered) as_.fence(before_store);
    const Common op = is_integer(inst.type) ? sb + std::countr_zero(inst.access().size) : sized(float_store, inst.type);
    access(inst, op, value, address);
}

void Selector::select_vector_store(const ir::Inst& inst) {
    const i32 size = inst.args[3] ? 32 : 16;
    const auto parts = use_address(inst);
    const std::array values{use_float(inst.args[2]), inst.args[3] ? use_float(inst.args[3]) : zero};
    const Address address = address_of(inst, parts, size);
    const i32 piece = as_.has(wide_store) ? size : as_.has_whole_vectors() ? 16 : 8;
    if (inst.access().aligned) {
        check_alignment(address, size);
    } else if (inst.may_stop()) {
        try_both_pages(inst, address, size);
    }
    if (inst.access().ordered) as_.fence(before_store);
    if (piece == 32) {
        constexpr i32 own_then_other = 0x02;
        as_.emit(vector_or, float_scratch, values[0], values[0]);
        as_.emit(wide_permute, float_scratch, values[1], own_then_other);
        return access(inst, wide_store, float_scratch, address);
    }
    for (i32 at = 0; at < size; at += piece) {
        access(inst, piece == 16 ? vector_store : float_store, values[at / 16] + (at % 16 ? upper_half : 0),
               address.plus(at));
    }
}

// A misaligned one faults, and is left to the interpreter.
void Selector::select_atomic(const ir::Inst& inst) {
    const unsigned size = inst.access().size;
    const Reg address = use(inst.args[0]), operand = use(inst.args[1]), to = result();
    allocator_.record_stop(StopReason::MemoryFault);
    as_.emit(atomic_swap + (2 * inst.immediate + (size == 4)), scratch, address, operand);
    as_.zero_extend(to, scratch, 8 * size);
}

// Reads the word around the operand, works out the new one, and stores that if the word is still the same. It stores
// even if nothing changes, so that read-only memory faults.
void Selector::select_atomic_loop(const ir::Inst& inst) {
    const unsigned size = inst.access().size;
    const Type word = size == 8 ? Type::I64 : Type::I32;
    const Reg exact = use(inst.args[0]), operand = use(inst.args[1]);
    const Reg desired = inst.op == Op::compare_exchange ? use(inst.args[2]) : zero;
    const Reg old_word = allocator_.temporary(false), found = allocator_.temporary(false);
    const Reg to = result();
    const auto try_access = [&](Common op, Reg reg, Reg address, Reg stored = zero) {
        allocator_.record_stop(StopReason::MemoryFault);
        as_.emit(op, reg, address, stored);
    };
    const Reg address = size < 4 ? second : exact;
    try_access(lb, link, exact);
    if (size < 4) {
        as_.emit(andi, scratch, exact, 3);
        // Two bytes that span words keep their misaligned address.
        if (size == 2) as_.emit(sltiu, link, scratch, 3), as_.emit(mul, scratch, scratch, link);
        as_.emit(sub, second, exact, scratch);
    }
    if (as_.machine.store_conditional_gives_one) as_.fence(ir::fence_order::all);

    const u32 retry = offset();
    try_access(size == 8 ? ld : lw, old_word, address);
    const auto shift_into_place = [&](Common op, Reg into, Reg from) {
        as_.emit(sub, scratch, exact, address);
        as_.emit(slli, scratch, scratch, 3);
        as_.emit(op, into, from, scratch);
    };
    if (size < 4) shift_into_place(srl_w, found, old_word);
    as_.zero_extend(found, size < 4 ? found : old_word, 8 * size);
    combine_atomically(inst, found, operand, desired);
    if (size < 4) {
        as_.emit(xor_, link, link, found);
        as_.zero_extend(link, link, 8 * size);
        shift_into_place(sll_w, link, link);
        as_.emit(xor_, link, link, old_word);
    }
    // The processor promises progress only to a short loop with no other accesses in it.
    const u32 reserve = offset();
    if (as_.machine.fences_reservations) as_.fence(ir::fence_order::all);
    try_access(sized(load_reserved, word), scratch, address);
    const u32 has_changed = as_.skip_if({bne, scratch, old_word});
    as_.copy(scratch, link);
    try_access(sized(store_conditional, word), scratch, address, scratch);
    as_.jump_back(as_.machine.store_conditional_gives_one ? if_zero(scratch) : unless_zero(scratch), reserve);
    const u32 is_done = as_.skip_if(always);
    as_.land(has_changed);
    if (as_.machine.fences_reservations) as_.fence(ir::fence_order::all);
    as_.jump_back(always, retry);
    as_.land(is_done);
    if (as_.machine.store_conditional_gives_one) as_.fence(ir::fence_order::all);
    as_.copy(to, found);
}

// Leaves the value to store in `link`. What was found is zero-extended.
void Selector::combine_atomically(const ir::Inst& inst, Reg found, Reg operand, Reg desired) {
    const unsigned bits = 8 * inst.access().size;
    const auto kind = static_cast<AtomicKind>(inst.immediate);
    Test keeps{bne, scratch, found};
    if (inst.op == Op::compare_exchange) {
        as_.zero_extend(scratch, operand, bits);
    } else if (kind <= AtomicKind::Xor) {
        constexpr std::array ops{or_, add, and_, or_, xor_};
        return as_.emit(ops[inst.immediate], link, kind == AtomicKind::Swap ? zero : found, operand);
    } else {
        as_.sign_extend(scratch, found, bits);
        as_.sign_extend(link, operand, bits);
        as_.emit(kind <= AtomicKind::MaxSigned ? slt : sltu, scratch, scratch, link);
        keeps =
            kind == AtomicKind::MinSigned || kind == AtomicKind::MinUnsigned ? unless_zero(scratch) : if_zero(scratch);
        desired = operand;
    }
    as_.copy(link, found);
    const u32 is_kept = as_.skip_if(keeps);
    as_.copy(link, desired);
    as_.land(is_kept);
}

}  // namespace transom::host::flagless
