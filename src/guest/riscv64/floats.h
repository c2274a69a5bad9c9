// Floating point in software, for what translated code leaves to a helper. A format is named by its size in bytes.
#pragma once

#include "ir/vector.h"
#include "support/float/soft_float.h"

namespace transom::guest::riscv64 {

constexpr soft_float::Format format_of(unsigned size) {
    return size == 2 ? soft_float::binary16 : size == 4 ? soft_float::binary32 : soft_float::binary64;
}
constexpr ir::Lane float_lane(unsigned size) {
    return size == 2 ? ir::Lane::F16 : size == 4 ? ir::Lane::F32 : ir::Lane::F64;
}
constexpr unsigned fraction_bits(unsigned size) { return format_of(size).precision - 1; }
constexpr u64 sign_of(unsigned size) { return u64{1} << (8 * size - 1); }
constexpr u64 least_normal(unsigned size) { return u64{1} << fraction_bits(size); }
constexpr u64 infinity_of(unsigned size) { return sign_of(size) - least_normal(size); }
constexpr u64 canonical_nan(unsigned size) { return ir::canonical_nan_of(float_lane(size)); }
constexpr u64 one_of(unsigned size) { return format_of(size).max_exponent() * least_normal(size); }

class SoftFloats {
public:
    explicit SoftFloats(Rounding rounding) : context_{.rounding = rounding} {}

    u8 flags() const { return context_.flags; }

    // One of the IR's scalar operations.
    u64 evaluate(ir::Op op, unsigned size, std::array<u64, 3> operands, i64 immediate = 0, bool signaling = false);
    u64 convert(u64 bits, unsigned from, unsigned to);
    u64 narrow_to_odd(u64 bits, unsigned from, unsigned to);
    u64 to_integer(u64 bits, unsigned from, unsigned to, bool is_signed, bool truncates);
    u64 from_integer(i128 integer, unsigned to);
    // To seven bits, as the vector extension defines them.
    u64 estimate_reciprocal(u64 bits, unsigned size);
    u64 estimate_reciprocal_root(u64 bits, unsigned size);
    // As fclass.
    static u64 classify(u64 bits, unsigned size);

private:
    u64 rounded(const soft_float::Number& number, unsigned size);

    soft_float::Context context_;
};

}  // namespace transom::guest::riscv64
