// PROVISIONAL: the public members are final, the private ones are on their way.
#pragma once

#include <string>

#include "codegen/host_registers.h"
#include "engine/options.h"
#include "ir/stop.h"
#include "memory/code_source.h"

namespace transom::guest {
class Guest;
}
namespace transom::codegen {
class Backend;
}

namespace transom::engine {

class Cpu;

// All translated code of one address space.
class Engine {
public:
    // Without a back end, everything is interpreted.
    Engine(const guest::Guest& guest, codegen::Backend* backend, memory::CodeSource& memory, const Options& options);

    // Call in the child of a fork, which was made with the memory's lock held: forgets every other Cpu.
    void after_fork(Cpu& survivor);
    // Call before exit or exec: publishes new translations to the disk cache.
    void save_translations();
    // The text of --stats.
    std::string statistics() const;
};

// One guest task's processor. Constructing and destroying it take the memory's lock.
class Cpu {
public:
    explicit Cpu(Engine& engine);
    ~Cpu();

    // The guest's State structure, zeroed at first. It is exact whenever run() is not running.
    void* state();

    // Runs guest code on a stack of its own until something needs the operating system.
    ir::Stop run();
    // Runs one instruction without keeping its translation; gives Interrupt if that went well.
    ir::Stop step();

    // Makes the current or next run() return Interrupt soon. Safe in a signal handler and from other threads.
    void interrupt();

    // For the SIGSEGV and SIGBUS handler. If translated code faulted, edits the PC and general registers, which the
    // handler must resume with; run() then carries on or returns MemoryFault.
    bool recover_from_fault(codegen::HostRegisters& registers, u64 address);
};

}  // namespace transom::engine
