#include "engine/cache/miss_log.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

namespace transom::engine {
namespace {

void add_in_child(MissLog& log, const MissLog::Miss& miss) {
    const pid_t child = fork();
    if (child == 0) {
        log.add(miss);
        _exit(0);
    }
    ASSERT_EQ(waitpid(child, nullptr, 0), child);
}

TEST(MissLog, GivesWhatASecondChildMissesToo) {
    MissLog log = MissLog::create();
    add_in_child(log, {0x1000, 3, 0x2000});
    EXPECT_TRUE(log.take_repeated().empty());
    add_in_child(log, {0x1004, 3, 0});
    add_in_child(log, {0x1000, 3, 0x2000});
    const std::vector<MissLog::Miss> repeated = log.take_repeated();
    ASSERT_EQ(repeated.size(), 1U);
    EXPECT_EQ(std::tie(repeated[0].pc, repeated[0].mode, repeated[0].stub), std::tuple(0x1000U, 3, 0x2000U));
    EXPECT_TRUE(log.take_repeated().empty());
}

TEST(MissLog, DropsWhatDoesNotFitAndTamesNonsense) {
    constexpr size_t too_many = 100'000;
    MissLog log = MissLog::create();
    for (size_t i = 0; i < too_many; ++i) log.add({~u64{0}, 0xff, i});
    EXPECT_FALSE(log.has_room());
    const std::vector<MissLog::Miss> repeated = log.take_repeated();
    ASSERT_FALSE(repeated.empty());
    EXPECT_LT(repeated.size(), too_many);
    EXPECT_LT(repeated[0].pc, code_address_limit);
    EXPECT_LT(repeated[0].mode, key_mode_count);
    EXPECT_TRUE(log.has_room());
}

}  // namespace
}  // namespace transom::engine
