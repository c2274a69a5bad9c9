// A Windows program runs as an argument of Wine's x86-64 loader, which is then the guest.
#pragma once

#include "cli/command_line.h"

namespace transom::cli {

bool is_windows_program(const File& file);

// Makes the command line run Wine on the program that it names. Ends the process if that cannot work.
void hand_over_to_wine(CommandLine& line, const File& program, const std::string& host_path);

}  // namespace transom::cli
