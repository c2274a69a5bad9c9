#include "values.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "support/bits.h"

namespace transom::differential {
namespace {

// Runs of ones and zeros provoke carries, ties and exact results.
u64 random_fraction(Random& random, unsigned bits) {
    const u64 run = low_mask(random.below(bits + 1));
    const u64 noise = random.next();
    return random.pick({u64{0}, u64{0}, ~u64{0}, run, ~run, run + 1, ~run + 1, noise & ~run, noise & ~run, noise | run,
                        noise, noise, noise}) &
           low_mask(bits);
}

u64 random_exponent(Random& random, unsigned bits) {
    const i64 largest = low_mask(bits);
    const i64 bias = largest / 2;
    i64 exponent = 0;
    switch (random.below(12)) {
        case 0: return 0;
        case 1: return largest;
        case 2: return random.below(largest);
        case 3: exponent = random.pick({i64{1}, largest - 1, bias / 2, bias + bias / 2}) + random.between(-2, 2); break;
        // Where integers and narrower formats end.
        case 4: exponent = bias + random.pick({15, 23, 31, 52, 63, -14, -24}) + random.between(-1, 1); break;
        case 5: exponent = bias + random.pick({127, -126, -149, 1023, -1022, -1074}) + random.between(-1, 1); break;
        case 6: exponent = bias + random.between(-70, 70); break;
        default: exponent = bias + random.between(-3, 4); break;
    }
    return exponent < 0 || exponent > largest ? bias : exponent;
}

u64 random_float(Random& random, unsigned exponent_bits, unsigned fraction_bits) {
    const u64 sign = random.below(2) << exponent_bits;
    const u64 exponent = random_exponent(random, exponent_bits);
    return (sign | exponent) << fraction_bits | random_fraction(random, fraction_bits);
}

u128 random_decimal(Random& random) {
    u128 digits = 0;
    const bool nines = random.one_in(6);
    for (u64 count = random.below(19); count > 0; --count) digits = digits << 4 | (nines ? 9 : random.below(10));
    return digits | u128{random.below(2)} << 79;
}

u128 random_element(Random& random, Element element) {
    switch (element) {
        case Element::F16: return random_float(random, 5, 10);
        case Element::F32: return random_float(random, 8, 23);
        case Element::F64: return random_float(random, 11, 52);
        case Element::Decimal: return random_decimal(random);
        case Element::Text:
            return random.one_in(24) ? 0 : random.pick({0x6161, 0x6161, 0x6162, 0x7a61, 0xe180, 0x0061});
        case Element::F80: {
            const X87Register value = random_x87_register(random);
            return u128{value.sign_exponent} << 64 | value.significand;
        }
        default: return random_integer(random, 8 << static_cast<u8>(element));
    }
}

Element mostly(Random& random, Element element) {
    return random.one_in(8) ? static_cast<Element>(random.below(static_cast<u8>(Element::F80))) : element;
}

void randomize_x87(Random& random, FloatImage& image, Element element) {
    const u16 masks = random.one_in(6) ? random.below(64) : 63;
    const u16 precision = random.pick({0, 2, 3, 3, 3});
    const u16 rounding = random.one_in(2) ? random.below(4) : 0;
    image.control = 0x40 | masks | precision << 8 | rounding << 10;

    const u16 raised = random.one_in(4) ? random.below(128) & (random.one_in(4) ? 127 : masks) : 0;
    const u16 pending = (raised & ~masks & 63) != 0 ? 0x8080 : 0;
    image.status = (random.next() & 0x7f00) | raised | pending;
    const unsigned depth = random.pick({0, 1, 2, 4, 6, 6, 6, 7, 7, 7, 7, 8});
    image.tags = random.one_in(16) ? random.below(256) : std::rotl<u8>(low_mask(depth), image.status >> 11 & 7);

    for (auto& [value, padding] : image.stack) {
        value = random_x87_register(random);
        if (element != Element::F80) fill(random, {reinterpret_cast<u8*>(&value), 8}, mostly(random, element));
        if (random.one_in(12)) value = image.stack[0].value;
        if (random.one_in(12)) value.sign_exponent ^= 0x8000;
    }
}

}  // namespace

u64 random_integer(Random& random, unsigned bits) {
    u64 value = 0;
    switch (random.below(8)) {
        case 0: value = random.between(-2, 2); break;
        case 1: value = random.below(random.pick({8, 18, 70})); break;
        case 2: value = (u64{1} << (bits - 1)) + random.between(-1, 1); break;
        case 3: {
            const u64 limit = u64{1} << (random.pick({7U, 8U, 15U, 16U, 31U, 32U}) % bits);
            value = random.one_in(2) ? limit - random.below(2) : -limit - random.below(2);
            break;
        }
        case 4: value = random_fraction(random, bits); break;
        // An edge of a narrower type, under bits that must be ignored.
        case 5:
            value = bits > 8 ? random.next() << bits / 2 : 0;
            return (value | random_integer(random, std::max(bits / 2, 8U))) & low_mask(bits);
        default: value = random.next(); break;
    }
    return value & low_mask(bits);
}

void fill(Random& random, std::span<u8> bytes, Element element) {
    constexpr u8 sizes[] = {1, 2, 4, 8, 2, 4, 8, 10, 10, 2};
    const size_t size = sizes[static_cast<u8>(element)];
    for (size_t at = 0; at < bytes.size(); at += size) {
        const u128 value = random_element(random, element);
        std::memcpy(&bytes[at], &value, std::min(size, bytes.size() - at));
    }
}

X87Register random_x87_register(Random& random) {
    const u16 exponent = random_exponent(random, 15);
    // Now and then the integer bit is wrong, which gives the encodings that only the 8087 produced.
    const u64 integer_bit = (exponent != 0) != random.one_in(40);
    return {integer_bit << 63 | random_fraction(random, 63), static_cast<u16>(random.below(2) << 15 | exponent)};
}

u32 random_mxcsr(Random& random) {
    constexpr u32 all_masked = 0x1f80, rounding = 0x6000, flush_denormals = 0x8040, raised = 0x3f;
    u32 mxcsr = all_masked;
    for (const u32 field : {rounding, flush_denormals, raised})
        if (random.one_in(4)) mxcsr |= random.next() & field;
    return random.one_in(12) ? mxcsr & ~(random.next() & all_masked) : mxcsr;
}

void randomize(Random& random, FloatImage& image, Element element) {
    image = {.mxcsr = random_mxcsr(random), .components = 7};
    randomize_x87(random, image, element);
    for (auto* halves : {image.xmm, image.ymm_high}) {
        for (unsigned i = 0; i < 16; ++i) {
            fill(random, {reinterpret_cast<u8*>(halves[i]), 16}, mostly(random, element));
            // Equal lanes, for the comparisons.
            if (random.one_in(4)) halves[i][random.below(2)] = halves[0][0];
        }
    }
}

Snapshot random_snapshot(Random& random, Element element) {
    Snapshot snapshot{};
    randomize(random, snapshot.floats, element);
    for (u64& value : snapshot.registers)
        value = random.one_in(8) ? random.pick(snapshot.registers) : random_integer(random, 64);
    snapshot.flags = 0x202 | (random.next() & status_flags);
    if (random.one_in(4)) snapshot.flags |= direction_flag;
    for (size_t at = 0; at < sizeof snapshot.memory; at += 8) write_unaligned(&snapshot.memory[at], random.next());
    return snapshot;
}

}  // namespace transom::differential
