// Each writes a call tree whose costs have been added up.
#pragma once

#include "tools/call_tree.h"

namespace transom::tools {

void write_callgrind(const Node& root);
// To the files with the suffixes .folded and .svg.
void write_folded_stacks(const Node& root);
void write_flame_graph(const Node& root);

}  // namespace transom::tools
