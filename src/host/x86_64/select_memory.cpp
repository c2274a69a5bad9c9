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
        case Op::store: select_store(inst); break;
        case Op::store_pair: select_store_pair(inst); break;
        case Op::load_masked:
        case Op::store_masked: select_masked(inst); break;
        case Op::gather: select_gather(inst); break;
        case Op::compare_exchange_vector: select_vector_exchange(inst); break;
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
Memory Selector::memory_of(const ir::Inst& inst) {
    const auto [base, index, c, d] = inst.args;
    const ir::Inst& origin = definition(base);
    Memory memory{.displacement = static_cast<i32>(inst.immediate), .wraps = inst.access().wraps};
    if (origin.op == Op::state_address && !memory.wraps) {
        memory = as_.in_state(memory.displacement);
    } else if (origin.op == Op::address && !index && !memory.wraps && is_near(origin.immediate + inst.immediate)) {
        memory = {static_cast<i32>(origin.immediate + inst.immediate - function_->pc), Memory::code_start};
    } else if (base) {
        memory.base = in_register(base).getIdx();
    }
    if (index) {
        memory.index = in_register(index).getIdx();
        memory.scale = inst.access().scale;
    }
    if (inst.may_stop()) allocator_.record_stop(ir::StopReason::MemoryFault);
    return memory;
}

void Selector::relocate_if_near(Memory used, unsigned immediate_size) {
    if (used.base == Memory::code_start) as_.relocate_last(codegen::Relocation::Kind::GuestNear, immediate_size);
}

void Selector::select_load(const ir::Inst& inst) {
    const ir::Access access = inst.access();
    use_address(inst);
    const codegen::Register to = allocator_.result();
    const Memory from = memory_of(inst);
    if (is_integer(inst.type)) {
        using enum Opcode;
        static constexpr Opcode by_size[][2] = {
            {LoadUnsigned8, LoadSigned8}, {LoadUnsigned16, LoadSigned16}, {Load, LoadSigned32}, {Load, Load}};
        const bool is_wide = access.size == 8 || (access.is_signed && inst.type == Type::I64);
        const bool extends_sign = access.is_signed && access.size < size_of(inst.type);
        as_.encode(by_size[std::countr_zero(access.size)][extends_sign], is_wide ? 64 : 32, to, from);
    } else if (access.aligned) {
        SSE_OR_AVX(as_, movaps, sized(vector_register(to), inst.type), as_.operand(from, 0));
    } else {
        const u32 start = as_.offset();
        load_vector(vector_register(to), as_.operand(from, 0), inst.type);
        // SSE's own instructions would want it aligned.
        if (as_.features.avx && from.base != Memory::code_start)
            loaded_ = {allocator_.current(), start, as_.offset(), from};
    }
    relocate_if_near(from);
    flags_ = flags_before_;
}

Source Selector::take_back_load(ir::Value value, unsigned size, const Source& otherwise) {
    if (value != loaded_.value || loaded_.end != as_.offset()) return otherwise;
    const ir::Inst& user = definition(allocator_.current());
    const bool is_only_use = allocator_.dies_here(value) && std::ranges::count(user.args, value) == 1;
    // A trap or a correction needs the operand in its register.
    const bool is_simple = !user.may_trap() && !needs_correction(user);
    if (!is_only_use || !is_simple || size != size_of(definition(value).type)) return otherwise;
    as_.setSize(loaded_.start);
    return as_.operand(std::exchange(loaded_, {}).memory, 0);
}

void Selector::select_store(const ir::Inst& inst) {
    const ir::Access access = inst.access();
    const int bits = 8 * access.size;
    const auto immediate = immediate_of(inst.args[2], access.size == 8 ? Type::I64 : Type::I32);
    use_address(inst);
    const codegen::Register value = immediate ? codegen::no_register : allocator_.use(inst.args[2]);
    const Memory to = memory_of(inst);
    if (immediate) {
        as_.mov(as_.operand(to, bits), sign_extend(*immediate, bits));
    } else if (is_integer(inst.type)) {
        as_.encode(bits == 8 ? Opcode::StoreByte : Opcode::Store, bits, value, to);
    } else if (access.aligned) {
        SSE_OR_AVX(as_, movaps, as_.operand(to, 0), sized(vector_register(value), inst.type));
    } else {
        store_vector(as_.operand(to, 0), vector_register(value), inst.type);
    }
    relocate_if_near(to, immediate ? std::min<unsigned>(access.size, 4) : 0);
    flags_ = flags_before_;
}

void Selector::select_store_pair(const ir::Inst& inst) {
    use_address(inst);
    const Xmm low = use_vector(inst.args[2]);
    if (as_.features.avx) {
        allocator_.use_anywhere(inst.args[3]);
        const Xbyak::Ymm wide(low.getIdx());
        const Source high = vector_source(inst.args[3]);
        wide.hasEvex() || (*high).hasEvex() ? as_.vinsertf32x4(ymm15, wide, high, 1)
                                            : as_.vinsertf128(ymm15, wide, high, 1);
        const Memory to = memory_of(inst);
        inst.access().aligned ? as_.vmovaps(as_.operand(to, 0), ymm15) : as_.vmovups(as_.operand(to, 0), ymm15);
        flags_ = flags_before_;
        return relocate_if_near(to);
    }
    const Xmm high = use_vector(inst.args[3]);
    const Reg64 start(allocator_.temporary(false));
    const Memory to = memory_of(inst);
    as_.encode(Opcode::LoadAddress, 64, start.getIdx(), to);
    relocate_if_near(to);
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
