// Translates a guest's file into the disk cache without running it.
#pragma once

#include <functional>

#include "cli/command_line.h"

namespace transom::cli {

struct FillResult {
    u64 regions = 0;
    bool is_whole = true;
    bool is_saved = true;
};

// Empty if it is one.
std::string why_not_guest_file(const std::string& path);

FillResult fill_cache_with(const CommandLine& line, const std::string& path,
                           const std::function<void(unsigned percent)>& report_progress);

}  // namespace transom::cli
