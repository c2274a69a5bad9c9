#include "memory/gap_tree.h"

#include <gtest/gtest.h>

#include <random>

namespace transom::memory {
namespace {

std::optional<u64> highest_fit(const std::vector<bool>& is_free, u64 low, u64 high, u64 size) {
    for (u64 address = high, run = 0; address > low; --address) {
        run = is_free[address - 1] ? run + 1 : 0;
        if (run == size) return address - 1 + size;
    }
    return std::nullopt;
}

TEST(GapTree, AgreesWithOneBitForEachAddress) {
    constexpr u64 span = 400;
    std::mt19937_64 random(1);
    std::vector<bool> is_free(span);
    GapTree gaps;
    for (int step = 0; step < 20'000; ++step) {
        const u64 start = random() % span;
        const u64 end = std::min(span, start + 1 + random() % (step % 50 == 0 ? 100 : 8));
        const bool frees = random() % 2 == 0;
        std::fill(is_free.begin() + start, is_free.begin() + end, frees);
        if (frees) {
            gaps.release(start, end);
        } else {
            gaps.occupy(start, end);
        }
        const u64 low = random() % span, high = random() % (span + 1), size = 1 + random() % 24;
        ASSERT_EQ(gaps.highest_fit(low, high, size), highest_fit(is_free, low, high, size)) << "step " << step;
    }
}

}  // namespace
}  // namespace transom::memory
