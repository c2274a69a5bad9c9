// Keeps from the host's float instructions the operands for which they differ from the IR.
//
// The host makes other NaNs than NanRule::Propagate does, has no flag for a denormal operand, cannot flush operands and
// results separately, and detects tininess before rounding. None of that shows if the operands are zeros or of moderate
// size. So they are looked at first, as integers, and the rest go to soft float.
#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {

using ir::Op;

namespace {

struct Format {
    unsigned fraction_bits;
    unsigned exponent_bits;

    unsigned sign_bit() const { return fraction_bits + exponent_bits; }
    unsigned exponents() const { return 1 << exponent_bits; }
    unsigned bias() const { return exponents() / 2 - 1; }

    FloatRange not_denormal() const { return {1, exponents()}; }
    FloatRange finite() const { return {1, exponents() - 1}; }
    // No sum or product of these is tiny. The exponent's top two bits differ.
    FloatRange moderate() const { return {exponents() / 4, exponents() / 4 * 3}; }
    FloatRange divisor() const { return {.low = moderate().low, .high = moderate().high - 2, .has_zeros = false}; }

    bool contains(FloatRange range, u64 bits) const {
        if ((bits & low_mask(sign_bit())) == 0) return range.has_zeros;
        const unsigned exponent = bit_field(bits, sign_bit() - (range.has_negatives ? 1 : 0), fraction_bits);
        return exponent >= range.low && exponent < range.high;
    }
};

constexpr Format format_of(bool is_double) { return is_double ? Format{52, 11} : Format{23, 8}; }

FloatRange convertible_to_integer(const ir::Inst& inst, Format format) {
    const ir::FloatOptions options = inst.float_options();
    const unsigned bits = options.integer <= ir::IntegerKind::Unsigned32 ? 31 : 63;
    return {
        .low = options.nans == ir::NanRule::Propagate ? 1U : 0U,
        .high = format.bias() + bits - (options.rounding == Rounding::TowardZero ? 0 : 1),
        .has_negatives = options.integer == ir::IntegerKind::Signed32 || options.integer == ir::IntegerKind::Signed64};
}

std::optional<FloatRange> range_for(const ir::Inst& inst, size_t operand, bool is_double, bool is_packed) {
    const Format format = format_of(is_double);
    switch (inst.op) {
        case Op::fmul:
        case Op::fma:
        case Op::vfma_alternating: return format.moderate();
        case Op::float_to_int:
        case Op::vfloat_to_int: return convertible_to_integer(inst, format);
        case Op::vint_to_float: return std::nullopt;
        case Op::fconvert:
            if (is_double) return FloatRange{format.bias() - format_of(false).bias() + 1, format.exponents()};
            break;
        default: break;
    }
    if (inst.float_options().nans != ir::NanRule::Propagate) return std::nullopt;
    switch (inst.op) {
        case Op::fadd:
        case Op::fsub:
        case Op::vfsub_add: return format.moderate();
        case Op::fdiv: return operand == 0 ? format.moderate() : format.divisor();
        case Op::vreciprocal_estimate: return format.divisor();
        case Op::vreciprocal_root_estimate: return FloatRange{1, format.finite().high, false, false};
        case Op::fsqrt: return FloatRange{.low = 1, .high = format.exponents(), .has_negatives = false};
        case Op::vfcompare: return is_packed ? format.finite() : format.not_denormal();
        default: return format.not_denormal();
    }
}

}  // namespace

void Selector::guard_operands(const ir::Inst& inst, FloatShape shape, std::function<void()> otherwise) {
    // A procedure's flags and NaNs are the host's.
    if (options_.frame && inst.op != Op::float_to_int) return;
    std::vector<Guard> guards;
    for (size_t i = 0; i < inst.args.size() && inst.args[i]; ++i) {
        const ir::Value value = inst.args[i];
        const auto range = range_for(inst, i, shape.is_double, shape.is_packed());
        if (!range || (!guards.empty() && guards.back().value == value && guards.back().range == *range)) continue;
        const ir::Lane lane = shape.is_double ? ir::Lane::F64 : ir::Lane::F32;
        bool is_known = definition(value).op == Op::float_constant;
        for (unsigned n = 0; is_known && n < (shape.is_packed() ? count_of(lane) : 1); ++n) {
            is_known = format_of(shape.is_double).contains(*range, lane_at(bits_of_literal(value), lane, n));
        }
        if (!is_known) guards.push_back({value, *range});
    }
    if (guards.empty()) return;
    shape.is_packed() ? guard_lanes(guards, shape, std::move(otherwise))
                      : guard_scalars(guards, shape.is_double, std::move(otherwise));
}

// A zero leaves the line too, but comes right back.
void Selector::guard_scalars(std::span<const Guard> guards, bool is_double, std::function<void()> otherwise) {
    struct Doubt {
        Site site;
        bool allows_zero;
    };
    const Format format = format_of(is_double);
    std::vector<Doubt> doubts;
    for (const auto& [value, range] : guards) {
        as_.emit(Form::fmov_to_w + is_double, x16, where(value).index);
        Test is_outside = Flag::AboveEqual;
        if (range == format.moderate()) {
            as_.emit(Form::eor, is_double, x17, x16, x16, Shift::Left, 1);
            is_outside = Test::is_clear(x17, format.sign_bit() - 1);
        } else {
            const unsigned top = format.sign_bit() - (range.has_negatives ? 1 : 0);
            as_.emit(Form::ubfm_w + is_double, x17, x16, format.fraction_bits, top);
            if (range == format.not_denormal()) {
                is_outside = Test::is_zero(w, x17);
            } else {
                if (range.low != 0) as_.add_constant(w, x17, x17, -i64{range.low});
                as_.emit(Form::cmp_immediate, w, x17, range.high - range.low);
            }
        }
        doubts.push_back({as_.jump_later(is_outside), range.has_zeros});
    }
    add_slow_path(doubts[0].site, [=, this, otherwise = std::move(otherwise)] {
        std::vector<Site> failures;
        for (const Doubt& doubt : doubts) {
            as_.bind_here(doubt.site);
            if (doubt.allows_zero) {
                as_.emit(Form::add, is_double, x16, x16, x16);
                as_.bind(as_.jump_later(Test::is_zero(is_double, x16)), doubt.site + instruction_size);
            }
            if (&doubt != &doubts.back()) failures.push_back(as_.jump_later());
        }
        for (const Site site : failures) as_.bind_here(site);
        otherwise();
    });
}

void Selector::guard_lanes(std::span<const Guard> guards, FloatShape shape, std::function<void()> otherwise) {
    constexpr Register low = v27, extent = v28, magnitude = v29, outside = v30, any_outside = v31;
    const ir::Lane lane = shape.is_double ? ir::Lane::I64 : ir::Lane::I32;
    for (size_t i = 0; i < guards.size(); ++i) {
        const auto& [value, range] = guards[i];
        // Doubling drops the sign.
        const unsigned shift = format_of(shape.is_double).fraction_bits + (range.has_negatives ? 1 : 0);
        if (i == 0 || range != guards[i - 1].range) {
            as_.load_vector_constant(low, splat(lane, u64{range.low} << shift));
            as_.load_vector_constant(extent, splat(lane, (u64{range.high - range.low} << shift) - 1));
        }
        Register bits = where(value).index;
        if (range.has_negatives)
            as_.emit(Form::vshl + static_cast<u8>(lane), magnitude, std::exchange(bits, magnitude), 1);
        const Register found = i == 0 ? any_outside : outside;
        as_.emit(Form::vsub, lane, found, bits, low);
        as_.emit(Form::vcmhi, lane, found, found, extent);
        if (range.has_zeros) as_.emit(Form::vand, found, found, bits);
        if (i != 0) as_.emit(Form::vorr, any_outside, any_outside, outside);
    }
    if (shape.extent == FloatShape::Extent::Whole) {
        as_.emit(Form::vumaxp, ir::Lane::I32, any_outside, any_outside, any_outside);
    }
    as_.emit(Form::fmov_to_x, x16, any_outside);
    on_rare(!Test::is_zero(x, x16), std::move(otherwise));
}

}  // namespace transom::host::aarch64
