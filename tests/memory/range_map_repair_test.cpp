// A task can be killed after any instruction. The processor's trap flag lets this test stop after each in turn.
#include <gtest/gtest.h>
#include <ucontext.h>

#include <csignal>
#include <random>

#include "memory/range_map.h"

namespace transom::memory {
namespace {

constexpr u64 span = 48;
using Values = std::array<RangeMap::Value, span>;

struct Stopper {
    static constexpr greg_t trap_flag = 0x100;
    static inline ucontext_t resumption;
    static inline volatile int steps_left = 0;

    static void on_step(int /*signal*/, siginfo_t* /*info*/, void* context) {
        if (steps_left < 0) static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL] &= ~trap_flag;
        steps_left = steps_left - 1;
        if (steps_left == 0) setcontext(&resumption);
    }

    // Whether the call was cut short.
    static bool set(RangeMap& map, const RangeMap::Range& range, int steps) {
        steps_left = steps;
        getcontext(&resumption);
        if (steps_left == 0) return true;
        __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | trap_flag);
        map.set(range.start, range.end, range.value);
        steps_left = -1;
        return false;
    }
};

Values values_of(const RangeMap& map) {
    Values values;
    for (u64 address = 0; address < span; ++address) values[address] = map.get(address);
    return values;
}

// Setting and unsetting many ranges leaves spare nodes, so that no call is stopped inside the allocator.
void fill(RangeMap& map, const Values& values) {
    for (u64 address = 0; address < span + 2; ++address) map.set(address, address + 1, address + 1);
    for (u64 address = 0; address < span + 2; ++address)
        map.set(address, address + 1, address < span ? values[address] : RangeMap::absent);
}

TEST(RangeMap, IsRepairedAfterAnyInstruction) {
#ifdef __SANITIZE_ADDRESS__
    constexpr int calls = 2, stride = 61;
#else
    constexpr int calls = 12, stride = 7;
#endif
    struct sigaction action{}, previous{};
    action.sa_sigaction = Stopper::on_step;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGTRAP, &action, &previous);
    std::mt19937_64 random(1);
    for (int call = 0; call < calls; ++call) {
        Values before;
        for (u64 address = 0; address < span; ++address)
            before[address] = address > 0 && random() % 3 != 0 ? before[address - 1] : random() % 4;
        const u64 start = random() % (span - 12);
        const RangeMap::Range range{start, start + 1 + random() % (call % 2 ? 12 : 2), random() % 4};
        Values after = before;
        std::fill(&after[range.start], &after[range.end], range.value);

        for (int steps = 1 + call % stride;; steps += stride) {
            RangeMap map;
            fill(map, before);
            if (!Stopper::set(map, range, steps)) break;
            map.repair();
            ASSERT_TRUE(map.is_balanced()) << "call " << call << ", step " << steps;
            ASSERT_TRUE(values_of(map) == before || values_of(map) == after) << "call " << call << ", step " << steps;
        }
    }
    sigaction(SIGTRAP, &previous, nullptr);
}

}  // namespace
}  // namespace transom::memory
