#include "support/durable_map.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>

namespace transom {
namespace {

struct PoorHash {
    u64 operator()(u64 key) const { return key % 7; }
};

template <typename Hash>
void compare_with_standard_map() {
    DurableMap<u64, std::string, Hash> map;
    std::map<u64, const void*> places;
    std::mt19937_64 random(1);
    for (int i = 0; i < 3000; ++i) {
        const u64 key = random() % 1000 * 16;
        bool is_new = false;
        const auto& entry = map.find_or_add(key, [&] {
            is_new = true;
            return std::to_string(key);
        });
        ASSERT_EQ(is_new, places.try_emplace(key, &entry).second);
        ASSERT_EQ(&entry, places[key]);
        ASSERT_EQ(entry.second, std::to_string(key));
    }
    const auto entries = map.entries();
    ASSERT_EQ(entries.size(), places.size());
    for (size_t i = 0; const auto& [key, place] : places) EXPECT_EQ(entries[i++], place);
    map.clear();
    EXPECT_TRUE(map.entries().empty());
}

TEST(DurableMap, KeepsEachEntryOnceAndInPlace) { compare_with_standard_map<std::hash<u64>>(); }

TEST(DurableMap, TellsKeysWithOneHashApart) { compare_with_standard_map<PoorHash>(); }

}  // namespace
}  // namespace transom
