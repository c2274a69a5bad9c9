// The exchange that other hosts use, on this host's 8-byte one.
#include "support/access/granule_exchange.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <random>
#include <thread>

namespace transom {
namespace {

class GranuleExchange : public testing::Test {
protected:
    u8* at(size_t offset) { return reinterpret_cast<u8*>(words.data()) + offset; }

    u128 read(size_t offset, size_t size) {
        u128 value = 0;
        std::memcpy(&value, at(offset), size);
        return value;
    }

    bool exchange(size_t offset, size_t size, u128& expected, u128 desired) {
        const auto one = [this](u64* word, u64& found, u64 wanted) {
            if (before_access) before_access();
            if (word != forbidden) std::atomic_ref(*word).compare_exchange_strong(found, wanted);
            return word != forbidden;
        };
        return exchange_in_granules<u64>(reinterpret_cast<u64>(at(offset)), size, expected, desired, one);
    }

    void add(size_t offset, size_t size, u128 amount) {
        for (u128 found = 0, expected = 1; found != expected;) {
            expected = found;
            ASSERT_TRUE(exchange(offset, size, found, found + amount));
        }
    }

    std::array<u64, 4> words{};
    const u64* forbidden = nullptr;
    std::function<void()> before_access;
};

TEST_F(GranuleExchange, ChangesItsOwnBytesOnlyIfTheyMatch) {
    std::mt19937_64 random(1);
    for (const size_t size : {1, 2, 4, 8, 16}) {
        for (size_t offset = 0; offset < 16; ++offset) {
            std::ranges::generate(words, std::ref(random));
            auto wanted = words;
            const u128 old = read(offset, size), desired = u128{random()} << 64 | random();
            u128 found = old ^ u128 { 1 } << random() % (8 * size);
            ASSERT_TRUE(exchange(offset, size, found, desired));
            ASSERT_TRUE(found == old && words == wanted);
            ASSERT_TRUE(exchange(offset, size, found, desired));
            std::memcpy(reinterpret_cast<u8*>(wanted.data()) + offset, &desired, size);
            ASSERT_TRUE(found == old && words == wanted);
        }
    }
}

TEST_F(GranuleExchange, WritesNothingIfTheSecondHalfFaults) {
    forbidden = &words[1];
    u128 found = 0;
    EXPECT_FALSE(exchange(6, 4, found, ~u128{0}));
    EXPECT_EQ(words[0], 0);
}

TEST_F(GranuleExchange, LosesNoUpdateThatComesBetweenItsAccesses) {
    constexpr u128 one_in_each_half = u128{1} << 32 | 1;
    for (const size_t byte : {0, 4, 8, 12}) {
        for (int moment = 0; moment < 6; ++moment) {
            words = {};
            int accesses = 0;
            before_access = [&] { *at(byte) += accesses++ == moment ? 0x10 : 0; };
            add(4, 8, one_in_each_half);
            const bool was_disturbed = accesses > moment;
            for (const size_t checked : {0, 4, 8, 12}) {
                EXPECT_EQ(*at(checked), (checked == 4 || checked == 8) + (checked == byte && was_disturbed ? 0x10 : 0))
                    << "byte " << byte << " at access " << moment;
            }
        }
    }
}

TEST_F(GranuleExchange, CountsRightUnderContention) {
    constexpr u64 rounds = 20'000, step = 0x4000'0001;
    const auto count = [this](size_t offset, size_t size, u64 amount) {
        return std::jthread([=, this] {
            for (u64 n = 0; n < rounds; ++n) add(offset, size, amount);
        });
    };
    {
        const std::array threads{count(4, 8, step), count(4, 8, step), count(0, 4, 1), count(13, 2, 1)};
    }
    EXPECT_TRUE(read(4, 8) == u128{2} * rounds * step);
    EXPECT_TRUE(read(0, 4) == rounds && read(13, 2) == rounds);
}

}  // namespace
}  // namespace transom
