// The vector operations that only move lanes about.
#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {

using ir::Lane;
using ir::Op;

namespace {

// The instructions whose lane n is lane pick(n, count) of two operands in a row.
struct FixedShuffle {
    Form form;
    unsigned (*pick)(unsigned n, unsigned count);
};

constexpr FixedShuffle fixed_shuffles[] = {
    {Form::vzip1, [](unsigned n, unsigned count) { return n % 2 * count + n / 2; }},
    {Form::vzip2, [](unsigned n, unsigned count) { return n % 2 * count + (n + count) / 2; }},
    {Form::vuzp1, [](unsigned n, unsigned) { return 2 * n; }},
    {Form::vuzp2, [](unsigned n, unsigned) { return 2 * n + 1; }},
    {Form::vtrn1, [](unsigned n, unsigned count) { return n % 2 * count + (n & ~1U); }},
    {Form::vtrn2, [](unsigned n, unsigned count) { return n % 2 * count + (n | 1); }},
};

}  // namespace

void Selector::insert_lane(unsigned lane, Register to, Register rest, unsigned index, Register source,
                           unsigned from_index) {
    if (to == source && to != rest) as_.copy(v31, std::exchange(source, v31));
    as_.copy(to, rest);
    as_.emit(Form::vins + lane, to, index, source, from_index);
}

void Selector::select_rearrangement(const ir::Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    const unsigned size = static_cast<u8>(lane);
    const auto [a, b, c, d] = use_all(inst);
    const Register to = result();
    flags_ = flags_before_;
    switch (inst.op) {
        case Op::vselect:
            as_.emit(Form::vnegative, size, v31, c);
            as_.emit(Form::vbsl, v31, b, a);
            as_.copy(to, v31);
            break;
        case Op::vselect_bits:
            as_.copy(v31, c);
            as_.emit(Form::vbsl, v31, b, a);
            as_.copy(to, v31);
            break;
        case Op::vlookup_bounded: as_.emit(Form::vtbl, to, a, b); break;
        case Op::vshuffle: write_shuffle(inst, to, a, inst.args[1] ? b : a); break;
        case Op::vslide: as_.emit(Form::vext, to, a, b, inst.immediate); break;
        case Op::vlookup:
        case Op::vpermute:
            as_.load_vector_constant(v31, splat(lane, inst.op == Op::vlookup ? 0x8f : count_of(lane) - 1));
            as_.emit(Form::vand, v31, v31, b);
            if (lane != Lane::I8) {
                as_.load_vector_constant(v30, splat(Lane::I8, size_of(lane)));
                as_.emit(Form::vmul, size, v31, v31, v30);
                as_.load_vector_constant(v30, splat(lane, 0x0302'0100));
                as_.emit(Form::vorr, v31, v31, v30);
            }
            as_.emit(Form::vtbl, to, a, v31);
            break;
        case Op::vinsert_low: insert_lane(size, to, a, 0, b, 0); break;
        case Op::vkeep_low:
            if (lane >= Lane::I32) return as_.emit(Form::fmov, lane == Lane::I64, to, a);
            as_.emit(Form::vzero, v30);
            insert_lane(size, to, v30, 0, a, 0);
            break;
        default: as_.copy(to, a); as_.emit(Form::vins_general + size, to, inst.immediate, b);
    }
}

void Selector::write_shuffle(const ir::Inst& inst, Register to, Register a, Register b) {
    const Lane lane = as_integer(lane_of(inst));
    const unsigned size = static_cast<u8>(lane);
    const unsigned count = count_of(lane);
    struct Source {
        Register reg;
        unsigned index;
        bool operator==(const Source&) const = default;
    };
    const auto among = [count](Register first, Register second, unsigned n) {
        return Source{n < count ? first : second, n % count};
    };
    const auto wanted = [&](unsigned n) { return among(a, b, ir::picked_lane(inst.immediate, n)); };
    // The lanes in which an arrangement differs from the wanted one.
    const auto misses = [&](auto source_of) {
        unsigned lanes = 0;
        for (unsigned n = 0; n < count; ++n) lanes |= (source_of(n) == wanted(n) ? 0U : 1U) << n;
        return lanes;
    };

    const Source first = wanted(0);
    if (!misses([&](unsigned) { return first; })) return as_.emit(Form::vdup + size, to, first.reg, first.index);
    if (lane != Lane::I64 && !misses([&](unsigned n) { return Source{first.reg, n ^ (count / 2 - 1)}; })) {
        return as_.emit(Form::vrev64, size, to, first.reg);
    }
    for (const Register second : {a, b}) {
        if (!misses([&](unsigned n) { return among(first.reg, second, first.index + n); })) {
            return as_.emit(Form::vext, to, first.reg, second, first.index << size);
        }
        for (const FixedShuffle& fixed : fixed_shuffles) {
            if (misses([&](unsigned n) { return among(first.reg, second, fixed.pick(n, count)); })) continue;
            return as_.emit(fixed.form, size, to, first.reg, second);
        }
    }
    for (const Register rest : {a, b}) {
        const unsigned lanes = misses([rest](unsigned n) { return Source{rest, n}; });
        const unsigned n = std::countr_zero(lanes);
        if (std::has_single_bit(lanes)) return insert_lane(size, to, rest, n, wanted(n).reg, wanted(n).index);
    }

    // An index out of range gives zero, or with tbx leaves the byte as it is.
    const auto indices_into = [&](Register source) {
        return vector_of(Lane::I8, [&](unsigned byte) {
            const Source from = wanted(byte >> size);
            return from.reg == source ? from.index << size | byte % size_of(lane) : 0xff;
        });
    };
    const Register other = first.reg == a ? b : a;
    const bool has_two_sources = other != first.reg && ~indices_into(other) != 0;
    as_.load_vector_constant(v31, indices_into(first.reg));
    as_.emit(Form::vtbl, has_two_sources ? v30 : to, first.reg, v31);
    if (!has_two_sources) return;
    as_.load_vector_constant(v31, indices_into(other));
    as_.emit(Form::vtbx, v30, other, v31);
    as_.copy(to, v30);
}

}  // namespace transom::host::aarch64
