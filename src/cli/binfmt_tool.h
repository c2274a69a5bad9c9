// transom-binfmt, which is this executable under another name.
#pragma once

#include <span>

namespace transom::cli {

[[noreturn]] void run_binfmt_tool(std::span<char*> words);

}  // namespace transom::cli
