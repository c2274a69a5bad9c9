// Loads and stores of structures, whose members go to up to four consecutive registers. Whole registers are accessed
// as vectors, and sorted in registers.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::Address;
using ir::Value;

void Lifter::step_past_structures() {
    if (instruction_.addressing != Addressing::PostIndexed) return;
    ir_.set(slot::x(instruction_.n),
            ir_.add(rn_or_sp(), instruction_.m == stack_register ? ir_.constant(imm()) : rm()));
}

// Byte n is the one that source_of(n) numbers among all the sources.
template <typename Source>
Value Lifter::gathered_bytes(const Registers& sources, Source source_of) {
    constexpr unsigned none = 0x80;
    Value gathered = ir::no_value;
    for (unsigned i = 0; i < register_count(); ++i) {
        const u128 picks = ir::vector_of(Lane::I8, [&](unsigned n) {
            return n < vector_bytes() && source_of(n) / vector_bytes() == i ? source_of(n) % vector_bytes() : none;
        });
        if (picks == ir::splat(Lane::I8, none)) continue;
        const Value part = ir_.vector(Op::vlookup, Lane::I8, {sources[i], literal(picks)});
        gathered = gathered ? bitwise(Op::fior, gathered, part) : part;
    }
    return gathered;
}

// Two or four members take one or two rounds of a perfect shuffle.
Lifter::Registers Lifter::unzipped(const Registers& memory) {
    const unsigned count = register_count(), bytes = access_size();
    Registers result = memory;
    for (unsigned member = 0; count == 3 && member < count; ++member) {
        result[member] =
            gathered_bytes(memory, [&](unsigned n) { return (n / bytes * count + member) * bytes + n % bytes; });
    }
    for (unsigned round = 1; count != 3 && round < count; round *= 2) {
        const Registers before = result;
        for (size_t i = 0; i < count / 2; ++i) {
            const Value first = instruction_.is_wide ? before[2 * i] : low_halves(before[2 * i], before[2 * i + 1]);
            const Value second = instruction_.is_wide ? before[2 * i + 1] : first;
            result[i] = lanes(Op::vunzip_even, first, second);
            result[count / 2 + i] = lanes(Op::vunzip_odd, first, second);
        }
    }
    return result;
}

Lifter::Registers Lifter::zipped(const Registers& registers) {
    const unsigned count = register_count(), bytes = access_size();
    Registers result = registers;
    for (unsigned part = 0; count == 3 && part < count; ++part) {
        result[part] = gathered_bytes(registers, [&](unsigned n) {
            const unsigned element = (part * vector_bytes() + n) / bytes;
            return element % count * vector_bytes() + element / count * bytes + n % bytes;
        });
    }
    for (unsigned round = 1; count != 3 && round < count; round *= 2) {
        const Registers before = result;
        for (size_t i = 0; i < count / 2; ++i) {
            const Value first = before[i], second = before[count / 2 + i];
            result[2 * i] = lanes(Op::vinterleave_low, first, second);
            result[2 * i + 1] =
                instruction_.is_wide ? lanes(Op::vinterleave_high, first, second) : upper_half(result[2 * i]);
        }
    }
    return result;
}

void Lifter::load_structures(Arrangement arrangement) {
    const Address from = untagged({rn_or_sp()});
    Registers values{};
    for (unsigned i = 0; i < register_count(); ++i)
        values[i] = load_bytes(ir_.further(from, i64{i} * vector_bytes()), vector_bytes());
    if (arrangement == Interleaved) values = unzipped(values);
    for (unsigned i = 0; i < register_count(); ++i) set_vector(instruction_.d + i, values[i], vector_bytes());
    step_past_structures();
}

void Lifter::store_structures(Arrangement arrangement) {
    const Address to = untagged({rn_or_sp()});
    Registers values{};
    for (unsigned i = 0; i < register_count(); ++i) values[i] = low_bytes(instruction_.d + i, vector_bytes());
    if (arrangement == Interleaved) values = zipped(values);
    for (unsigned i = 0; i < register_count(); ++i) {
        ir_.store(instruction_.is_wide ? Type::V128 : Type::F64, {}, ir_.further(to, i64{i} * vector_bytes()),
                  values[i]);
    }
    step_past_structures();
}

// As integers.
Lifter::Registers Lifter::load_one_structure() {
    const Address from = untagged({rn_or_sp()});
    Registers members{};
    for (unsigned i = 0; i < register_count(); ++i)
        members[i] = load_general(ir_.further(from, i64{i} << size()), Unsigned);
    return members;
}

void Lifter::load_lanes() {
    const Registers members = load_one_structure();
    for (unsigned i = 0; i < register_count(); ++i)
        set_vector(instruction_.d + i, with_lane(whole(instruction_.d + i), index(), members[i]), 16);
    step_past_structures();
}

void Lifter::store_lanes() {
    const Address to = untagged({rn_or_sp()});
    for (unsigned i = 0; i < register_count(); ++i) {
        ir_.store(Type::I64, {.size = access_size()}, ir_.further(to, i64{i} << size()),
                  lane_of(whole(instruction_.d + i), index()));
    }
    step_past_structures();
}

void Lifter::load_to_all_lanes() {
    const Address from = untagged({rn_or_sp()});
    Registers members{};
    for (unsigned i = 0; i < register_count(); ++i)
        members[i] = load_bytes(ir_.further(from, i64{i} << size()), access_size());
    for (unsigned i = 0; i < register_count(); ++i)
        set_vector(instruction_.d + i, broadcast(members[i], 0), vector_bytes());
    step_past_structures();
}

}  // namespace transom::guest::aarch64
