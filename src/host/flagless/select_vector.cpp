// Vectors without a vector unit. Each half lives in a float register and visits a general one to be worked on, all
// its lanes at once.
#include "host/flagless/selector.h"

namespace transom::host::flagless {

using ir::Lane;
using ir::Op;
using ir::Type;
using enum Common;

namespace {

i64 in_each_lane(Lane lane, u64 value) { return static_cast<i64>(ir::splat(lane, value)); }
i64 sign_bits(Lane lane) { return in_each_lane(lane, u64{1} << (bits_in(lane) - 1)); }

// Arithmetic on the lanes of `a` and `b`, into `a`. Carries are kept from leaving a lane by setting its top bit aside.
class PackedWord {
public:
    static constexpr Reg a = scratch, b = second;

    static bool needs_masks(Op op, Lane lane) {
        const bool is_sum = op == Op::vadd || op == Op::vsub;
        if (is_sum) return bits_in(lane) < 64;
        return is_among(op, {Op::vmin_signed, Op::vmin_unsigned, Op::vmax_signed, Op::vmax_unsigned, Op::vabs,
                             Op::vapply_sign, Op::vequal, Op::vgreater});
    }

    // The four registers are free for its use, and are needed only with needs_masks.
    PackedWord(Assembler& as, Op op, Lane lane, std::array<Reg, 4> free)
        : as_(as), op_(op), lane_(lane), tops_(free[0]), rest_(free[1]), work_(free[2]), spare_(free[3]) {
        if (!needs_masks(op, lane) || is_quick_equal()) return;
        as.load_number(tops_, sign_bits(lane));
        as_.invert(rest_, tops_);
    }

    void combine() {
        switch (op_) {
            case Op::fand: return as_.emit(and_, a, a, b);
            case Op::fior: return as_.emit(or_, a, a, b);
            case Op::fxor: return as_.emit(xor_, a, a, b);
            case Op::fand_not: return as_.invert(b, b), as_.emit(and_, a, a, b);
            case Op::vadd:
            case Op::vsub: return bits_in(lane_) == 64 ? as_.emit(op_ == Op::vadd ? add : sub, a, a, b) : sum();
            case Op::vequal: return equal();
            case Op::vmul_even_signed:
            case Op::vmul_even_unsigned:
                for (const Reg reg : {a, b}) {
                    op_ == Op::vmul_even_signed ? as_.sign_extend(reg, reg, 32) : as_.zero_extend(reg, reg, 32);
                }
                return as_.emit(mul, a, a, b);
            default: return order();
        }
    }

private:
    bool is_quick_equal() const { return op_ == Op::vequal && lane_ == Lane::I8 && as_.has(fill_nonzero_bytes); }

    // Fills each lane with its top bit.
    void spread(Reg to, Reg from) {
        as_.emit(and_, to, from, tops_);
        as_.emit(srli, spare_, to, static_cast<i32>(bits_in(lane_) - 1));
        as_.emit(slli, to, to, 1);
        as_.emit(sub, to, to, spare_);
    }

    void sum() {
        as_.emit(xor_, work_, a, b);
        if (op_ == Op::vsub) as_.invert(work_, work_);
        as_.emit(and_, work_, work_, tops_);
        op_ == Op::vsub ? as_.emit(or_, a, a, tops_) : as_.emit(and_, a, a, rest_);
        as_.emit(and_, b, b, rest_);
        as_.emit(op_ == Op::vsub ? sub : add, a, a, b);
        as_.emit(xor_, a, a, work_);
    }

    void equal() {
        as_.emit(xor_, a, a, b);
        if (is_quick_equal()) {
            as_.emit(fill_nonzero_bytes, a, a);
        } else {
            as_.emit(and_, b, a, rest_);
            as_.emit(add, b, b, rest_);
            as_.emit(or_, a, a, b);
            spread(a, a);
        }
        as_.invert(a, a);
    }

    // Finds the lanes in which b >= a: by the lower bits where the top ones are equal, and else by the top one.
    void order() {
        const bool is_signed = op_ != Op::vmin_unsigned && op_ != Op::vmax_unsigned;
        as_.emit(or_, work_, b, tops_);
        as_.emit(and_, spare_, a, rest_);
        as_.emit(sub, work_, work_, spare_);
        as_.emit(xor_, spare_, work_, is_signed ? a : b);
        as_.emit(xor_, link, a, b);
        as_.emit(and_, spare_, spare_, link);
        as_.emit(xor_, work_, work_, spare_);
        spread(work_, work_);
        if (op_ == Op::vgreater) return as_.invert(a, work_);
        as_.emit(and_, work_, work_, link);
        as_.emit(xor_, a, op_ == Op::vmin_signed || op_ == Op::vmin_unsigned ? b : a, work_);
    }

    Assembler& as_;
    const Op op_;
    const Lane lane_;
    const Reg tops_, rest_, work_, spare_;
};

}  // namespace

// Numbered bytes are put through the operation itself.
std::optional<ByteMap> byte_map_of(const ir::Inst& inst) {
    const bool is_fixed = is_among(inst.op, {Op::vshuffle, Op::vinterleave_low, Op::vinterleave_high, Op::vslide,
                                             Op::vinsert_low, Op::vkeep_low, Op::vextend_unsigned});
    if (!is_fixed) return std::nullopt;
    constexpr u128 first = ir::vector_of(Lane::I8, [](unsigned n) { return n + 1; });
    FloatEnvironment unused;
    auto map = std::bit_cast<ByteMap>(evaluate_vector(inst, {first, first + ir::splat(Lane::I8, 16)}, unused));
    for (u8& byte : map) --byte;
    return map;
}

bool Selector::has_code_for(const ir::Function& function, const ir::Inst& inst) const {
    if (inst.type == Type::V256 || as_.has_whole_vectors()) return false;
    switch (inst.op) {
        case Op::vmul_even_signed:
        case Op::vmul_even_unsigned: return lane_of(inst) == Lane::I32;
        case Op::vshl:
        case Op::vshr:
        case Op::vsar: return function[inst.args[1]].op == Op::constant;
        case Op::vmul_carryless: return as_.has(multiply_carryless);
        default:
            return is_among(inst.op, {Op::vmin_signed, Op::vmin_unsigned, Op::vmax_signed, Op::vmax_unsigned,
                                      Op::vinsert_low, Op::vkeep_low, Op::vsigns});
    }
}

bool Selector::select_vector(const ir::Inst& inst) {
    if (has(inst.op, ir::RaisesFlags)) return select_vector_float(inst);
    if (as_.has_whole_vectors() || (has(inst.op, ir::Optional) && !Selector::has_code_for(*function_, inst)))
        return false;
    if (const auto map = byte_map_of(inst)) return select_rearrangement(inst, *map), true;
    switch (inst.op) {
        case Op::vmul_even_signed:
        case Op::vmul_even_unsigned:
        case Op::fand:
        case Op::fior:
        case Op::fxor:
        case Op::fand_not:
        case Op::vadd:
        case Op::vsub:
        case Op::vmin_signed:
        case Op::vmin_unsigned:
        case Op::vmax_signed:
        case Op::vmax_unsigned:
        case Op::vequal:
        case Op::vgreater: select_halves(inst); break;
        case Op::vshl:
        case Op::vshr:
        case Op::vsar: select_shift_of_halves(inst, *constant_of(inst.args[1])); break;
        case Op::vinsert: {
            const Reg vector = use_float(inst.args[0]), value = use(inst.args[1]), to = float_result();
            const unsigned width = bits_in(lane_of(inst)), low = inst.immediate * width;
            const Reg changed = low < 64 ? 0 : upper_half, kept = upper_half - changed;
            if (width < 64) as_.emit(float_to_bits, scratch, vector + changed);
            if (width < 64) insert(scratch, scratch, value, low % 64, width);
            as_.emit(float_from_bits, to + changed, width < 64 ? scratch : value);
            as_.copy_float(to + kept, vector + kept);
            break;
        }
        case Op::vmul_carryless: {
            const Reg a = use_float(inst.args[0]), b = use_float(inst.args[1]), to = float_result();
            as_.emit(float_to_bits, link, inst.immediate & 0x01 ? a + upper_half : a);
            as_.emit(float_to_bits, second, inst.immediate & 0x10 ? b + upper_half : b);
            for (const Reg half : {Reg{0}, upper_half}) {
                as_.emit(half == 0 ? multiply_carryless : multiply_carryless_high, scratch, link, second);
                as_.emit(float_from_bits, to + half, scratch);
            }
            break;
        }
        case Op::vextract:
        case Op::vsigns:
        case Op::vtest: select_vector_to_integer(inst); break;
        default: return false;
    }
    return true;
}

void Selector::insert_low_lane(Reg to, Reg upper, Reg lane, Type type) {
    if (type == Type::F64) {
        as_.copy_float(to, lane);
    } else {
        as_.emit(float_to_bits, scratch, upper);
        as_.emit(float_to_bits_s, second, lane);
        insert(scratch, scratch, second, 0, 32);
        as_.emit(float_from_bits, to, scratch);
    }
    as_.copy_float(to + upper_half, upper + upper_half);
}

// Also serves the bitwise operations on scalars.
void Selector::select_halves(const ir::Inst& inst) {
    const Reg a = use_float(inst.args[0]), b = use_float(inst.args[1]);
    std::array<Reg, 4> free{};
    if (PackedWord::needs_masks(inst.op, lane_of(inst))) {
        for (Reg& reg : free) reg = allocator_.temporary(false);
    }
    const Reg to = float_result();
    PackedWord word(as_, inst.op, lane_of(inst), free);
    for (Reg half = 0; half <= (inst.type == Type::V128 ? upper_half : 0); half += upper_half) {
        as_.emit(float_to_bits, PackedWord::a, a + half);
        as_.emit(float_to_bits, PackedWord::b, b + half);
        word.combine();
        as_.emit(sized(float_from_bits, inst.type), to + half, PackedWord::a);
    }
}

void Selector::select_shift_of_halves(const ir::Inst& inst, u64 count) {
    const Lane lane = lane_of(inst);
    const unsigned bits = bits_in(lane);
    const Reg from = use_float(inst.args[0]), to = float_result();
    const auto shift = static_cast<i32>(std::min<u64>(count, bits - 1));
    const u64 kept = count >= bits ? 0 : inst.op == Op::vshl ? ~low_mask(shift) : low_mask(bits - shift);
    for (const Reg half : {Reg{0}, upper_half}) {
        as_.emit(float_to_bits, scratch, from + half);
        if (inst.op == Op::vsar) {
            // The sign bits become runs of ones.
            as_.load_number(link, sign_bits(lane));
            as_.emit(and_, link, link, scratch);
            as_.emit(srli, second, link, shift);
            as_.emit(slli, link, link, 1);
            as_.emit(sub, second, link, second);
        }
        as_.emit(inst.op == Op::vshl ? slli : srli, scratch, scratch, shift);
        if (bits < 64 || kept == 0) {
            if (half == 0 || inst.op == Op::vsar) as_.load_number(link, in_each_lane(lane, kept));
            as_.emit(and_, scratch, scratch, link);
        }
        if (inst.op == Op::vsar) as_.emit(or_, scratch, scratch, second);
        as_.emit(float_from_bits, to + half, scratch);
    }
}

// Each half is put together from runs of neighbouring bytes.
void Selector::select_rearrangement(const ir::Inst& inst, const ByteMap& map) {
    const Reg a = use_float(inst.args[0]), b = inst.args[1] ? use_float(inst.args[1]) : a, to = float_result();
    const auto source_of = [&](u8 byte) -> Reg { return (byte < 16 ? a : b) + (byte % 16 < 8 ? 0 : upper_half); };
    const auto run_at = [&](unsigned at) {
        unsigned length = 1;
        while ((at + length) % 8 != 0 && (map[at] + length) % 8 != 0 && map[at + length] == map[at] + length) ++length;
        return length;
    };
    const auto build = [&](Reg half, unsigned start) {
        if (run_at(start) == 8) return as_.copy_float(half, source_of(map[start]));
        Reg built = zero, fetched = codegen::no_register;
        for (unsigned at = start; at < start + 8; at += run_at(at)) {
            if (map[at] == zero_byte) continue;
            const Reg source = source_of(map[at]), piece = built == zero ? link : scratch;
            const unsigned low = map[at] % 8 * 8, width = 8 * run_at(at), place = at % 8 * 8;
            if (std::exchange(fetched, source) != source) as_.emit(float_to_bits, second, source);
            const bool loses_rest = low == 0 && place + width == 64;
            if (!loses_rest) as_.extract(piece, second, low, width);
            if (place != 0) as_.emit(slli, piece, loses_rest ? second : piece, static_cast<i32>(place));
            if (std::exchange(built, link) != zero) as_.emit(or_, link, link, piece);
        }
        as_.emit(float_from_bits, half, built);
    };
    const bool stays = run_at(0) == 8 && source_of(map[0]) == to;
    const bool must_wait = !stays && std::any_of(map.begin() + 8, map.end(),
                                                 [&](u8 byte) { return byte != zero_byte && source_of(byte) == to; });
    build(must_wait ? float_scratch : to, 0);
    build(to + upper_half, 8);
    if (must_wait) as_.copy_float(to, float_scratch);
}

void Selector::select_vector_to_integer(const ir::Inst& inst) {
    const Reg a = use_float(inst.args[0]), b = inst.args[1] ? use_float(inst.args[1]) : a, to = result();
    const Lane lane = lane_of(inst);
    const auto bits = static_cast<i32>(bits_in(lane)), count = 64 / bits;
    if (inst.op == Op::vextract) {
        as_.emit(float_to_bits, to, inst.immediate < count ? a : a + upper_half);
        return as_.extract(to, to, inst.immediate % count * bits, bits);
    }
    if (inst.op == Op::vsigns) {
        // A multiplication gathers the signs at the top.
        u64 gatherer = 0;
        for (i32 n = 0; n < count; ++n) gatherer |= u64{1} << (count - 1 - n) * (bits - 1);
        as_.load_number(link, sign_bits(lane));
        as_.load_number(second, static_cast<i64>(gatherer));
    }
    for (const auto& [half, word] : {std::pair{Reg{0}, to}, {upper_half, scratch}}) {
        as_.emit(float_to_bits, word, a + half);
        if (inst.op == Op::vtest) as_.emit(float_to_bits, link, b + half);
        as_.emit(and_, word, word, link);
        if (inst.op == Op::vtest) continue;
        as_.emit(mul, word, word, second);
        as_.emit(srli, word, word, 64 - count);
    }
    if (inst.op == Op::vsigns) return as_.add_shifted(to, to, scratch, count, scratch);
    as_.emit(or_, to, to, scratch);
    as_.emit(sltu, to, zero, to);
}

}  // namespace transom::host::flagless
