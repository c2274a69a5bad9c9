// --tool and the options that go with it.
#pragma once

#include "cli/command_line.h"

namespace transom::cli {

// Makes the tools that this executable has for the command line, if any, and puts them into the settings.
void attach_tools(CommandLine& line, const os::Abi& abi, const codegen::Backend* backend);

[[noreturn]] void print_memtrace_and_exit(const std::string& path);

}  // namespace transom::cli
