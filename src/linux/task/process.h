// Everything that CLONE_VM shares: one guest program, its memory and its translations.
#pragma once

#include <string>
#include <vector>

#include "engine/engine.h"
#include "linux/abi/guest_abi.h"
#include "linux/files/paths.h"
#include "linux/files/translator_file.h"
#include "linux/loader/loader.h"
#include "linux/loader/vdso.h"
#include "linux/task/immutable_ranges.h"
#include "linux/task/memory_limits.h"
#include "linux/task/observer.h"
#include "linux/task/rings.h"
#include "linux/task/task_list.h"
#include "memory/address_space.h"
#include "support/system/mutex.h"

namespace transom::os {

class HostStacks;

struct Settings {
    engine::Options engine;
    std::string library_root;    // Absolute, or empty.
    std::string kernel_release;  // For uname; empty for the host's.
    std::string range_trace;     // Absolute, or empty.
    Log log;
    bool relaxes_memory_order = false;
    u64 page_size = 0;        // What to pretend that the host has, if it is more than it has.
    u64 address_ceiling = 0;  // What all of the guest's memory must lie below; 0 for the guest's own limit.
    bool has_thread_sanitizer = false;
    bool trace_calls = false;
    bool logs_refusals = false;  // Of the calls that are not implemented.
    bool started_by_binfmt = false;
    Observer* observer = nullptr;
    // The options that make a new translator behave like this one.
    std::vector<std::string> inherited_options;
    std::vector<std::string> inheritance;  // From before an exec; see linux/calls/inheritance.h.
};

class Process {
public:
    Process(const Abi& guest_abi, codegen::Backend* backend, Settings chosen, TranslatorFile own_file);

    // Closes the file, so that the guest does not inherit it.
    LoadError load(ElfFile file, Invocation invocation);

    // Call before another task or process can see any of the memory.
    void share_memory();
    // Call before the memory goes away, by exit or exec.
    void wind_up(Task& caller, Ending ending);
    // These bracket a fork. The child gets a copy of the translator, so no other task may be in the middle of changing
    // it. If the first gives false there is no memory for a child. The second leaves the memory's lock held.
    [[nodiscard]] bool lock_for_fork();
    void unlock_after_fork(bool is_child, Task* survivor = nullptr);
    // Call in the child, with the memory's lock still held.
    void after_fork(Task& survivor);

    void retire(HostStacks& stacks);
    void free_retired_stacks();
    // Deletes the tasks of other processes that have left this memory without saying so.
    void free_ended_tasks(const Task& caller);
    // Takes over any lock that a killed task still holds, which must happen before its lifeline is released.
    void recover_locks();

    const Abi& abi;
    const Settings settings;
    const Paths paths;
    const TranslatorFile translator;
    memory::AddressSpace memory;
    engine::Engine engine;
    LoadedProgram program;
    Vdso vdso;

    ImmutableRanges immutable;
    // Guards what tasks share. A fork takes the memory's lock, then this one, that of large pages, and the heap's.
    Mutex task_lock{&immutable};
    TaskList tasks{task_lock};
    Rings rings;
    // Whether any task's personality may have READ_IMPLIES_EXEC, which is too rare to ask about at every call.
    std::atomic<bool> has_changed_personality = false;
    std::atomic<u8> write_execute_denial = 0;  // The flags of PR_SET_MDWE.

private:
    HostStacks* retired_stacks_ = nullptr;
};

}  // namespace transom::os
