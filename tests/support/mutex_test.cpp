#include "support/system/mutex.h"

#include <gtest/gtest.h>

#include <mutex>
#include <thread>

namespace transom {
namespace {

TEST(Mutex, TakenByAnOnlyThreadExcludesLaterOnes) {
    constexpr int rounds = 100'000;
    Mutex mutex;
    int count = 0;
    const auto add = [&] {
        for (int i = 0; i < rounds; ++i) {
            const std::lock_guard lock(mutex);
            ++count;
        }
    };
    known_to_be_only_thread = true;
    add();
    mutex.lock();
    known_to_be_only_thread = false;
    std::thread other(add);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    EXPECT_EQ(count, rounds);
    mutex.unlock();
    add();
    other.join();
    EXPECT_EQ(count, 3 * rounds);
}

}  // namespace
}  // namespace transom
