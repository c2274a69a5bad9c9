#include "support/access/guarded_access.h"

#include <gtest/gtest.h>

#include <csignal>
#include <cstring>

#include "linux/host/host.h"
#include "support/check.h"
#include "support/system/pages.h"

namespace transom {
namespace {

constexpr size_t longest = 300;  // Past the size at which a host changes its method.

class GuardedAccess : public testing::Test {
protected:
    void SetUp() override {
        struct sigaction action{};
        action.sa_flags = SA_SIGINFO;
        action.sa_sigaction = [](int, siginfo_t*, void* context) {
            const u64 recovery = guarded_access_recovery(os::host::context_pc(context));
            check(recovery != 0, "a fault outside any guarded access");
            os::host::set_context_pc(context, recovery);
        };
        sigaction(SIGSEGV, &action, &previous_);
        ASSERT_TRUE(pages_.protect(host_page_size(), host_page_size(), PROT_NONE));
    }
    void TearDown() override { sigaction(SIGSEGV, &previous_, nullptr); }

    u8* edge() const { return pages_.data() + host_page_size(); }

private:
    Pages pages_{2 * host_page_size()};
    struct sigaction previous_{};
};

TEST_F(GuardedAccess, CopiesExactlyUpToAnInaccessiblePage) {
    std::string text;
    for (int number = 0; text.size() < longest; number++) text += std::to_string(number);
    for (size_t size = 1; size <= text.size(); size++) {
        std::string copy(text.size(), '.');
        ASSERT_TRUE(try_copy(edge() - size, text.data(), size));
        ASSERT_TRUE(try_copy(copy.data(), edge() - size, size));
        EXPECT_EQ(copy, text.substr(0, size) + std::string(text.size() - size, '.'));
        EXPECT_FALSE(try_copy(edge() - size + 1, text.data(), size));
        EXPECT_FALSE(try_copy(copy.data(), edge() - size + 1, size));
    }
}

TEST_F(GuardedAccess, FillsExactlyUpToAnInaccessiblePage) {
    std::string expected;
    for (size_t size = 0; size <= longest; expected += static_cast<char>('0' + size++ % 8)) {
        char* const start = reinterpret_cast<char*>(edge()) - size;
        start[-1] = '.';
        ASSERT_TRUE(try_fill(start, 0x3736'3534'3332'3130, size));
        EXPECT_EQ(std::string(start - 1, size + 1), "." + expected);
        EXPECT_FALSE(try_fill(start, 0, size + 1));
    }
}

TEST_F(GuardedAccess, ComparesAndExchangesEverySize) {
    for (const size_t size : {1, 2, 4, 8, 16}) {
        u8* word = edge() - size;
        std::memset(word, 0xff, size);
        const u128 ones = ~u128{0} >> (128 - 8 * size);
        u128 found = 1;
        ASSERT_TRUE(try_compare_exchange(word, size, found, 2));
        EXPECT_TRUE(found == ones);
        ASSERT_TRUE(try_compare_exchange(word, size, found, ones / 3));
        EXPECT_TRUE(found == ones);
        EXPECT_EQ(std::string(word, edge()), std::string(size, '\x55'));
        EXPECT_FALSE(try_compare_exchange(edge(), size, found, 0));
    }
}

}  // namespace
}  // namespace transom
