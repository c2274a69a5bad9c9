#include "guest/x86_64/lifter.h"

namespace transom::guest::x86_64 {

bool lift_x87(Lifter&) { return false; }

}  // namespace transom::guest::x86_64
