// Each writes a call tree whose costs have been added up.
#pragma once

#include "tools/call_tree.h"

namespace transom::tools {

void write_callgrind(CallTree& tree);
// To the files with the suffixes .folded and .svg.
void write_folded_stacks(CallTree& tree);
void write_flame_graph(CallTree& tree);

}  // namespace transom::tools
