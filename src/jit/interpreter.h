// Runs functions as they were described. Only the steps into it from C, and out of it to C, are compiled.
#pragma once

#include <atomic>

#include "jit/machine_code.h"

namespace transom::jit {

class Interpreter {
public:
    // The bodies have been verified.
    explicit Interpreter(std::vector<Body> bodies);

    void* entry(size_t function) const { return entries_[function]; }
    u32 last_mark() const { return last_mark_.load(std::memory_order_relaxed); }

private:
    // Calls a C function of one signature. Every argument and the result are 64 bits here.
    using Gate = u64(u64 address, const u64* arguments);

    static u64 run(Interpreter* self, u64 function, const u64* arguments);
    u64 perform(const Step& step, const u64* locals, const u64* passed);

    std::vector<Body> bodies_;  // The immediate of a call of C numbers its gate.
    std::optional<Code> glue_;
    std::vector<void*> entries_;
    std::vector<Gate*> gates_;
    std::atomic<u32> last_mark_ = 0;
};

}  // namespace transom::jit
