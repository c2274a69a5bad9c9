// The tools that come with Transom. Each gets the options after its name, and sees the program through tool.h alone.
// They keep their data in durable containers, because a process that shares it can be killed in the midst of a change.
#pragma once

#include <vector>

#include "transom/tool.h"

namespace transom::tools {

using Options = std::vector<std::string_view>;

std::unique_ptr<tool::Tool> make_inscount(const Options& options);
std::unique_ptr<tool::Tool> make_coverage(const Options& options);
std::unique_ptr<tool::Tool> make_profile(const Options& options);
std::unique_ptr<tool::Tool> make_memtrace(const Options& options);
std::unique_ptr<tool::Tool> make_trace(const Options& options);

}  // namespace transom::tools
