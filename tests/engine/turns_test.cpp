#include <gtest/gtest.h>

#include <memory>

#include "engine/sections/critical_sections.h"

namespace transom::engine {
namespace {

class TakingTurns : public testing::Test {
protected:
    // Whether a section goes on when this happens between two of its instructions.
    template <typename Event>
    bool survives(Event event) {
        const Turns::Ticket first = turn_on(3, 1).ticket();
        event();
        return turn_on(3, 1).follows(first);
    }

    Turns::Turn turn_on(u32 processor, u32 concurrency_id) {
        const std::array<u32, 8> area{0, processor, 0, 0, 0, 0, concurrency_id};
        return {*turns, RseqArea{reinterpret_cast<u64>(area.data())}};
    }

    std::unique_ptr<Turns> turns = std::make_unique<Turns>();
};

TEST_F(TakingTurns, AbortsOnlyForTheSameProcessorOrConcurrencyId) {
    EXPECT_TRUE(survives([&] { turn_on(4, 2); }));
    EXPECT_FALSE(survives([&] { turn_on(3, 2); }));
    EXPECT_FALSE(survives([&] { turn_on(4, 1); }));
}

TEST_F(TakingTurns, AbortsAtAnInterruptionButNotWhenLocksAreRecovered) {
    EXPECT_FALSE(survives([&] { turns->interrupt_all(); }));
    EXPECT_TRUE(survives([&] { turns->recover_locks(); }));
}

}  // namespace
}  // namespace transom::engine
