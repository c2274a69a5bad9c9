// The transom-cache command. It is the translator under another name, as only the same build can use what it saves.
#pragma once

#include <span>

namespace transom::cli {

[[noreturn]] void run_cache_tool(std::span<char*> words);

}  // namespace transom::cli
