// Additions and subtractions with a carry. In a chain of them, the carry stays in the host's flag. With ADX, a
// second chain that is interleaved with the first has the overflow flag.
#include "host/x86_64/selector.h"
#include "ir/folding.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Op;
using ir::Value;

bool Selector::is_same(Value a, Value b) const {
    return a == b || (constant_of(a) && constant_of(a) == constant_of(b));
}

// A sum is below either of its terms exactly if it has carried.
bool Selector::carry_tells_below(Value a, Value b, ir::Type type) const {
    const ir::Inst& sum = definition(a);
    return a == flags_before_.carry_source && sum.op == Op::add && sum.type == type &&
           (is_same(sum.args[0], b) || is_same(sum.args[1], b));
}

// Undoing an addition borrows exactly if that has carried, and the other way round.
bool Selector::undoes(const ir::Inst& inst, Value source) const {
    const ir::Inst& undone = definition(inst.args[0]);
    return inst.args[0] == source && undone.type == inst.type &&
           undone.op == (inst.op == Op::borrow_out ? Op::add_carry : Op::sub_borrow) &&
           std::equal(undone.args.begin() + 1, undone.args.end(), inst.args.begin() + 1,
                      [this](Value a, Value b) { return is_same(a, b); });
}

void Selector::load_carry(const ir::Inst& inst) {
    const auto [a, b, c, d] = inst.args;
    if (constant_of(c) == 0 && ir::unsigned_width(*function_, d) == 1) {
        const bool is_boolean = flags_before_.value == d && flags_before_.kind == KnownFlags::Kind::Boolean;
        const bool is_loaded = flags_before_.in_carry == d || (is_boolean && flags_before_.if_true == Flag::Below);
        if (!is_loaded) as_.bt(source(d, 32), 0);
    } else if (!carry_tells_below(c, d, inst.type)) {
        const Flag below = compare({Op::compare, inst.type, static_cast<u16>(ir::Condition::Below), 0, {c, d}});
        if (below == Flag::Below) return;
        as_.set_if(below, al);
        as_.shr(al, 1);
    }
}

// The flag for an addition to carry through, if the other one holds a carry that is still needed.
std::optional<Flag> Selector::choose_chain(const ir::Inst& inst) const {
    const auto [a, b, c, d] = inst.args;
    const bool takes_bit = constant_of(c) == 0 && ir::unsigned_width(*function_, d) == 1;
    if (!as_.features.adx || inst.op != Op::add_carry || !takes_bit) return std::nullopt;
    const auto holds_other = [&](Value held) { return held && held != d && !allocator_.dies_here(held); };
    if (flags_before_.in_overflow == d) return Flag::Overflow;
    if (holds_other(flags_before_.in_overflow)) return Flag::Below;
    return holds_other(flags_before_.in_carry) ? std::optional(Flag::Overflow) : std::nullopt;
}

void Selector::select_in_chain(const ir::Inst& inst, Flag chain) {
    auto [a, b, c, d] = inst.args;
    const bool in_overflow = chain == Flag::Overflow;
    const auto add = [&](const Xbyak::Reg32e& to, const Source& term) {
        in_overflow ? as_.adox(to, term) : as_.adcx(to, term);
    };
    for (const Value term : {b, d}) {
        if (where(term).is_literal()) use(term);
    }
    use_anywhere(inst);
    const Reg64 to = result();
    if ((in_overflow ? flags_before_.in_overflow : flags_before_.in_carry) != d) {
        // Clears the one flag and then sets it, leaving the other alone.
        as_.mov(eax, 0);
        add(eax, eax);
        as_.mov(eax, -1);
        add(eax, source(d, 32));
    }
    const Location destination = Location::in_register(to.getIdx());
    if (where(b) == destination && !where(a).is_literal()) std::swap(a, b);
    const Reg64 work = where(b) == destination && where(a) != destination ? rax : to;
    copy(work, a);
    add(sized(work, inst.type), source(b, bits_in(inst.type)));
    if (work != to) as_.mov(to, work);
    const Value sum = allocator_.current();
    flags_ = in_overflow ? KnownFlags{.overflow_source = sum, .in_carry = flags_before_.in_carry}
                         : KnownFlags{.carry_source = sum, .in_overflow = flags_before_.in_overflow};
}

void Selector::select_known_carry(Flag chain) {
    const Xbyak::Reg32 to = result().cvt32();
    as_.set_if(chain, al);
    as_.movzx(to, al);
    flags_ = flags_before_;
    flags_.value = allocator_.current();
    flags_.type = ir::Type::I64;
    flags_.kind = KnownFlags::Kind::Boolean;
    flags_.if_true = chain;
    (chain == Flag::Overflow ? flags_.in_overflow : flags_.in_carry) = flags_.value;
}

void Selector::select_with_carry(const ir::Inst& inst) {
    auto [a, b, c, d] = inst.args;
    const bool adds = inst.op == Op::add_carry || inst.op == Op::carry_out;
    const bool gives_carry = inst.op == Op::carry_out || inst.op == Op::borrow_out;
    if (gives_carry && undoes(inst, flags_before_.carry_source)) return select_known_carry(Flag::Below);
    if (gives_carry && undoes(inst, flags_before_.overflow_source)) return select_known_carry(Flag::Overflow);
    if (const auto chain = choose_chain(inst)) return select_in_chain(inst, *chain);

    const auto immediate = immediate_of(b, inst.type);
    if (!immediate && where(b).is_literal()) use(b);
    use_anywhere(inst);
    const Reg64 to = result();
    load_carry(inst);
    const Location destination = Location::in_register(to.getIdx());
    if (adds && !immediate && where(b) == destination && !where(a).is_literal()) std::swap(a, b);
    const Reg64 work = gives_carry || (where(b) == destination && where(a) != destination) ? rax : to;
    copy(work, a);
    const auto sum = sized(work, inst.type);
    if (immediate) {
        adds ? as_.adc(sum, *immediate) : as_.sbb(sum, *immediate);
    } else {
        adds ? as_.adc(sum, *source(b, bits_in(inst.type))) : as_.sbb(sum, *source(b, bits_in(inst.type)));
    }
    if (gives_carry) {
        as_.set_if(Flag::Below, al);
        as_.movzx(to.cvt32(), al);
        flags_ = {allocator_.current(), ir::Type::I64, KnownFlags::Kind::Boolean, Flag::Below};
    } else {
        if (work != to) as_.mov(to, work);
        flags_ = {.value = allocator_.current(), .type = inst.type, .carry_source = allocator_.current()};
    }
}

}  // namespace transom::host::x86_64
