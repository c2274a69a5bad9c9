// QEMU's -d and -D.
#pragma once

#include "cli/command_line.h"
#include "cli/value.h"

namespace transom::cli {

void choose_log_items(CommandLine& line, const Value& value);
// Makes the log's file, and turns the items that need a tool into one.
void settle_log(CommandLine& line);
// For `-d page`.
void log_memory_layout(os::Process& process);

}  // namespace transom::cli
