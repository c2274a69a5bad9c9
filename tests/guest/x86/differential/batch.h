// Cases that one run of the runner goes through. A recorded batch lets a machine of any kind repeat the comparison.
#pragma once

#include "generator.h"

namespace transom::differential {

struct Batch {
    // In the byte order that all of Transom's hosts share.
    void save(const std::string& path);
    void load(const std::string& path);

    size_t runs_per_case() const { return starts.size() / cases.size(); }
    const Case& case_of(size_t run) const { return cases[run / runs_per_case()]; }

    std::vector<Case> cases;
    std::vector<u8> code;
    std::vector<Snapshot> starts;
    std::vector<Snapshot> expected;  // From the real CPU.
};

}  // namespace transom::differential
