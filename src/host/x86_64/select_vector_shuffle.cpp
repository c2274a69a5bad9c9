// Constant shuffles. The pattern is spelt out in bytes, and matched against the instructions that take an immediate,
// widest lanes first; pshufb does the rest.
#include <algorithm>

#include "host/x86_64/vector_selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;

namespace {

using Picks = std::array<u8, 16>;

// The pattern in lanes of `size` bytes, if it moves them whole.
std::optional<Picks> in_lanes_of(unsigned size, const Picks& bytes) {
    Picks lanes{};
    for (unsigned n = 0; n < bytes.size(); ++n) {
        lanes[n / size] = bytes[n / size * size] / size;
        if (bytes[n] != lanes[n / size] * size + n % size) return std::nullopt;
    }
    return lanes;
}

// Two bits for each of four lanes.
u8 selectors(const Picks& lanes, unsigned start = 0) {
    u8 immediate = 0;
    for (unsigned n = 0; n < 4; ++n) immediate |= lanes[start + n] % 4 << 2 * n;
    return immediate;
}

// A bit for each of `count` lanes that passes a test of its number and its pick.
template <typename Test>
u8 lanes_where(const Picks& lanes, unsigned count, Test test) {
    u8 bits = 0;
    for (unsigned n = 0; n < count; ++n) bits |= test(n, lanes[n]) << n;
    return bits;
}

u8 moved_lanes(const Picks& lanes, unsigned count) {
    return lanes_where(lanes, count, [&](unsigned n, unsigned pick) { return pick % count != n; });
}

u8 lanes_from_second(const Picks& lanes, unsigned count) {
    return lanes_where(lanes, count, [&](unsigned, unsigned pick) { return pick >= count; });
}

// The operand of a pshufb that takes what comes from one source, and zeros for the rest.
u128 bytes_from(const Picks& bytes, unsigned source) {
    return ir::vector_of(ir::Lane::I8, [&](unsigned n) { return bytes[n] / 16 == source ? bytes[n] % 16 : 0x80; });
}

}  // namespace

Xbyak::Address VectorSelector::lookup_for(const BytePicks& low, const BytePicks& upper, unsigned source) {
    if (inst_.type == ir::Type::V128) return as_.literal(bytes_from(low, source));
    return as_.literal(bytes_from(low, source), bytes_from(upper, source));
}

void VectorSelector::shuffle() {
    const auto picks_of = [size = size_of(lane_)](const ir::Inst& half) {
        BytePicks picks{};
        for (unsigned n = 0; n < picks.size(); ++n)
            picks[n] = ir::picked_lane(half.immediate, n / size) * size + n % size;
        return picks;
    };
    const BytePicks picks = picks_of(inst_);
    if (const BytePicks upper = inst_.type == ir::Type::V256 ? picks_of(half_of(inst_, 1)) : picks; upper != picks) {
        if (!shuffle_unlike_halves()) shuffle_bytes(picks, upper);
        return;
    }
    BytePicks exchanged = picks;
    for (u8& pick : exchanged) pick ^= 16;
    const auto [a, b, c, d] = inst_.args;
    if (*std::max_element(picks.begin(), picks.end()) < 16) return shuffle_one(a, picks);
    if (*std::max_element(exchanged.begin(), exchanged.end()) < 16) return shuffle_one(b, exchanged);
    if (!shuffle_pair(a, b, picks) && !shuffle_pair(b, a, exchanged)) shuffle_bytes(picks, picks);
}

void VectorSelector::shuffle_one(Value value, const BytePicks& picks) {
    const auto [to, a] = unary(value);
    if (const auto lanes = in_lanes_of(4, picks)) {
        const bool stays_in_float_unit = is_float(lane_) && (as_.features.avx || to == a);
        if (stays_in_float_unit) return WITH_IMMEDIATE(as_, shufps, to, a, a, selectors(*lanes));
        return SSE_OR_AVX(as_, pshufd, to, a, selectors(*lanes));
    }
    if (as_.features.avx2 && inst_.type == ir::Type::V128 && inst_.immediate == 0) {
        return size_of(lane_) == 1 ? as_.vpbroadcastb(to, a) : as_.vpbroadcastw(to, a);
    }
    if (const auto lanes = in_lanes_of(2, picks)) {
        const u8 moved = moved_lanes(*lanes, 8);
        const u8 from_high = lanes_where(*lanes, 8, [](unsigned, unsigned pick) { return pick >= 4; });
        if (from_high == 0xf0 && (moved & 0xf0) == 0) return SSE_OR_AVX(as_, pshuflw, to, a, selectors(*lanes));
        if (from_high == 0xf0 && (moved & 0x0f) == 0) return SSE_OR_AVX(as_, pshufhw, to, a, selectors(*lanes, 4));
    }
    as_.vector(VECTOR_FORM(pshufb), to, a, lookup_for(picks, picks, 0));
}

bool VectorSelector::shuffle_pair(Value first, Value second, const BytePicks& picks) {
    const auto lanes = in_lanes_of(4, picks);
    if (!lanes) {
        const auto words = in_lanes_of(2, picks);
        if (!words || moved_lanes(*words, 8)) return false;
        const auto [to, a, b] = binary(first, second);
        WITH_IMMEDIATE(as_, pblendw, to, a, b, lanes_from_second(*words, 8));
        return true;
    }
    const u8 moved = moved_lanes(*lanes, 4);
    const u8 from_second = lanes_from_second(*lanes, 4);
    if (moved == 0) {
        const auto [to, a, b] = binary(first, second);
        WITH_IMMEDIATE(as_, blendps, to, a, b, to.isYMM() ? from_second * 0x11 : from_second);
    } else if (from_second == 0b1100) {
        const auto [to, a, b] = binary(first, second);
        WITH_IMMEDIATE(as_, shufps, to, a, b, selectors(*lanes));
    } else if (moved == from_second && std::has_single_bit(moved) && inst_.type == ir::Type::V128) {
        selector_.use_vector(second);  // From memory, the instruction would not pick a lane.
        const auto [to, a, b] = binary(first, second);
        const unsigned position = std::countr_zero(moved);
        WITH_IMMEDIATE(as_, insertps, to, a, b, (*lanes)[position] % 4 << 6 | position << 4);
    } else {
        return false;
    }
    return true;
}

void VectorSelector::shuffle_bytes(const BytePicks& low, const BytePicks& upper) {
    const Xmm b = use(inst_.args[inst_.args[1] ? 1 : 0]);
    const auto [to, a] = unary(inst_.args[0]);
    if (inst_.args[1]) as_.vector(VECTOR_FORM(pshufb), scratch(), b, lookup_for(low, upper, 1));
    as_.vector(VECTOR_FORM(pshufb), to, a, lookup_for(low, upper, 0));
    if (inst_.args[1]) as_.vector(VECTOR_FORM(por), to, to, scratch());
}

void VectorSelector::slide() {
    const auto [low, high, c, d] = inst_.args;
    const u8 start = inst_.immediate;
    if (!is_zero(low) && !is_zero(high)) {
        const auto [to, a, b] = binary(high, low);
        return WITH_IMMEDIATE(as_, palignr, to, a, b, start);
    }
    const auto [to, a] = unary(is_zero(high) ? low : high);
    if (as_.features.avx) return is_zero(high) ? as_.vpsrldq(to, a, start) : as_.vpslldq(to, a, 16 - start);
    as_.copy(to, a);
    is_zero(high) ? as_.psrldq(to, start) : as_.pslldq(to, 16 - start);
}

void VectorSelector::permute_quadwords() {
    const Xmm indexes = use(inst_.args[1]);
    const auto [to, a] = unary(inst_.args[0]);
    as_.vpaddq(scratch(), indexes, indexes);  // The instruction looks at bit 1.
    as_.vpermilpd(to, a, scratch());
}

}  // namespace transom::host::x86_64
