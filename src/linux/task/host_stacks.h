// A task's two host stacks, in one mapping: a guard page, the stack that the translator runs on, the stack for the
// host's signal handler, and this object. The handler finds its task through the last, with no thread-local state.
#pragma once

#include <atomic>

#include "support/system/lifeline.h"
#include "support/system/pages.h"

namespace transom::os {

class Task;

class HostStacks {
public:
    static constexpr u64 stack_size = 512 << 10;
    static constexpr u64 signal_stack_size = 64 << 10;

    // Null if there is no memory.
    static HostStacks* create(Task& owner);
    void destroy();

    static Task& owner_of(const void* signal_context);

    u64 stack_top() const { return reinterpret_cast<u64>(this) - signal_stack_size; }
    void use_for_signals() const;
    AddressRange stack() const { return {stack_top() - stack_size, stack_top()}; }

    // A task cannot unmap the stack that it ends on, so it waits in a list for a later task to do that.
    HostStacks* next_retired = nullptr;
    Lifeline* lifeline = nullptr;
    std::atomic<bool> is_free = false;

private:
    HostStacks(Pages pages, Task& owner) : pages_(std::move(pages)), owner_(owner) {}

    Pages pages_;
    Task& owner_;
};

}  // namespace transom::os
