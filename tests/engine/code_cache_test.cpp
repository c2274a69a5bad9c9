// The code cache as the engine uses it, on a RISC-V program that is a long chain of calls.
#include <gtest/gtest.h>

#include "engine/engine.h"
#include "guest/riscv64/guest.h"
#include "guest/riscv64/state.h"
#include "support/host_backends.h"
#include "support/plain_code.h"

namespace transom::engine {
namespace {

constexpr u32 a0 = 10;
constexpr u32 add_to_a0(u32 number) { return number << 20 | a0 << 15 | a0 << 7 | 0x13; }
constexpr u32 call_ahead_8 = 0x0080'00ef, jump_ahead_12 = 0x00c0'006f, return_to_caller = 0x0000'8067, ecall = 0x73;
constexpr u64 smallest_cache = 1 << 20;

class CodeCacheTest : public testing::TestWithParam<Tiering> {
protected:
    static constexpr size_t link_length = 4;

    // Each link adds 1 to a0 in a function of its own.
    void start(size_t links, u64 cache_bytes) {
        for (size_t n = 0; n < links; ++n) {
            code_.insert(code_.end(), {call_ahead_8, jump_ahead_12, add_to_a0(1), return_to_caller});
        }
        code_.resize(code_.size() + guest::max_instruction_length, ecall);
        const Options options{.tiering = GetParam(), .code_cache_bytes = cache_bytes};
        engine_.emplace(guest::riscv64::guest(), backends_[0].get(), memory_, options);
        cpu_.emplace(*engine_);
    }

    u64 run() {
        auto& state = *static_cast<guest::riscv64::State*>(cpu_->state());
        state = {.pc = reinterpret_cast<u64>(code_.data())};
        EXPECT_EQ(cpu_->run().reason, ir::StopReason::SystemCall);
        return state.x[a0];
    }

    void change_link(size_t link, u32 number) {
        u32& word = code_[link * link_length + 2] = add_to_a0(number);
        memory_.report_change(reinterpret_cast<u64>(&word), reinterpret_cast<u64>(&word + 1));
    }

    u64 statistic(const std::string& name) const {
        const std::string text = engine_->statistics();
        return std::stoull(text.substr(text.find(": ", text.find(name)) + 2));
    }

private:
    std::vector<u32> code_;
    std::vector<std::unique_ptr<codegen::Backend>> backends_ = host_backends();
    PlainCode memory_;
    std::optional<Engine> engine_;
    std::optional<Cpu> cpu_;
};

TEST_P(CodeCacheTest, TranslatesOnceWhileThereIsRoom) {
    start(500, smallest_cache);
    EXPECT_EQ(run(), 500);
    const u64 regions = statistic("regions translated");
    EXPECT_EQ(run(), 500);
    EXPECT_EQ(statistic("regions translated"), regions);
    EXPECT_EQ(statistic("flushes"), 0);
}

TEST_P(CodeCacheTest, FlushesRatherThanGrow) {
    constexpr size_t links = 60'000;
    start(links, smallest_cache);
    EXPECT_EQ(run(), links);
    EXPECT_GE(statistic("flushes"), std::max<u64>(1, statistic("code bytes") / smallest_cache));
}

TEST_P(CodeCacheTest, TranslatesAgainOnlyWhatHasChanged) {
    start(5000, 64 * smallest_cache);
    EXPECT_EQ(run(), 5000);
    const u64 before = statistic("guest instructions");
    change_link(2500, 8);
    EXPECT_EQ(run(), 5007);
    EXPECT_LT(statistic("guest instructions") - before, before / 4);
}

TEST_P(CodeCacheTest, ReusesTheMemoryOfDiscardedCodeLongBeforeItIsFull) {
    start(4, 256 * smallest_cache);
    for (u32 round = 0; statistic("flushes") == 0; ++round) {
        change_link(round % 4, round / 4 % 100);
        const u32 changed = round % 4 + 1;
        ASSERT_EQ(run(), changed * (round / 4 % 100) + (4 - changed) * (round < 4 ? 1 : (round / 4 - 1) % 100));
        ASSERT_LT(round, 100'000);
    }
}

INSTANTIATE_TEST_SUITE_P(EachTier, CodeCacheTest, testing::Values(Tiering::ColdOnly, Tiering::HotOnly));

}  // namespace
}  // namespace transom::engine
