#include "ir/sha.h"

namespace transom::ir {
namespace {

using Words = std::array<u32, 4>;
using std::rotl;
using std::rotr;

constexpr u32 choose(u32 x, u32 y, u32 z) { return z ^ (x & (y ^ z)); }
constexpr u32 majority(u32 x, u32 y, u32 z) { return (x & y) | (z & (x | y)); }

// Each stage has twenty rounds.
template <unsigned stage>
Words sha1_rounds(Words variables, Words words) {
    constexpr Words constants{0x5a82'7999, 0x6ed9'eba1, 0x8f1b'bcdc, 0xca62'c1d6};
    auto [d, c, b, a] = variables;
    u32 e = 0;
#pragma GCC unroll 4
    for (unsigned round = 0; round < 4; ++round) {
        const u32 mixed = stage == 0 ? choose(b, c, d) : stage == 2 ? majority(b, c, d) : b ^ c ^ d;
        const u32 next = rotl(a, 5) + mixed + e + constants[stage] + words[3 - round];
        e = d;
        d = c;
        c = rotl(b, 30);
        b = a;
        a = next;
    }
    return {d, c, b, a};
}

Words sha1_finish_words(Words terms, Words latest) {
    const u32 first = rotl(terms[3] ^ latest[2], 1);
    return {rotl(terms[0] ^ first, 1), rotl(terms[1] ^ latest[0], 1), rotl(terms[2] ^ latest[1], 1), first};
}

Words sha256_start_words(Words oldest, Words next) {
    const auto sigma = [](u32 x) { return rotr(x, 7) ^ rotr(x, 18) ^ x >> 3; };
    return {oldest[0] + sigma(oldest[1]), oldest[1] + sigma(oldest[2]), oldest[2] + sigma(oldest[3]),
            oldest[3] + sigma(next[0])};
}

Words sha256_finish_words(Words terms, Words latest) {
    const auto sigma = [](u32 x) { return rotr(x, 17) ^ rotr(x, 19) ^ x >> 10; };
    const u32 first = terms[0] + sigma(latest[2]);
    const u32 second = terms[1] + sigma(latest[3]);
    return {first, second, terms[2] + sigma(first), terms[3] + sigma(second)};
}

Words sha256_rounds(Words older, Words newer, Words words) {
    auto [h, g, d, c] = older;
    auto [f, e, b, a] = newer;
#pragma GCC unroll 2
    for (unsigned round = 0; round < 2; ++round) {
        const u32 first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + choose(e, f, g) + words[round];
        const u32 second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + majority(a, b, c);
        h = g;
        g = f;
        f = e;
        e = d + first;
        d = c;
        c = b;
        b = a;
        a = first + second;
    }
    return {f, e, b, a};
}

Words step_words(ShaStep step, Words a, Words b, Words c) {
    switch (step) {
        case ShaStep::Sha1Rounds0: return sha1_rounds<0>(a, b);
        case ShaStep::Sha1Rounds20: return sha1_rounds<1>(a, b);
        case ShaStep::Sha1Rounds40: return sha1_rounds<2>(a, b);
        case ShaStep::Sha1Rounds60: return sha1_rounds<3>(a, b);
        case ShaStep::Sha1AddE: return {b[0], b[1], b[2], b[3] + rotl(a[3], 30)};
        case ShaStep::Sha1StartWords: return {a[0] ^ b[2], a[1] ^ b[3], a[2] ^ a[0], a[3] ^ a[1]};
        case ShaStep::Sha1FinishWords: return sha1_finish_words(a, b);
        case ShaStep::Sha256StartWords: return sha256_start_words(a, b);
        case ShaStep::Sha256FinishWords: return sha256_finish_words(a, b);
        case ShaStep::Sha256Rounds: return sha256_rounds(a, b, c);
    }
    return {};
}

}  // namespace

u128 sha_step(ShaStep step, u128 a, u128 b, u128 c) {
    using std::bit_cast;
    return bit_cast<u128>(step_words(step, bit_cast<Words>(a), bit_cast<Words>(b), bit_cast<Words>(c)));
}

}  // namespace transom::ir
