// Where a tool's output goes. No descriptor may stay open while the guest runs, so each write opens its file anew.
#pragma once

#include <memory>
#include <string>

#include "support/durable_map.h"
#include "support/log.h"
#include "support/system/mutex.h"

namespace transom::instrument {

class OutputFile final : Repairable {
public:
    // The first program writes to `path`, which must be absolute, or empty for standard error. Each later process or
    // program gets PATH.PID, or if that exists PATH.PID.2 and so on.
    void start(std::string path, bool is_first);
    void start_next() { start(base_, false); }
    void write(std::string_view bytes, std::string_view suffix);

    Mutex lock{this};
    Log log;  // Takes the output while there is no path.

private:
    struct Sizes {
        u64 written = 0;
        u64 expected = 0;  // Larger during a write.
    };

    // Takes back the part of a write that a killed task got through, which would garble all that follows.
    void repair() override;
    std::string free_path() const;

    std::string base_;
    std::unique_ptr<const std::string> path_;  // Null until it has been chosen.
    DurableMap<std::string, Sizes> files_;
    bool has_complained_ = false;
};

}  // namespace transom::instrument
