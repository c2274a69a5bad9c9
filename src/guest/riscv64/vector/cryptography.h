// AES, GCM and SHA-2 on groups of four elements. The helper and the lifter share each step: one works it out, and the
// other builds it.
#pragma once

#include "guest/riscv64/vector/instruction.h"
#include "ir/sha.h"

namespace transom::guest::riscv64 {

constexpr std::array<u8, 10> aes_round_constants{0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36};

// A Machine has a type Vector, literal(bits), and apply(op, lane, operands, immediate) for the IR's operations.
template <typename Machine>
class Cryptography {
public:
    using Vector = typename Machine::Vector;

    explicit Cryptography(Machine machine) : machine_(machine) {}

    // On 32-bit elements.
    Vector step(Operation operation, Vector old, Vector first, Vector second, u64 round) {
        using enum Operation;
        switch (operation) {
            case AesEncrypt: return aes(ir::AesStep::Encrypt, old, first);
            case AesEncryptLast: return aes(ir::AesStep::EncryptLast, old, first);
            case AesDecrypt: return aes(ir::AesStep::UnmixColumns, aes(ir::AesStep::DecryptLast, old, first), {});
            case AesDecryptLast: return aes(ir::AesStep::DecryptLast, old, first);
            case AesKey128: return next_key(first, first, in_range(round, 1, 10));
            case AesKey256: {
                const unsigned number = in_range(round, 2, 14);
                return next_key(old, first, number % 2 == 0 ? number / 2 : 0);
            }
            case GcmMultiply: return gcm_product(old, first);
            case GcmAddAndMultiply: return gcm_product(sum(old, second), first);
            case ShaWords: {
                const Vector terms = apply(Op::vadd, Lane::I32, sha(ir::ShaStep::Sha256StartWords, old, first),
                                           apply(Op::vslide, Lane::I8, first, second, 4));
                return sha(ir::ShaStep::Sha256FinishWords, terms, second);
            }
            case ShaLowRounds: return sha(ir::ShaStep::Sha256Rounds, old, first, second);
            case ShaHighRounds: return sha(ir::ShaStep::Sha256Rounds, old, first, down(second));
            default: return sum(old, first);
        }
    }

    Vector reversed_bits_of_bytes(Vector bytes) {
        const auto reversed = [&](Vector nibbles, unsigned shift) {
            constexpr u64 reversed_nibbles = 0xf7b3'd591'e6a2'c480;
            const u128 table =
                ir::vector_of(Lane::I8, [&](unsigned n) { return ir::picked_lane(reversed_nibbles, n) << shift; });
            return apply(Op::vlookup, Lane::I8, machine_.literal(table),
                         apply(Op::fand, Lane::I8, nibbles, machine_.literal(ir::splat(Lane::I8, 15))));
        };
        const Vector upper = reversed(bytes, 4);
        return sum(upper, reversed(apply(Op::vshr, Lane::I16, bytes, machine_.count(4)), 0));
    }

private:
    using Lane = ir::Lane;
    using Op = ir::Op;

    // A round that does not exist stands for the one that differs in bit 3.
    static unsigned in_range(u64 round, unsigned lowest, unsigned highest) {
        const unsigned number = round % 16;
        return number < lowest || number > highest ? number ^ 8 : number;
    }

    Vector apply(Op op, Lane lane, Vector a, Vector b, i64 immediate = 0) {
        return machine_.apply(op, lane, {a, b}, immediate);
    }
    Vector sum(Vector a, Vector b) { return apply(Op::fxor, Lane::I64, a, b); }
    Vector up(Vector a, unsigned bytes = 8) { return apply(Op::vslide, Lane::I8, machine_.literal(0), a, 16 - bytes); }
    Vector down(Vector a) { return apply(Op::vslide, Lane::I8, a, machine_.literal(0), 8); }
    Vector aes(ir::AesStep step, Vector state, Vector key) {
        return apply(Op::vaes, Lane::I8, state, key, static_cast<i64>(step));
    }
    Vector sha(ir::ShaStep step, Vector a, Vector b, Vector c = {}) {
        return machine_.apply(Op::vsha, Lane::I32, {a, b, c}, static_cast<i64>(step));
    }

    // The latest word is rotated and gets a constant, unless the round is 0. With it in every column, shifting the rows
    // changes nothing.
    Vector next_key(Vector earlier, Vector latest, unsigned round) {
        const u64 pattern = ir::shuffle_pattern(Lane::I8, [&](unsigned n) { return 12 + (n + (round != 0)) % 4; });
        const Vector columns = apply(Op::vshuffle, Lane::I8, latest, {}, static_cast<i64>(pattern));
        const Vector constant = machine_.literal(ir::splat(Lane::I32, round ? aes_round_constants[round - 1] : 0));
        const Vector pairs = sum(earlier, up(earlier, 4));
        const Vector sums = sum(pairs, up(pairs));
        return sum(sums, aes(ir::AesStep::EncryptLast, columns, constant));
    }

    // Modulo x^128 + x^7 + x^2 + x + 1, which takes the upper half away in two steps.
    Vector gcm_product(Vector a, Vector b) {
        constexpr i64 upper_of_first = 0x01, upper_of_second = 0x10;
        const auto times = [&](Vector x, Vector y, i64 halves) {
            return apply(Op::vmul_carryless, Lane::I64, x, y, halves);
        };
        a = reversed_bits_of_bytes(a);
        b = reversed_bits_of_bytes(b);
        const Vector modulus = machine_.literal(0x87);
        const Vector high = times(a, b, upper_of_first | upper_of_second);
        Vector middle = times(a, b, upper_of_first);
        middle = sum(middle, times(a, b, upper_of_second));
        middle = sum(middle, up(high));
        middle = sum(middle, times(high, modulus, upper_of_first));
        Vector low = times(a, b, 0);
        low = sum(low, up(middle));
        return reversed_bits_of_bytes(sum(low, times(middle, modulus, upper_of_first)));
    }

    Machine machine_;
};

// On 64-bit elements. A word is a u64, or a type whose operators build IR.
template <typename Word>
std::array<Word, 4> sha512_step(Operation operation, std::array<Word, 4> old, std::array<Word, 4> first,
                                std::array<Word, 4> second) {
    using std::rotr;
    if (operation == Operation::ShaWords) {
        const auto early = [](Word x) { return rotr(x, 1) ^ rotr(x, 8) ^ x >> 7; };
        const auto late = [](Word x) { return rotr(x, 19) ^ rotr(x, 61) ^ x >> 6; };
        const Word next = old[0] + early(old[1]) + first[1] + late(second[2]);
        const Word after = old[1] + early(old[2]) + first[2] + late(second[3]);
        return {next, after, old[2] + early(old[3]) + first[3] + late(next),
                old[3] + early(first[0]) + second[0] + late(after)};
    }
    for (unsigned round = 0; round < 2; ++round) {
        const auto [h, g, d, c] = old;
        const auto [f, e, b, a] = first;
        const Word word = second[round + (operation == Operation::ShaHighRounds ? 2 : 0)];
        const Word of_e = h + word + ir::sha::choose(e, f, g) + (rotr(e, 14) ^ rotr(e, 18) ^ rotr(e, 41));
        const Word of_a = (rotr(a, 28) ^ rotr(a, 34) ^ rotr(a, 39)) + ir::sha::majority(a, b, c);
        old = {g, f, c, b};
        first = {e, d + of_e, a, of_e + of_a};
    }
    return first;
}

}  // namespace transom::guest::riscv64
