#pragma once

#include <array>
#include <bit>

#include "support/types.h"

namespace transom {

// A set of small numbers, one for each bit of an unsigned word.
template <typename Word>
class BitSet {
public:
    static constexpr unsigned capacity = 8 * sizeof(Word);

    constexpr BitSet() = default;
    constexpr explicit BitSet(Word bits) : bits_(bits) {}
    static constexpr BitSet all() { return BitSet(~Word{0}); }
    static constexpr BitSet below(unsigned limit) { return limit == capacity ? all() : BitSet((Word{1} << limit) - 1); }
    // From `first` on.
    static constexpr BitSet run(u8 first, unsigned count) { return below(first + count) - below(first); }

    constexpr bool contains(u8 member) const { return (bits_ & bit(member)) != 0; }
    constexpr bool empty() const { return bits_ == 0; }
    constexpr unsigned size() const { return std::popcount(low()) + std::popcount(high()); }
    constexpr void add(u8 member) { bits_ |= bit(member); }
    constexpr void remove(u8 member) { bits_ &= ~bit(member); }
    constexpr BitSet operator|(BitSet other) const { return BitSet(bits_ | other.bits_); }
    constexpr BitSet operator&(BitSet other) const { return BitSet(bits_ & other.bits_); }
    constexpr BitSet operator-(BitSet other) const { return BitSet(bits_ & ~other.bits_); }
    constexpr bool operator==(const BitSet&) const = default;

    // A set is its own iterator, so a loop works on a copy.
    constexpr BitSet begin() const { return *this; }
    static constexpr BitSet end() { return {}; }
    constexpr u8 operator*() const {
        return capacity <= 64 || low() != 0 ? std::countr_zero(low()) : 64 + std::countr_zero(high());
    }
    constexpr void operator++() { bits_ &= bits_ - 1; }

private:
    static constexpr auto single_bits = [] {
        std::array<Word, capacity> bits{};
        for (unsigned i = 0; i < capacity; ++i) bits[i] = Word{1} << i;
        return bits;
    }();

    // Shifting a pair of registers takes several times as long as a load.
    static constexpr Word bit(u8 member) { return capacity > 64 ? single_bits[member] : Word{1} << member; }
    constexpr u64 low() const { return static_cast<u64>(bits_); }
    constexpr u64 high() const { return static_cast<u64>(u128{bits_} >> 64); }

    Word bits_ = 0;
};

}  // namespace transom
