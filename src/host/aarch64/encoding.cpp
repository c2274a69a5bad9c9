#include "host/aarch64/encoding.h"

#include <bit>

namespace transom::host::aarch64 {

std::optional<u32> encode_pattern(u64 value, bool is_wide) {
    if (!is_wide) value = value << 32 | (value & low_mask(32));
    if (value == 0 || value == ~u64{0}) return std::nullopt;
    // Turned so that a run of ones starts at bit 0.
    const int start = std::countr_zero(value & (value + 1)) % 64;
    const u64 turned = std::rotr(value, start);
    const int ones = std::countr_one(turned);
    const int period = ones + std::countl_zero(turned);
    if (std::rotr(value, period) != value || !std::has_single_bit(static_cast<unsigned>(period))) return std::nullopt;
    if ((turned & low_mask(period)) != low_mask(ones)) return std::nullopt;
    return (period == 64 ? 1 << 12 : 0) | (-start & (period - 1)) << 6 | ((-2 * period | (ones - 1)) & 63);
}

u64 decode_pattern(u32 field, bool is_wide) {
    const unsigned period = std::bit_floor((field >> 12) << 6 | (~field & 63) | 1);
    u64 value = low_mask((field & (period - 1)) + 1);
    for (unsigned filled = period; filled < 64; filled *= 2) value |= value << filled;
    return std::rotr(value, static_cast<int>(field >> 6 & 63)) & low_mask(is_wide ? 64 : 32);
}

}  // namespace transom::host::aarch64
