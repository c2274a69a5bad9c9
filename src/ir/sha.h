// The steps of FIPS 180-4. A word is a u32, or a type whose operators build IR.
#pragma once

#include "ir/vector.h"

namespace transom::ir {
namespace sha {

template <typename Word>
using Words = std::array<Word, 4>;
using std::rotr;

template <typename Word>
Word choose(Word x, Word y, Word z) {
    return z ^ (x & (y ^ z));
}
template <typename Word>
Word majority(Word x, Word y, Word z) {
    return (x & y) | (z & (x | y));
}

// Each stage has twenty rounds.
template <typename Word>
Words<Word> sha1_rounds(unsigned stage, Words<Word> variables, Words<Word> words) {
    constexpr std::array<u32, 4> constants{0x5a82'7999, 0x6ed9'eba1, 0x8f1b'bcdc, 0xca62'c1d6};
    auto [d, c, b, a] = variables;
    Word e = d;
    for (unsigned round = 0; round < 4; ++round) {
        const Word mixed = stage == 0 ? choose(b, c, d) : stage == 2 ? majority(b, c, d) : b ^ c ^ d;
        const Word sum = rotr(a, 32 - 5) + mixed + constants[stage] + words[3 - round];
        const Word next = round == 0 ? sum : sum + e;  // The first word has E in it.
        e = d;
        d = c;
        c = rotr(b, 32 - 30);
        b = a;
        a = next;
    }
    return {d, c, b, a};
}

template <typename Word>
Words<Word> sha1_finish_words(Words<Word> terms, Words<Word> latest) {
    const Word first = rotr(terms[3] ^ latest[2], 32 - 1);
    return {rotr(terms[0] ^ first, 32 - 1), rotr(terms[1] ^ latest[0], 32 - 1), rotr(terms[2] ^ latest[1], 32 - 1),
            first};
}

template <typename Word>
Words<Word> sha256_start_words(Words<Word> oldest, Words<Word> next) {
    const auto sigma = [](Word x) { return rotr(x, 7) ^ rotr(x, 18) ^ x >> 3; };
    return {oldest[0] + sigma(oldest[1]), oldest[1] + sigma(oldest[2]), oldest[2] + sigma(oldest[3]),
            oldest[3] + sigma(next[0])};
}

template <typename Word>
Words<Word> sha256_finish_words(Words<Word> terms, Words<Word> latest) {
    const auto sigma = [](Word x) { return rotr(x, 17) ^ rotr(x, 19) ^ x >> 10; };
    const Word first = terms[0] + sigma(latest[2]);
    const Word second = terms[1] + sigma(latest[3]);
    return {first, second, terms[2] + sigma(first), terms[3] + sigma(second)};
}

template <typename Word>
Words<Word> sha256_rounds(Words<Word> older, Words<Word> newer, Words<Word> words) {
    auto [h, g, d, c] = older;
    auto [f, e, b, a] = newer;
    for (unsigned round = 0; round < 2; ++round) {
        const Word first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + choose(e, f, g) + words[round];
        const Word second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + majority(a, b, c);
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

}  // namespace sha

template <typename Word>
sha::Words<Word> sha_words(ShaStep step, sha::Words<Word> a, sha::Words<Word> b, sha::Words<Word> c) {
    using namespace sha;
    switch (step) {
        case ShaStep::Sha1Rounds0: return sha1_rounds(0, a, b);
        case ShaStep::Sha1Rounds20: return sha1_rounds(1, a, b);
        case ShaStep::Sha1Rounds40: return sha1_rounds(2, a, b);
        case ShaStep::Sha1Rounds60: return sha1_rounds(3, a, b);
        case ShaStep::Sha1AddE: return {b[0], b[1], b[2], b[3] + rotr(a[3], 32 - 30)};
        case ShaStep::Sha1StartWords: return {a[0] ^ b[2], a[1] ^ b[3], a[2] ^ a[0], a[3] ^ a[1]};
        case ShaStep::Sha1FinishWords: return sha1_finish_words(a, b);
        case ShaStep::Sha256StartWords: return sha256_start_words(a, b);
        case ShaStep::Sha256FinishWords: return sha256_finish_words(a, b);
        case ShaStep::Sha256Rounds: return sha256_rounds(a, b, c);
    }
    return {};
}

inline u128 sha_step(ShaStep step, u128 a, u128 b, u128 c) {
    const auto words = [](u128 vector) { return std::bit_cast<sha::Words<u32>>(vector); };
    return std::bit_cast<u128>(sha_words(step, words(a), words(b), words(c)));
}

}  // namespace transom::ir
