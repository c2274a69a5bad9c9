// Wrapped functions. The entry is a clean call. The guest's stack is left alone, so returns are found by watching the
// stack pointer at every return instruction.
#pragma once

#include <map>

#include "instrument/modules.h"
#include "instrument/threads.h"

namespace transom::instrument {

struct Wrapper {
    std::string name;  // Empty if it is for an address.
    std::function<void(tool::Context&)> before;
    std::function<void(tool::Context&)> after;
    u8 tool = 0;
};

class Wrappers {
public:
    void add(Wrapper wrapper);
    void add_at(u64 address, Wrapper wrapper);
    bool watches_returns() const { return watches_returns_; }
    void find_in(const LoadedModule& module);
    void instrument(tool::Block& block) const;
    // The thread has stopped at a return instruction. Needs the lock.
    static void finish_calls(ThreadState& thread);
    void repair();

private:
    struct Function {
        u64 address;
        const Wrapper* wrapper;
        const tool::Module* module;  // Null for any.
        u64 size;
    };

    void place(u64 address, const Wrapper& wrapper);
    void follow_resolver(u64 address, const Wrapper& wrapper);

    DurableArray<const Wrapper*> wrappers_;
    DurableArray<Function> placed_;
    std::multimap<u64, Function> functions_;  // The same, by address.
    bool watches_returns_ = false;
};

}  // namespace transom::instrument
