#include "guest/x86_64/lifter.h"

namespace transom::guest::x86_64 {

bool lift_processor_state(Lifter&) { return false; }

}  // namespace transom::guest::x86_64
