// Finds code that is rewritten about as often as it runs, such as a trampoline on the stack. Compiling an instruction
// costs several times more than lifting and interpreting it, so such code is interpreted until it has settled.
#pragma once

#include <utility>

#include "support/flat_map.h"

namespace transom::engine {

class RestlessCode {
public:
    // Call when the code there would have to be compiled again. Tells whether to interpret it instead.
    bool note_miss(u64 pc) {
        History& history = histories_[pc];
        if (history.recompilations == patience) return true;
        ++history.recompilations;
        return false;
    }

    // Call with a hash of the bytes that are about to be interpreted.
    void note_run(u64 pc, u64 hash) {
        History* const history = histories_.find(pc);
        if (!history) return;
        if (std::exchange(history->hash, hash) != hash) history->same_runs = 0;
        if (++history->same_runs == patience) *history = {};
    }

    void clear() { histories_.clear(); }

private:
    // After this many wrong guesses either way, about as much is lost as the other way costs once.
    static constexpr u32 patience = 8;

    struct History {
        u64 hash = 0;
        u32 recompilations = 0;
        u32 same_runs = 0;
    };

    FlatMap<History> histories_;
};

}  // namespace transom::engine
