#include "support/access/shared_exchange.h"

#include <gtest/gtest.h>
#include <sys/sem.h>
#include <sys/wait.h>

#include <bitset>
#include <csignal>
#include <random>

namespace transom {
namespace {

TEST(SharedRanges, AgreeWithOneBitForEachAddress) {
    std::mt19937 random(1);
    SharedRanges ranges;
    std::bitset<32> bits;
    for (int round = 0; round < 200; ++round) {
        const size_t start = random() % bits.size(), end = start + 1 + random() % (bits.size() - start);
        ranges.flip(start, end);
        for (size_t i = start; i < end; ++i) bits.flip(i);
        for (size_t i = 0; i < bits.size(); ++i) ASSERT_EQ(ranges.contains(i), bits[i]);
    }
}

class MachineLockTest : public testing::Test {
protected:
    ~MachineLockTest() override { semctl(semget(key, 1, 0), 0, IPC_RMID); }

    int holders() const { return semctl(semget(key, 1, 0), 0, GETVAL); }

    pid_t start_stopped_holder() const {
        const pid_t child = fork();
        if (child == 0) {
            const MachineLock lock(key);
            raise(SIGSTOP);
            _exit(0);
        }
        waitpid(child, nullptr, WUNTRACED);
        return child;
    }

    static void end(pid_t child) {
        ASSERT_GT(child, 0);
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
    }

    const key_t key = MachineLock::usual_key + getpid();
};

TEST_F(MachineLockTest, IsReleasedWhenItsHolderDies) {
    const pid_t holder = start_stopped_holder();
    EXPECT_EQ(holders(), 1);
    end(holder);
    EXPECT_EQ(holders(), 0);
}

TEST_F(MachineLockTest, IsTakenFromAHolderThatStaysStopped) {
    const pid_t holder = start_stopped_holder();
    {
        const MachineLock lock(key);
        end(holder);
        EXPECT_EQ(holders(), 1);
    }
    EXPECT_EQ(holders(), 0);
}

}  // namespace
}  // namespace transom
