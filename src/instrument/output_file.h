// Where a tool's output goes. No descriptor may stay open while the guest runs, so each write opens its file anew.
#pragma once

#include <set>
#include <string>

#include "support/log.h"
#include "support/system/mutex.h"

namespace transom::instrument {

class OutputFile {
public:
    // The first program writes to `path`, which must be absolute, or empty for standard error. Each later process or
    // program gets PATH.PID, or if that exists PATH.PID.2 and so on.
    void start(std::string path, bool is_first);
    void start_next() { start(base_, false); }
    void write(std::string_view bytes, std::string_view suffix);

    Mutex lock;
    Log log;  // Takes the output while there is no path.

private:
    void choose_path();

    std::string base_;
    std::string path_;  // Empty until it has been chosen.
    std::set<std::string> started_files_;
    bool has_complained_ = false;
};

}  // namespace transom::instrument
