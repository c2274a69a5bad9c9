// Keeps from the host's float instructions the operands for which they differ from the IR.
//
// The host follows arm_float_rules, and can make every NaN canonical. Other rules choose other NaNs, report and flush
// denormal numbers differently, or detect tininess after rounding. None of that shows if the operands are zeros, quiet
// NaNs or of moderate size. So they are looked at first, as integers, and the rest go to soft float.
#include "host/aarch64/selector.h"
#include "ir/ordinary_floats.h"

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
    static FloatRange or_quiet_nan(FloatRange range, bool is_allowed = true) {
        range.has_quiet_nans = is_allowed;
        return range;
    }
    FloatRange divisor() const { return {.low = moderate().low, .high = moderate().high - 2, .has_zeros = false}; }

    bool contains(FloatRange range, u64 bits) const {
        if ((bits & low_mask(sign_bit())) == 0) return range.has_zeros;
        const unsigned exponent = bit_field(bits, sign_bit() - (range.has_negatives ? 1 : 0), fraction_bits);
        return exponent >= range.low && exponent < range.high;
    }
};

constexpr Format format_of(bool is_double) { return is_double ? Format{52, 11} : Format{23, 8}; }

FloatRange convertible_to_integer(const ir::Inst& inst, Format format, const FloatRules& rules) {
    const ir::FloatOptions options = inst.float_options();
    const unsigned bits = is_wide(options.integer) ? 63 : 31;
    return {.low = rules.keeps_denormals() ? 0U : 1U,
            .high = format.bias() + bits - (options.rounding == Rounding::TowardZero ? 0 : 1),
            .has_negatives = !is_unsigned(options.integer)};
}

std::optional<FloatRange> range_for(const ir::Inst& inst, size_t operand, bool is_double, bool is_packed,
                                    const FloatRules& rules) {
    const Format format = format_of(is_double);
    // These take several instructions, whatever the rules.
    switch (inst.op) {
        case Op::float_to_int:
        case Op::vfloat_to_int: return convertible_to_integer(inst, format, rules);
        case Op::vreciprocal_estimate: return format.divisor();
        case Op::vreciprocal_root_estimate: return FloatRange{1, format.finite().high, false, false};
        case Op::vfsub_add: return format.moderate();
        case Op::vint_to_float: return std::nullopt;
        default:
            if (inst.op == Op::vfcompare && is_packed) return format.finite();
    }
    if (rules == arm_float_rules) return std::nullopt;
    // These can round up to the least normal number.
    if (inst.op == Op::fmul) return Format::or_quiet_nan(format.moderate());
    if (inst.op == Op::fma || inst.op == Op::vfma_alternating)
        return Format::or_quiet_nan(format.moderate(), rules.has_canonical_nans());
    if (inst.op == Op::fconvert && is_double)
        return FloatRange{format.bias() - format_of(false).bias() + 1, format.exponents()};

    const bool makes_nans = has(inst.op, ir::Basic) && !rules.has_canonical_nans();
    if (rules.keeps_denormals() && !makes_nans) return std::nullopt;
    switch (inst.op) {
        case Op::fadd:
        case Op::fsub: return Format::or_quiet_nan(format.moderate());
        case Op::fdiv: return Format::or_quiet_nan(operand == 0 ? format.moderate() : format.divisor());
        case Op::fsqrt: return FloatRange{.low = 1, .high = format.exponents(), .has_negatives = false};
        default: return format.not_denormal();
    }
}

}  // namespace

void Selector::guard_operands(const ir::Inst& inst, FloatShape shape, std::function<void()> otherwise) {
    // A procedure's flags and NaNs are the host's.
    if (options_.frame && inst.op != Op::float_to_int) return;
    if (has_ordinary_floats(inst)) return;
    std::vector<Guard> guards;
    for (size_t i = 0; i < inst.args.size() && inst.args[i]; ++i) {
        const ir::Value value = inst.args[i];
        const auto range = range_for(inst, i, shape.is_double, shape.is_packed(), float_rules());
        const Register reg = where(value).index;
        if (!range || (!guards.empty() && guards.back().reg == reg && guards.back().range == *range)) continue;
        const ir::Lane lane = shape.is_double ? ir::Lane::F64 : ir::Lane::F32;
        bool is_known = definition(value).op == Op::float_constant;
        for (unsigned n = 0; is_known && n < (shape.is_packed() ? count_of(lane) : 1); ++n) {
            is_known = format_of(shape.is_double).contains(*range, lane_at(bits_of_literal(value), lane, n));
        }
        if (!is_known) guards.push_back({reg, *range});
    }
    if (guards.empty()) return;
    shape.is_packed() ? guard_lanes(guards, shape, std::move(otherwise))
                      : guard_scalars(guards, shape.is_double, std::move(otherwise));
}

// A zero or a quiet NaN leaves the line too, but comes right back.
void Selector::guard_scalars(std::span<const Guard> guards, bool is_double, std::function<void()> otherwise) {
    struct Doubt {
        Site site;
        FloatRange range;
    };
    const Format format = format_of(is_double);
    std::vector<Doubt> doubts;
    for (const auto& [reg, range] : guards) {
        as_.emit(Form::fmov_to_w + is_double, x16, reg);
        Test is_outside = Flag::AboveEqual;
        if (Format::or_quiet_nan(range, false) == format.moderate()) {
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
        doubts.push_back({as_.jump_later(is_outside), range});
    }
    add_slow_path(doubts[0].site, [=, this, otherwise = std::move(otherwise)] {
        std::vector<Site> failures;
        for (const Doubt& doubt : doubts) {
            as_.bind_here(doubt.site);
            const auto return_if_zero = [&] {
                as_.bind(as_.jump_later(Test::is_zero(is_double, x16)), doubt.site + instruction_size);
            };
            as_.emit(Form::add, is_double, x16, x16, x16);  // Doubling drops the sign.
            if (doubt.range.has_zeros) return_if_zero();
            if (doubt.range.has_quiet_nans) {
                as_.shift(is_double, Shift::RightSigned, x16, x16, format.fraction_bits);
                as_.add_constant(is_double, x16, x16, 1);
                return_if_zero();
            }
            if (&doubt != &doubts.back()) failures.push_back(as_.jump_later());
        }
        for (const Site site : failures) as_.bind_here(site);
        otherwise();
    });
}

// Quiet NaNs are allowed for in a second look, out of line.
void Selector::guard_lanes(std::span<const Guard> guards, FloatShape shape, std::function<void()> otherwise) {
    const Site doubt = as_.jump_later(find_lanes_outside(guards, shape, false));
    if (!guards[0].range.has_quiet_nans) return add_slow_path(doubt, std::move(otherwise));
    add_slow_path(doubt, [=, this, kept = std::vector(guards.begin(), guards.end()), resume = offset(),
                          otherwise = std::move(otherwise)] {
        as_.bind(as_.jump_later(!find_lanes_outside(kept, shape, true)), resume);
        otherwise();
    });
}

Test Selector::find_lanes_outside(std::span<const Guard> guards, FloatShape shape, bool allows_nans) {
    constexpr Register low = v27, extent = v28, magnitude = v29, outside = v30, any_outside = v31;
    const ir::Lane lane = shape.is_double ? ir::Lane::I64 : ir::Lane::I32;
    for (size_t i = 0; i < guards.size(); ++i) {
        const auto& [reg, range] = guards[i];
        // Doubling drops the sign.
        const unsigned shift = format_of(shape.is_double).fraction_bits + (range.has_negatives ? 1 : 0);
        if (i == 0 || allows_nans || range != guards[i - 1].range) {
            as_.load_vector_constant(low, splat(lane, u64{range.low} << shift));
            as_.load_vector_constant(extent, splat(lane, (u64{range.high - range.low} << shift) - 1));
        }
        Register bits = reg;
        if (range.has_negatives)
            as_.emit(Form::vshl + static_cast<u8>(lane), magnitude, std::exchange(bits, magnitude), 1);
        const Register found = i == 0 ? any_outside : outside;
        as_.emit(Form::vsub, lane, found, bits, low);
        as_.emit(Form::vcmhi, lane, found, found, extent);
        if (range.has_zeros) as_.emit(Form::vand, found, found, bits);
        if (allows_nans) {
            const u64 quiet_nan = shape.is_double ? ir::canonical_nan_64 : ir::canonical_nan_32;
            as_.load_vector_constant(low, splat(lane, 2 * quiet_nan));
            as_.emit(Form::vcmhi, lane, low, low, bits);
            as_.emit(Form::vand, found, found, low);
        }
        if (i != 0) as_.emit(Form::vorr, any_outside, any_outside, outside);
    }
    if (shape.extent == FloatShape::Extent::Whole) {
        as_.emit(Form::vumaxp, ir::Lane::I32, any_outside, any_outside, any_outside);
    }
    as_.emit(Form::fmov_to_x, x16, any_outside);
    return !Test::is_zero(x, x16);
}

}  // namespace transom::host::aarch64
