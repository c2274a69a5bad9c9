// TRANSOM_SEEDS=FIRST,COUNT says which seeds the random tests use, and with that how long they run.
#pragma once

#include <cstdlib>
#include <sstream>

#include "support/check.h"

namespace transom::random_ir {

struct Seeds {
    static constexpr u64 usual_count = 2000;

    static Seeds chosen() {
        Seeds seeds;
        char comma = 0;
        if (const char* const text = getenv("TRANSOM_SEEDS"))
            check(!(std::istringstream(text) >> seeds.first >> comma >> seeds.count).fail(), "bad TRANSOM_SEEDS");
        return seeds;
    }

    // For a test that repeats itself `usual` times with the usual count.
    u64 rounds(u64 usual) const { return usual * count / usual_count + 1; }

    u64 first = 0;
    u64 count = usual_count;
};

}  // namespace transom::random_ir
