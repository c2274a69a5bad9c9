// CRC-32, AES and SHA. The IR divides their work into other steps than Arm does, and these regroup it.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::AesStep;
using ir::no_value;
using ir::ShaStep;
using ir::Value;

// Barrett's reduction, with all polynomials reflected.
void Lifter::checksum() {
    constexpr u64 polynomial = 0x1'db71'0641, inverse = 0xb4e5'b025'f701'1641;
    const Value old = ir_.zero_extend(rn(), 32);
    const Value message = ir_.shl(ir_.bit_xor(old, rm()), 64 - lane_bits());
    const auto times = [&](Value a, u64 factor) {
        return ir_.vector(Op::vmul_carryless, Lane::I64, {a, literal(factor)});
    };
    const Value quotient = times(with_zeros_above(ir_.emit(Op::from_bits, Type::F64, {message}), 8), inverse);
    const Value remainder = ir_.vector(Op::vextract, Lane::I32, {times(quotient, polynomial)}, 2);
    set_rd(lane_bits() < 32 ? ir_.bit_xor(remainder, ir_.shr(old, lane_bits())) : remainder);
}

Value Lifter::carryless_product() {
    return ir_.vector(Op::vmul_carryless, Lane::I64, {vn(), vm()}, uses_upper_half() ? 0x11 : 0);
}

// Arm adds the key before a round, so the IR's is always zero.
Value Lifter::aes(AesStep step, Value a) {
    return ir_.vector(Op::vaes, Lane::I8, {a, step == AesStep::UnmixColumns ? no_value : literal(0)},
                      static_cast<i64>(step));
}

// Mixing nearly always follows the rest of its round, and then the two are one step.
Value Lifter::before_last_round(AesStep step, Value a) {
    const ir::Inst& inst = ir_[a];
    return inst.op == Op::vaes && inst.immediate == static_cast<i64>(step) ? inst.args[0] : no_value;
}

Value Lifter::mixed_columns() {
    const Value before = before_last_round(AesStep::EncryptLast, vn());
    return aes(AesStep::Encrypt, before ? before : aes(AesStep::DecryptLast, vn()));
}

Value Lifter::unmixed_columns() {
    const Value before = before_last_round(AesStep::DecryptLast, vn());
    return before ? aes(AesStep::Decrypt, before) : aes(AesStep::UnmixColumns, vn());
}

Value Lifter::sha(ShaStep step, Operands operands) {
    return ir_.vector(Op::vsha, Lane::I32, {operands[0], operands[1], operands[2]}, static_cast<i64>(step));
}

Value Lifter::rotated_words(Value a, unsigned count) {
    return bitwise(Op::fior, lanes(Op::vshl, a, count), lanes(Op::vshr, a, 32 - count));
}

// Arm's words have their constant added already, and come in the other order.
Value Lifter::sha1_rounds(ShaStep step, u32 constant) {
    const auto reversed = [&](Value a) { return shuffled(Lane::I32, a, no_value, [](unsigned n) { return 3 - n; }); };
    const Value words = lanes(Op::vadd, lanes(Op::vsub, vm(), splat(constant)), with_zeros_above(vn(), 4));
    return reversed(sha(step, {reversed(vd()), reversed(words)}));
}

Value Lifter::sha1_start_words() {
    return bitwise(Op::fxor, ir_.vector(Op::vslide, Lane::I8, {vd(), vn()}, 8), bitwise(Op::fxor, vd(), vm()));
}

// The last word depends on the first.
Value Lifter::sha1_finish_words() {
    const Value terms = bitwise(Op::fxor, vd(), ir_.vector(Op::vslide, Lane::I8, {vn(), literal(0)}, 4));
    const Value first_on_top = ir_.vector(Op::vslide, Lane::I8, {literal(0), terms}, 4);
    return bitwise(Op::fxor, rotated_words(terms, 1), rotated_words(first_on_top, 2));
}

// Four rounds, of whose result 0 asks for A to D, and 1 for E to H.
Value Lifter::sha256_rounds(Value abcd, Value efgh, unsigned wanted_half) {
    const auto pick = [&](Value a, Value b, std::array<unsigned, 4> lanes) {
        return shuffled(Lane::I32, a, b, [&](unsigned n) { return lanes[n]; });
    };
    const Value abef = pick(efgh, abcd, {1, 0, 5, 4});
    const Value halfway = sha(ShaStep::Sha256Rounds, {pick(efgh, abcd, {3, 2, 7, 6}), abef, vm()});
    const Value last = sha(ShaStep::Sha256Rounds, {abef, halfway, upper_half(vm())});
    return wanted_half == 0 ? pick(last, halfway, {3, 2, 7, 6}) : pick(last, halfway, {1, 0, 5, 4});
}

Value Lifter::sha256_finish_words() {
    return sha(ShaStep::Sha256FinishWords,
               {lanes(Op::vadd, vd(), ir_.vector(Op::vslide, Lane::I8, {vn(), vm()}, 4)), vm()});
}

}  // namespace transom::guest::aarch64
