// Runs functions as they were described. Only the steps into it from C, and out of it to C, are compiled.
#pragma once

#include <atomic>

#include "jit/machine_code.h"

namespace transom::jit {

class Interpreter {
public:
    // The bodies have been verified.
    Interpreter(std::vector<Body> bodies, std::span<u8* const> data);

    void* entry(size_t function) const { return entries_[function]; }
    u32 last_mark() const { return last_mark_.load(std::memory_order_relaxed); }

private:
    // Calls a C function of one signature. Every argument and the result are 64 bits here.
    using Gate = u64(u64 address, const u64* arguments);
    struct Outcome {
        u64 value;  // The result, or the address that the tail call has.
        const Step* tail_call = nullptr;
    };

    static u64 run(Interpreter* self, u64 function, const u64* arguments);
    // Gives the result, or else the tail call that is to give it, whose arguments are then in `onward`.
    Outcome run_body(const Body& body, const u64* arguments, u64* onward);
    std::optional<u64> function_at(u64 address) const;
    u64 perform(const Step& step, const u64* locals, const u64* passed);

    std::vector<Body> bodies_;  // The immediate of a call of C numbers its gate.
    std::optional<Code> glue_;
    std::vector<void*> entries_;  // In ascending order.
    std::vector<Gate*> gates_;
    size_t most_tail_arguments_ = 0;
    std::atomic<u32> last_mark_ = 0;
};

}  // namespace transom::jit
