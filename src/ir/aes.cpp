#include "ir/aes.h"

namespace transom::ir {
namespace {

using Box = std::array<u8, 256>;

// In the field of polynomials modulo x^8 + x^4 + x^3 + x + 1.
constexpr u8 multiply(u8 a, u8 b) {
    u8 product = 0;
    for (; b != 0; b >>= 1, a = a << 1 ^ (a >> 7) * 0x1b) product ^= (b & 1) * a;
    return product;
}

constexpr Box forward_box = [] {
    // 3 generates the field, so the inverse of its nth power is its (255 - n)th.
    Box powers{1};
    for (unsigned n = 1; n < 256; ++n) powers[n] = multiply(powers[n - 1], 3);
    Box box{0x63};
    for (unsigned n = 0; n < 255; ++n) {
        u8 affine = 0x63;
        for (int turn = 0; turn < 5; ++turn) affine ^= std::rotl(powers[255 - n], turn);
        box[powers[n]] = affine;
    }
    return box;
}();

constexpr Box inverse_box = [] {
    Box box{};
    for (unsigned n = 0; n < 256; ++n) box[forward_box[n]] = n;
    return box;
}();

// Also turns row r by r * turn columns.
u128 substitute(u128 state, const Box& box, unsigned turn) {
    return vector_of(Lane::I8, [&](unsigned n) { return box[lane_at(state, Lane::I8, (n + 4 * turn * n) % 16)]; });
}

u128 mix_columns(u128 state, std::array<u8, 4> factors) {
    return vector_of(Lane::I8, [&](unsigned n) {
        u8 sum = 0;
        for (unsigned k = 0; k < 4; ++k) sum ^= multiply(lane_at(state, Lane::I8, n / 4 * 4 + (n + k) % 4), factors[k]);
        return sum;
    });
}

}  // namespace

u128 aes_step(AesStep step, u128 state, u128 key) {
    constexpr std::array<u8, 4> mix{2, 3, 1, 1};
    constexpr std::array<u8, 4> unmix{14, 11, 13, 9};
    switch (step) {
        case AesStep::Encrypt: return mix_columns(substitute(state, forward_box, 1), mix) ^ key;
        case AesStep::EncryptLast: return substitute(state, forward_box, 1) ^ key;
        case AesStep::Decrypt: return mix_columns(substitute(state, inverse_box, 3), unmix) ^ key;
        case AesStep::DecryptLast: return substitute(state, inverse_box, 3) ^ key;
        default: return mix_columns(state, unmix);
    }
}

}  // namespace transom::ir
