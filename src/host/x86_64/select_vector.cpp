#include "host/x86_64/selector.h"

namespace transom::host::x86_64 {

bool Selector::select_vector(const ir::Inst&) { return false; }

}  // namespace transom::host::x86_64
