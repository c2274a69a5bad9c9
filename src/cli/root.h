// --root: a root of the guest's own, in a private mount namespace.
#pragma once

#include "cli/command_line.h"
#include "cli/value.h"

namespace transom::cli {

// From the text of --bind.
Binding read_binding(const Value& value);

// Ends the process on failure. Changes the paths of the cache's folders to those that lead there from inside.
void enter_root(CommandLine& line);

}  // namespace transom::cli
