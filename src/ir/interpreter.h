// Runs IR as it stands. It is the reference for every back end, and the engine on a host that has none.
#pragma once

#include "ir/function.h"
#include "ir/wide.h"

namespace transom::ir {

class Interpreter {
public:
    // Runs from the first block until control leaves the function, and puts the next PC in the state. Merely leaving
    // gives StopReason::Redispatch.
    Stop run(const Function& function, void* state, FloatEnvironment& environment);

private:
    std::vector<Wide> values_;
};

}  // namespace transom::ir
