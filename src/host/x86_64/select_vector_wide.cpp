// The operations that move lanes between the halves of a 256-bit vector, and shuffles whose halves differ.
#include "host/x86_64/vector_selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Op;
using ir::Type;

namespace {

// Whether a vshuffle_whole takes each half of its result in one piece.
bool moves_halves(u64 pattern) {
    const auto is_half = [&](unsigned n) {
        return ir::picked_lane(pattern, n) % 2 == 0 &&
               ir::picked_lane(pattern, n + 1) == ir::picked_lane(pattern, n) + 1;
    };
    return is_half(0) && is_half(2);
}

Xbyak::Xmm narrow(const Xbyak::Xmm& reg) { return Xbyak::Xmm(reg.getIdx()); }
Xbyak::Ymm wide(const Xbyak::Xmm& reg) { return Xbyak::Ymm(reg.getIdx()); }

}  // namespace

bool VectorSelector::can_cross_halves(const ir::Inst& inst) {
    if (inst.op == Op::vpermute_whole) return size_of(lane_of(inst)) == 4;
    return inst.op != Op::vshuffle_whole || !inst.args[1] || moves_halves(inst.immediate);
}

void VectorSelector::cross_halves() {
    const auto [first, second, c, d] = inst_.args;
    switch (inst_.op) {
        case Op::vjoin: return join();
        case Op::vupper: {
            const auto [to, a] = unary(first);
            return as_.vextractf128(to, wide(a), 1);
        }
        case Op::vbroadcast: return broadcast();
        case Op::vpermute_whole: {
            const auto [to, indexes, table] = binary(second, first);
            return as_.vpermd(wide(to), wide(indexes), table);
        }
        default: break;
    }
    const auto pick = [&](unsigned n) { return ir::picked_lane(inst_.immediate, n); };
    if (second) {
        const auto [to, a, b] = binary(first, second);
        return as_.vperm2f128(wide(to), wide(a), b, pick(0) / 2 | pick(2) / 2 << 4);
    }
    const auto [to, a] = unary(first);
    as_.vpermq(wide(to), a, pick(0) | pick(1) << 2 | pick(2) << 4 | pick(3) << 6);
}

void VectorSelector::join() {
    const auto [low, upper, c, d] = inst_.args;
    if (!is_zero(upper)) {
        const Xmm a = use(low);
        use_anywhere(upper);
        const Xmm to = result();
        return as_.vinsertf128(wide(to), wide(a), selector_.vector_source(upper), 1);
    }
    // A 128-bit AVX instruction has cleared the upper half already, and so does moving or reloading its result.
    const ir::Inst& origin = selector_.definition(low);
    const bool is_clear = origin.type == Type::V128 && does_work(origin.op) && origin.op != Op::vsha;
    const auto [to, a] = unary(low);
    if (!is_clear || to != a) as_.vmovaps(narrow(to), narrow(a));
}

void VectorSelector::broadcast() {
    const Xmm in_register = selector_.use_vector(inst_.args[0]);
    const Xmm to = result();
    const Source a = selector_.take_back_load(inst_.args[0], size_of(lane_), in_register);
    switch (size_of(lane_)) {
        case 1: return as_.vpbroadcastb(to, a);
        case 2: return as_.vpbroadcastw(to, a);
        case 4: return is_float(lane_) ? as_.vbroadcastss(to, a) : as_.vpbroadcastd(to, a);
        default: return is_float(lane_) ? as_.vbroadcastsd(wide(to), a) : as_.vpbroadcastq(to, a);
    }
}

// Blends and the shuffles of 64-bit lanes have an immediate bit for each lane of both halves.
bool VectorSelector::shuffle_unlike_halves() {
    const auto [first, second, c, d] = inst_.args;
    const unsigned count = count_of(lane_);
    if (size_of(lane_) < 4) return false;
    bool blends = second;
    bool alternates = count == 2;
    u8 from_second = 0;
    u8 odd = 0;
    for (unsigned n = 0; n < 2 * count; ++n) {
        const unsigned pick = ir::picked_lane(inst_.immediate, n);
        blends &= pick % count == n % count;
        alternates &= !second || pick / count == n % 2;
        from_second |= pick / count << n;
        odd |= pick % 2 << n;
    }
    if (!blends && !alternates) return false;
    const auto [to, a, b] = binary(first, second ? second : first);
    if (!blends) {
        as_.vshufpd(to, a, b, odd);
    } else if (count == 2) {
        as_.vblendpd(to, a, b, from_second);
    } else {
        as_.vblendps(to, a, b, from_second);
    }
    return true;
}

}  // namespace transom::host::x86_64
