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

constexpr Box identity_box = [] {
    Box box{};
    for (unsigned n = 0; n < 256; ++n) box[n] = n;
    return box;
}();

// Each byte of a mixed column is the sum of itself and the next three, times these factors.
constexpr AesTable make_table(const Box& box, std::array<u8, 4> factors) {
    AesTable table{};
    for (unsigned byte = 0; byte < 256; ++byte) {
        u32 column = 0;
        for (unsigned k = 0; k < 4; ++k) column |= u32{multiply(box[byte], factors[k])} << (4 - k) % 4 * 8;
        for (int row = 0; row < 4; ++row) table[row][byte] = std::rotl(column, 8 * row);
    }
    return table;
}

constexpr std::array<u8, 4> mix{2, 3, 1, 1};
constexpr std::array<u8, 4> unmix{14, 11, 13, 9};
constexpr std::array<u8, 4> leave{1, 0, 0, 0};
constexpr AesTable encrypt = make_table(forward_box, mix);
constexpr AesTable encrypt_last = make_table(forward_box, leave);
constexpr AesTable decrypt = make_table(inverse_box, unmix);
constexpr AesTable decrypt_last = make_table(inverse_box, leave);
constexpr AesTable unmix_columns = make_table(identity_box, unmix);

}  // namespace

const AesTable& aes_table(AesStep step) {
    switch (step) {
        case AesStep::Encrypt: return encrypt;
        case AesStep::EncryptLast: return encrypt_last;
        case AesStep::Decrypt: return decrypt;
        case AesStep::DecryptLast: return decrypt_last;
        default: return unmix_columns;
    }
}

// Row r turns by r columns, one way or the other.
unsigned aes_source_byte(AesStep step, unsigned n) {
    if (step == AesStep::UnmixColumns) return n;
    const unsigned turn = step == AesStep::Encrypt || step == AesStep::EncryptLast ? 1 : 3;
    return (n + 4 * turn * n) % 16;
}

u128 aes_step(AesStep step, u128 state, u128 key) {
    const u128 mixed = vector_of(Lane::I32, [&](unsigned column) {
        u32 sum = 0;
        for (unsigned row = 0; row < 4; ++row) {
            sum ^= aes_table(step)[row][lane_at(state, Lane::I8, aes_source_byte(step, 4 * column + row))];
        }
        return sum;
    });
    return step == AesStep::UnmixColumns ? mixed : mixed ^ key;
}

}  // namespace transom::ir
