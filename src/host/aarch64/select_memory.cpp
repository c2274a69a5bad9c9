// Loads, stores and atomics.
//
// An ordered load keeps all later accesses behind it, and an ordered store waits for all earlier ones; together that
// is total store order. The instructions that do so on their own need an aligned address, so others take a barrier.
#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {

using codegen::no_register;
using ir::AtomicKind;
using ir::Op;
using ir::StopReason;

namespace {

constexpr unsigned pair_size = 32;
constexpr u64 smallest_page = 4096;

Form barrier_for(unsigned order) {
    using namespace ir::fence_order;
    if ((order & (store_load | store_store)) == 0) return Form::dmb_loads;
    return order == store_store ? Form::dmb_stores : Form::dmb;
}

Form form_of(const ir::Inst& inst) {
    const ir::Access access = inst.access();
    return inst.op == Op::load ? load_form(inst.type, access.size, access.is_signed)
                               : store_form(inst.type, access.size);
}

}  // namespace

bool Selector::select_memory(const ir::Inst& inst) {
    switch (inst.op) {
        case Op::load:
        case Op::store: select_transfer(inst); break;
        case Op::store_pair: select_store_pair(inst); break;
        case Op::atomic:
        case Op::compare_exchange: select_atomic(inst); break;
        case Op::fence: as_.emit(barrier_for(inst.options)); break;
        default: return false;
    }
    return true;
}

Address Selector::use_address(const ir::Inst& inst) {
    const auto [base, index, c, d] = inst.args;
    Address address{no_register, inst.immediate};
    // An index cannot be added to sp.
    if (definition(base).op == Op::state_address && !(index && options_.frame)) {
        address = in_state(inst.immediate);
    } else if (base) {
        address.base = use(base);
    }
    if (!index) return address;
    address.index = use(index);
    address.scale = inst.access().scale;
    return address;
}

// Gives a register that is aligned if the address is.
Register Selector::register_to_align(Address& address, unsigned size) {
    if (address.base == no_register || address.index != no_register || address.offset % size != 0) {
        address = {as_.compute(address)};
    }
    return address.base;
}

Test Selector::is_misaligned(Register address, unsigned size) {
    if (size == 2) return !Test::is_clear(address, 0);
    as_.emit(Form::tst_immediate, w, address, encode_pattern(size - 1, w).value_or(0));
    flags_ = {};
    return Flag::NotEqual;
}

void Selector::select_transfer(const ir::Inst& inst) {
    const ir::Access access = inst.access();
    Address address = use_address(inst);
    const Register value = inst.op == Op::load ? result() : use_or_zero(inst.args[2]);
    flags_ = flags_before_;
    if (access.aligned && !access.trusted) {
        stop_if(is_misaligned(register_to_align(address, access.size), access.size), StopReason::MisalignedAccess);
    } else if (inst.op == Op::store && inst.may_stop()) {
        if (inst.type == ir::Type::V128 || may_spoil_restart(inst)) address = try_both_pages(address, access.size);
    }
    if (access.ordered) return write_ordered(inst, value, address);
    address = as_.reach(address, access.size);
    if (inst.may_stop()) may_fault();
    as_.access(form_of(inst), value, address);
}

void Selector::write_ordered(const ir::Inst& inst, Register value, Address address) {
    const ir::Access access = inst.access();
    const bool loads = inst.op == Op::load;
    const auto with_barrier = [&](Address reached) {
        if (!loads) as_.emit(Form::dmb_stores);
        may_fault();
        as_.access(form_of(inst), value, reached);
        if (loads) as_.emit(Form::dmb_loads);
    };
    if (!is_integer(inst.type) || (loads && !as_.features.lrcpc)) return with_barrier(as_.reach(address, access.size));

    const Register base = as_.compute(address);
    std::optional<Site> done;
    if (access.size > 1) {
        const Site aligned = as_.skip_if(!is_misaligned(base, access.size));
        with_barrier({base});
        done = as_.jump_later();
        as_.bind_here(aligned);
    }
    may_fault();
    as_.emit(loads ? Form::ldapr : Form::stlr, std::countr_zero(access.size), value, base);
    if (access.is_signed && access.size < 8)
        as_.extend(value, value, 8 * access.size, true, inst.type == ir::Type::I64);
    if (done) as_.bind_here(*done);
}

// The host may make a store in parts. So if it spans two pages, both are tried before either is changed.
// Gives the same address in a form that needs no scratch register.
Address Selector::try_both_pages(Address address, unsigned size) {
    const Register spare = allocator_.temporary(false);
    const Register page = allocator_.temporary(false);
    if (address.base == no_register || address.index != no_register || !fits_signed(address.offset, 12)) {
        as_.copy(spare, as_.compute(address));
        address = {spare};
    }
    as_.add_constant(x, page, address.base, address.offset + size);
    as_.emit(Form::tst_immediate, w, page, encode_pattern(smallest_page - size, w).value_or(0));
    const Site is_far_from_end = as_.skip_if(Flag::NotEqual);
    as_.add_constant(x, x17, address.base, address.offset);
    write_exclusive_loop(1, x17, [] { return x16; });
    as_.add_constant(x, page, page, -1);
    as_.emit(Form::and_immediate, x, page, page, encode_pattern(-smallest_page, x).value_or(0));
    as_.emit(Form::cmp, x, page, x17);
    as_.emit(Form::csel, x, page, page, x17, Flag::Above);
    write_exclusive_loop(1, page, [] { return x16; });
    as_.bind_here(is_far_from_end);
    flags_ = {};
    return address;
}

void Selector::select_store_pair(const ir::Inst& inst) {
    Address address = use_address(inst);
    const Register low = use(inst.args[2]);
    const Register high = use(inst.args[3]);
    if (inst.access().aligned) {
        stop_if(is_misaligned(register_to_align(address, pair_size), pair_size), StopReason::MisalignedAccess);
    } else {
        address = try_both_pages(address, pair_size);
    }
    const Register start = as_.compute(address);
    if (inst.access().ordered) as_.emit(Form::dmb_stores);
    may_fault();
    as_.emit(Form::stp_q, low, high, start);
}

// The old value is in x16. `change` gives the register with the new one, and may overwrite x30.
void Selector::write_exclusive_loop(unsigned size, Register address, const std::function<Register()>& change) {
    const u32 retry = as_.offset();
    may_fault();
    as_.emit(Form::ldxr, std::countr_zero(size), x16, address);
    const Register changed = change();
    may_fault();
    as_.emit(Form::stlxr, std::countr_zero(size), x30, changed, address);
    as_.bind(as_.skip_if(!Test::is_zero(w, x30)), retry);
}

// An exchange that fails stores the old value, so that it too orders, and faults on a read-only page.
Register Selector::write_combination(const ir::Inst& inst, Register operand, Register desired) {
    const unsigned bits = 8 * inst.access().size;
    const auto kind = static_cast<AtomicKind>(inst.immediate);
    const auto replace_if = [&](Flag flag, bool is_signed, Register replacement) {
        as_.extend(x17, x16, bits, is_signed);
        as_.extend(x30, operand, bits, is_signed);
        as_.emit(Form::cmp, x, x17, x30);
        as_.emit(Form::csel, x, x17, replacement, x16, flag);
        return x17;
    };
    if (inst.op == Op::compare_exchange) return replace_if(Flag::Equal, false, desired);
    if (kind == AtomicKind::Swap) return operand;
    if (kind <= AtomicKind::Xor) {
        constexpr std::array forms{Form::add, Form::and_, Form::orr, Form::eor};
        as_.emit(forms[inst.immediate - 1], x, x17, x16, operand);
        return x17;
    }
    constexpr std::array flags{Flag::Greater, Flag::Less, Flag::Above, Flag::Below};
    return replace_if(flags[inst.immediate - static_cast<i64>(AtomicKind::MinSigned)], kind <= AtomicKind::MaxSigned,
                      operand);
}

// One that is misaligned faults, and is then interpreted.
void Selector::select_atomic(const ir::Inst& inst) {
    const unsigned size = inst.access().size;
    const Registers operands = use_all(inst);
    const auto [address, operand, desired, unused] = operands;
    const Register to = result();
    if (!as_.features.lse) {
        write_exclusive_loop(size, address, [&] { return write_combination(inst, operands[1], operands[2]); });
        as_.emit(Form::dmb);
        return as_.copy(to, x16);
    }
    if (inst.op == Op::compare_exchange) {
        as_.copy(x16, operand);
        as_.emit(Form::dmb);  // One that fails does not wait for earlier stores.
        may_fault();
        as_.emit(Form::casal, std::countr_zero(size), x16, desired, address);
        return as_.copy(to, x16);
    }
    const bool clears = static_cast<AtomicKind>(inst.immediate) == AtomicKind::And;
    if (clears) as_.emit(Form::orn, x, x16, zero, operand);
    may_fault();
    as_.emit(Form::swpal + inst.immediate, std::countr_zero(size), clears ? x16 : operand, to, address);
}

}  // namespace transom::host::aarch64
