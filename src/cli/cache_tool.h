// The transom-cache command. It is the translator under another name, as only the same build can use what it saves.
#pragma once

#include <span>

namespace transom::cli {

bool is_cache_tool(const char* first_word);
[[noreturn]] void run_cache_tool(std::span<char*> words);

}  // namespace transom::cli
