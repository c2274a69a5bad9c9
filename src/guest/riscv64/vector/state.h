// The vector registers, and what controls them.
#pragma once

#include <array>

#include "guest/riscv64/processor.h"
#include "support/bits.h"

namespace transom::guest::riscv64 {

// The low five bits of vtype: the size of an element, and how many registers make a group.
struct VectorType {
    static constexpr unsigned bit_count = 5;
    static constexpr u8 tail_is_agnostic = 0x40, masked_are_agnostic = 0x80;
    static constexpr u64 illegal = u64{1} << 63;

    u8 bits;

    static constexpr bool is_legal(u64 vtype) {
        const VectorType type{static_cast<u8>(vtype)};
        return vtype >> 8 == 0 && bit_field(vtype, 5, 5) == 0 && type.element_size() <= scaled(8, type.group_shift());
    }
    static constexpr unsigned scaled(unsigned number, int shift) {
        return shift < 0 ? number >> -shift : number << shift;
    }

    constexpr unsigned element_size() const { return 1 << bit_field(bits, 4, 3); }
    constexpr int group_shift() const { return static_cast<int>(sign_extend(bits, 3)); }
    constexpr unsigned most_elements(unsigned register_size) const {
        return scaled(register_size, group_shift()) / element_size();
    }
};

// vl, vtype and vstart share one slot, which vsetvli sets to a short constant.
struct VectorConfiguration {
    u16 length = 0;
    u8 type = 0;
    u8 is_illegal = 0;
    u32 start = 0;

    static constexpr unsigned type_shift = 16, illegal_shift = 24, start_shift = 32;

    static constexpr VectorConfiguration of(u64 vtype, u64 wanted_length, unsigned register_size) {
        if (!VectorType::is_legal(vtype)) return {.is_illegal = 1};
        const VectorType type{static_cast<u8>(vtype)};
        return {static_cast<u16>(std::min<u64>(wanted_length, type.most_elements(register_size))), type.bits};
    }

    constexpr u64 vtype() const { return is_illegal ? VectorType::illegal : type; }
    bool operator==(const VectorConfiguration&) const = default;
};

// How fixed-point results are rounded: the values of vxrm.
enum class FixedRounding : u8 { HalfUp, HalfToEven, Down, ToOdd };

constexpr u64 page_size = 4096;

// The 32 registers are one run of bytes, the file, whose first chunks are slots.
constexpr unsigned chunk_size = 16;
constexpr unsigned paired_size = 1024;  // Of the part that is kept as ir::SlotInfo wants pairs of slots.

constexpr unsigned place_in_file(unsigned byte) {
    if (byte >= paired_size) return byte + paired_size / 2;
    return byte & chunk_size ? paired_size + byte / (2 * chunk_size) * chunk_size + byte % chunk_size : byte;
}

struct VectorState {
    static constexpr unsigned largest_group = 8 * longest_vector;

    VectorConfiguration configuration;
    u8 register_size;
    u8 rounding;
    // Translated code stores a one at the index that says whether anything saturated, so the second is vxsat.
    std::array<u8, 2> saturation;
    u8 fault_is_exact;  // The last fault came from the helper, which has set vstart.
    alignas(32) std::array<u8, place_in_file(32 * longest_vector)> file;
    alignas(32) std::array<u8, 512> scratch;
    // All ones, then zeros. A load from the right place is a mask for any number of leading elements.
    alignas(32) std::array<u8, 2 * largest_group + 32> ramp;

    // As a program starts.
    void reset(unsigned size_of_register);
    bool is_as_reset() const;
    u64 control() const { return rounding << 1 | saturation[1]; }  // vcsr
    void set_control(u64 vcsr);
    // The registers, one after the other.
    void copy_to(u8* registers) const;
    void copy_from(const u8* registers);
};

}  // namespace transom::guest::riscv64
