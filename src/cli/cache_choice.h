// Decides where a run keeps its translations. docs/cache.md has the rules.
#pragma once

#include "cli/command_line.h"

namespace transom::cli {

// Sets CommandLine::cache_folder, from the options, the variables and the way that Transom was started.
void choose_cache_folder(CommandLine& line);
// Call in the root that the guest will see. Passes the choice on to the programs that it executes.
void settle_cache(CommandLine& line);

// Why a folder cannot hold the cache, given CacheFolder's error.
std::string describe_folder_error(int error);

}  // namespace transom::cli
