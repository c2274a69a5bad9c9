#pragma once

#include <initializer_list>
#include <iterator>

#include "support/types.h"

namespace transom::differential {

// SplitMix64. The standard distributions would give other cases with another library.
class Random {
public:
    explicit Random(u64 seed) : state_(seed) {}

    u64 next() {
        u64 mixed = state_ += 0x9e37'79b9'7f4a'7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58'476d'1ce4'e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d0'49bb'1331'11eb;
        return mixed ^ mixed >> 31;
    }
    u64 below(u64 limit) { return u128{next()} * limit >> 64; }
    i64 between(i64 low, i64 high) { return low + static_cast<i64>(below(high - low + 1)); }
    bool one_in(u64 count) { return below(count) == 0; }

    const auto& pick(const auto& choices) { return std::data(choices)[below(std::size(choices))]; }
    template <typename T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

private:
    u64 state_;
};

}  // namespace transom::differential
