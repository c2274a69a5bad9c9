// Loads, stores and atomics. x86-64 keeps every order but that of a store before a load, so little is needed for that.
#include "host/x86_64/selector.h"
#include "support/bits.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::AtomicKind;
using ir::Op;
using ir::Type;

namespace {

void combine(Assembler& as, AtomicKind kind, const Xbyak::Reg& into, const Xbyak::Reg& operand) {
    switch (kind) {
        case AtomicKind::And: return as.and_(into, operand);
        case AtomicKind::Or: return as.or_(into, operand);
        case AtomicKind::Xor: return as.xor_(into, operand);
        default: break;
    }
    constexpr std::array replace_if{Flag::Greater, Flag::Less, Flag::Above, Flag::Below};
    as.cmp(into, operand);
    as.move_if(replace_if[static_cast<int>(kind) - static_cast<int>(AtomicKind::MinSigned)], into.cvt64(),
               operand.cvt64());
}

}  // namespace

bool Selector::select_memory(const ir::Inst& inst) {
    switch (inst.op) {
        case Op::load: select_load(inst); break;
        case Op::store: inst.args[3] ? select_store_pair(inst) : select_store(inst); break;
        case Op::atomic:
        case Op::compare_exchange: select_atomic(inst); break;
        case Op::fence:
            if ((inst.options & ir::fence_order::store_load) == 0) break;
            as_.lock();
            as_.add(dword[CONTROL(as_, operands)], 0);
            break;
        default: return false;
    }
    return true;
}

void Selector::use_address(const ir::Inst& inst) {
    if (inst.args[0]) allocator_.use_anywhere(inst.args[0]);
    if (inst.args[1]) use(inst.args[1]);
}

// Also records the stop, so the access must be the very next instruction.
Xbyak::Address Selector::address_of(const ir::Inst& inst, unsigned bits) {
    const auto [base, index, c, d] = inst.args;
    const ir::Inst& origin = definition(base);
    const bool is_relative = origin.op == Op::address && !index && is_near(origin.immediate + inst.immediate);
    Xbyak::RegExp sum(static_cast<size_t>(inst.immediate));
    if (origin.op == Op::state_address) {
        sum = as_.state(static_cast<i32>(inst.immediate));
    } else if (base && !is_relative) {
        sum = as_.beyond(in_register(base).getIdx(), inst.immediate);
    }
    if (index) sum = sum + in_register(index) * (1 << inst.access().scale);
    if (inst.may_stop()) allocator_.record_stop(ir::StopReason::MemoryFault);
    const Xbyak::AddressFrame frame(bits);
    return is_relative ? frame[as_.at_distance(static_cast<i64>(origin.immediate + inst.immediate - function_->pc))]
                       : frame[sum];
}

void Selector::select_load(const ir::Inst& inst) {
    const ir::Access access = inst.access();
    use_address(inst);
    const codegen::Register to = allocator_.result();
    const Xbyak::Address from = address_of(inst, is_integer(inst.type) ? 8 * access.size : 0);
    if (is_integer(inst.type)) {
        extend(Reg64(to), from, 8 * access.size, access.is_signed, inst.type);
    } else if (access.aligned) {
        SSE_OR_AVX(as_, movaps, vector_register(to), from);
    } else {
        load_vector(vector_register(to), from, inst.type);
    }
    if (from.getMode() == Xbyak::Address::M_ripAddr) as_.relocate_last(codegen::Relocation::Kind::GuestNear);
    flags_ = flags_before_;
}

void Selector::select_store(const ir::Inst& inst) {
    const ir::Access access = inst.access();
    const int bits = 8 * access.size;
    const auto immediate = immediate_of(inst.args[2], access.size == 8 ? Type::I64 : Type::I32);
    use_address(inst);
    const codegen::Register value = immediate ? codegen::no_register : allocator_.use(inst.args[2]);
    const Xbyak::Address to = address_of(inst, is_integer(inst.type) ? bits : 0);
    if (immediate) {
        as_.mov(to, sign_extend(*immediate, bits));
    } else if (is_integer(inst.type)) {
        as_.mov(to, Reg64(value).changeBit(bits));
    } else if (access.aligned) {
        SSE_OR_AVX(as_, movaps, to, vector_register(value));
    } else {
        store_vector(to, vector_register(value), inst.type);
    }
    if (to.getMode() == Xbyak::Address::M_ripAddr) {
        as_.relocate_last(codegen::Relocation::Kind::GuestNear, immediate ? std::min<unsigned>(access.size, 4) : 0);
    }
    flags_ = flags_before_;
}

void Selector::select_store_pair(const ir::Inst& inst) {
    const auto relocate = [this](const Xbyak::Address& used) {
        if (used.getMode() == Xbyak::Address::M_ripAddr) as_.relocate_last(codegen::Relocation::Kind::GuestNear);
    };
    use_address(inst);
    const Xmm low = use_vector(inst.args[2]);
    if (as_.features.avx) {
        allocator_.use_anywhere(inst.args[3]);
        const Xbyak::Ymm wide(low.getIdx());
        const Source high = vector_source(inst.args[3]);
        wide.hasEvex() || (*high).hasEvex() ? as_.vinsertf32x4(ymm15, wide, high, 1)
                                            : as_.vinsertf128(ymm15, wide, high, 1);
        const Xbyak::Address to = address_of(inst, 0);
        inst.access().aligned ? as_.vmovaps(to, ymm15) : as_.vmovups(to, ymm15);
        flags_ = flags_before_;
        return relocate(to);
    }
    const Xmm high = use_vector(inst.args[3]);
    const Reg64 start(allocator_.temporary(false));
    const Xbyak::Address to = address_of(inst, 0);
    as_.lea(start, to);
    relocate(to);
    const auto at = [this](const Xbyak::RegExp& address) {
        allocator_.record_stop(ir::StopReason::MemoryFault);
        return address;
    };
    if (inst.access().aligned) {
        as_.test(start.cvt8(), 31);
        stop_if(Flag::NotEqual, ir::StopReason::MisalignedAccess);
    } else {
        // Across two pages, both are tried before either is changed.
        as_.lea(rax, ptr[start + 31]);
        as_.and_(rax, -4096);
        as_.cmp(rax, start);
        const u32 within_page = as_.jump_later(Flag::BelowEqual);
        for (const Reg64& page : {start, rax}) {
            const Xbyak::Address tried = byte[at(page)];
            as_.lock();
            as_.or_(tried, 0);
        }
        as_.bind(within_page, as_.offset());
    }
    as_.movups(ptr[at(start)], low);
    as_.movups(ptr[at(start + 16)], high);
}

void Selector::select_atomic(const ir::Inst& inst) {
    const int bits = 8 * inst.access().size;
    const auto kind = static_cast<AtomicKind>(inst.immediate);
    const bool is_given_both = inst.op == Op::compare_exchange;
    const bool needs_loop = !is_given_both && kind > AtomicKind::Add;
    const Xbyak::Address memory = Xbyak::AddressFrame(bits)[use(inst.args[0])];
    const Reg64 operand = use(inst.args[1]);
    const Reg64 desired = is_given_both ? use(inst.args[2]) : needs_loop ? Reg64(allocator_.temporary(false)) : rax;
    const Reg64 to = result();
    const Xbyak::Reg found = rax.changeBit(bits);

    u32 retry = 0;
    if (needs_loop) {
        allocator_.record_stop(ir::StopReason::MemoryFault);
        as_.mov(found, memory);
        retry = as_.offset();
        as_.mov(desired, rax);
        combine(as_, kind, desired.changeBit(bits), operand.changeBit(bits));
    } else {
        as_.mov(rax, operand);
    }
    allocator_.record_stop(ir::StopReason::MemoryFault);
    as_.lock();
    if (is_given_both || needs_loop) {
        as_.cmpxchg(memory, desired.changeBit(bits));
    } else {
        kind == AtomicKind::Add ? as_.xadd(memory, found) : as_.xchg(memory, found);
    }
    if (needs_loop) as_.jump_back(Flag::NotEqual, retry);
    extend(to, found, bits, false, Type::I64);
}

}  // namespace transom::host::x86_64
