#include "memory/range_map.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace transom::memory {
namespace {

// One value for each address; the last is always absent.
class Model {
public:
    explicit Model(u64 size) : values_(size + 1) {}

    void set(u64 start, u64 end, u64 value) { std::fill(&values_[start], &values_[end], value); }

    RangeMap::Range find(u64 address) const {
        RangeMap::Range range{address, address, values_[address]};
        while (range.start > 0 && values_[range.start - 1] == range.value) range.start--;
        while (range.end < values_.size() && values_[range.end] == range.value) range.end++;
        if (range.end == values_.size()) range.end = RangeMap::no_end;
        return range;
    }

    std::optional<u64> first_gap(u64 low, u64 high, u64 size) const {
        const u64* gap = std::search_n(&values_[low], &values_[high], size, RangeMap::absent);
        return gap != &values_[high] ? std::optional<u64>(gap - values_.data()) : std::nullopt;
    }

    size_t size() const {
        size_t ranges = 0;
        for (size_t index = 1; index < values_.size(); index++) {
            ranges += values_[index - 1] != RangeMap::absent && values_[index - 1] != values_[index];
        }
        return ranges;
    }

private:
    std::vector<u64> values_;
};

TEST(RangeMap, AgreesWithAnArrayOfValues) {
    for (const u64 span : {8, 40, 300, 2000}) {
        std::mt19937_64 random(span);
        RangeMap map;
        Model model(span);
        for (int step = 0; step < 8000; step++) {
            const u64 start = random() % span;
            const u64 end = std::min(span, start + random() % (random() % 200 == 0 ? span : 5));
            const u64 value = random() % 4;
            map.set(start, end, value);
            model.set(start, end, value);
            ASSERT_TRUE(map.is_balanced()) << "span " << span << ", step " << step;
            ASSERT_EQ(map.size(), model.size()) << "span " << span << ", step " << step;
            for (const u64 address : {start, end, random() % span, start}) {
                ASSERT_EQ(map.find(address), model.find(address)) << "span " << span << ", step " << step;
                ASSERT_EQ(map.get(address), model.find(address).value);
            }
            const u64 high = start + random() % (span - start + 1);
            const u64 size = 1 + random() % 6;
            ASSERT_EQ(map.first_gap(start, high, size), model.first_gap(start, high, size));
        }
    }
}

TEST(RangeMap, ReachesTheEndOfTheAddresses) {
    RangeMap map;
    map.set(0, RangeMap::no_end, 1);
    map.unset(10, 20);
    EXPECT_EQ(map.find(25), (RangeMap::Range{20, RangeMap::no_end, 1}));
    EXPECT_EQ(map.first_gap(0, RangeMap::no_end, 11), std::nullopt);
    map.unset(0, RangeMap::no_end);
    EXPECT_EQ(map.size(), 0U);
}

TEST(RangeMap, ReusesItsNodes) {
    RangeMap map;
    const auto fill_and_clear = [&] {
        for (u64 index = 0; index < 1000; index++) map.set(2 * index, 2 * index + 1, 1);
        EXPECT_TRUE(map.is_balanced());
        map.unset(0, 2000);
        return map.bytes_used();
    };
    const size_t bytes = fill_and_clear();
    EXPECT_LE(bytes, 1000U * 41);
    EXPECT_EQ(fill_and_clear(), bytes);
}

}  // namespace
}  // namespace transom::memory
