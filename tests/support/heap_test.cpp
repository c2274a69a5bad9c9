#include "support/heap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <set>
#include <thread>

namespace transom {
namespace {

struct Block {
    u8* data = nullptr;
    u64 size = 0;
    u8 filling = 0;
};

void churn(Heap& heap, u64 seed) {
    std::mt19937_64 random(seed);
    std::array<Block, 64> blocks{};
    for (int round = 0; round < 5000; round++) {
        Block& block = blocks[random() % blocks.size()];
        if (block.size != 0) {
            ASSERT_EQ(block.data[0], block.filling);
            ASSERT_EQ(std::memcmp(block.data, block.data + 1, block.size - 1), 0);
        }
        heap.deallocate(block.data);
        const u64 alignment = u64{1} << random() % 10;
        block.size = random() % (u64{1} << random() % 20);
        block.filling = random();
        block.data = static_cast<u8*>(heap.allocate(block.size, alignment));
        ASSERT_EQ(reinterpret_cast<u64>(block.data) % std::max(alignment, Heap::natural_alignment), 0U);
        std::memset(block.data, block.filling, block.size);
    }
    for (const Block& block : blocks) heap.deallocate(block.data);
}

TEST(Heap, BlocksAreAlignedAndDisjointAcrossThreads) {
    Heap heap;
    std::thread other([&] { churn(heap, 1); });
    churn(heap, 2);
    other.join();
}

TEST(Heap, ReusesFreedBlocks) {
    Heap heap;
    std::set<void*> seen;
    for (int round = 0; round < 1000; round++) {
        void* block = heap.allocate(100 + round % 2 * 5000);
        seen.insert(block);
        heap.deallocate(block);
    }
    EXPECT_EQ(seen.size(), 2U);
}

TEST(Heap, RefusesImpossibleSizes) {
    Heap heap;
    EXPECT_EQ(heap.allocate(~u64{0}), nullptr);
    EXPECT_EQ(heap.allocate(u64{1} << 58), nullptr);
}

}  // namespace
}  // namespace transom
