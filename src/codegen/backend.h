// All that the engine knows about a host architecture, as one interface for each job.
#pragma once

#include <set>
#include <string>

#include "codegen/code.h"
#include "codegen/control_block.h"
#include "codegen/emitter.h"
#include "codegen/frame.h"
#include "codegen/lowering/lower.h"
#include "ir/builder.h"
#include "ir/passes/liveness.h"
#include "support/system/pages.h"

namespace transom::codegen {

struct CompileOptions {
    bool guest_is_near = false;  // The code will land within Geometry::guest_reach of the function's address.
    bool counts_returns = false;
    Frame* frame = nullptr;           // Of a procedure.
    unsigned* evaluations = nullptr;  // Counts the operations that are wholly left to evaluate().
    // With Geometry::traps_misaligned: the guest instructions whose accesses are to work at any address.
    const std::set<u64>* misaligned = nullptr;
};

// A back end compiles either for one guest, after start(), or procedures.
enum class Purpose : u8 { Guest, Procedures };

// Ends the process, with a message, if there is no room for a guest's.
Pages make_code_buffer(Purpose purpose);

struct Geometry {
    u32 runtime_size;
    u32 exit_stub_size;
    u32 indirect_entry_size;
    u32 jump_size;
    u32 code_alignment;
    u64 guest_reach;
    u64 jump_reach = u64{1} << 31;  // All code that is linked together lies within this many bytes.
    bool has_store_order = false;   // Plain accesses keep total store order, so `ordered` ones need nothing more.
    ir::HostAbilities abilities;
    bool sign_extends_words = false;  // Its 32-bit operations need another to zero-extend their result.
    bool traps_misaligned = false;    // A plain access may fault for its alignment, unless it has longer code.
};

// Turns IR into code that has no address yet.
class CodeGenerator {
public:
    // Writes the routines that all code shares, of which a copy works anywhere, in any process. Comes before a guest's
    // code is compiled, patched or run.
    virtual void start(const ir::StateLayout& layout, u8* runtime) = 0;
    virtual const Assignment& convention() const = 0;
    virtual const Repertoire& repertoire() const = 0;

    // The result lasts until the next call.
    virtual const Code& compile(const ir::Function& function, const ir::Liveness& liveness, CompileOptions options) = 0;
    virtual std::string disassemble(const Code& code) const = 0;
    // Frees what make_code_buffer() gave it, in whatever state a killed task has left it. It can do nothing afterwards.
    virtual void drop_buffer() {}

protected:
    ~CodeGenerator() = default;
};

// Puts code in its place, and links it.
class Patcher {
public:
    virtual Geometry geometry() const = 0;
    // Fits a copy of compiled code to other addresses. Fails if something is out of reach.
    virtual bool relocate(u8* code, std::span<const Relocation> relocations, const Placement& from,
                          const Placement& to) const = 0;
    // The engine calls this after it, or any function here, has written code, and before any jump can lead there.
    virtual void publish_code(u8* start, u64 size) const {
        std::atomic_thread_fence(std::memory_order_release);
        __builtin___clear_cache(reinterpret_cast<char*>(start), reinterpret_cast<char*>(start + size));
    }

    // Safe while other threads run the jump, as is chain_indirect_entry. Changes at most jump_size bytes from `site`.
    virtual void patch_jump(u8* site, const u8* destination) const = 0;
    virtual void write_jump(u8* at, const u8* destination) const = 0;
    // Stops with UnlinkedExit and its own address as the detail.
    virtual void write_exit_stub(u8* at, const u8* runtime) const = 0;
    // Stops with LookupMiss and the guest address as the detail.
    virtual void write_lookup_miss(u8* at, const u8* runtime) const = 0;
    // Runs on past its end if an indirect jump was to `pc`. Its other way out is set by chain_indirect_entry.
    // A relative one keeps its distance from `pc` when it is moved.
    virtual void write_indirect_entry(u8* at, u64 pc, bool is_relative) const = 0;
    virtual void chain_indirect_entry(u8* entry, const u8* otherwise) const = 0;

protected:
    ~Patcher() = default;
};

// Enters code, and gets out of it at a fault.
class Runner {
public:
    // Runs `code`, or if that is null jumps to `pc` indirectly, until it stops. A stop with the reason MemoryFault
    // stands for any that a side table describes; after the others, the slots are in their homes. The caller must
    // have the default floating-point modes, and may lose its flags.
    virtual void run(ControlBlock& control, const u8* code, u64 pc) const = 0;
    // Gives ControlBlock::return_stack for an empty stack that grows down from `top`.
    virtual u64 empty_return_stack(u8* top) const = 0;
    virtual u64 return_stack_of(const HostRegisters& registers) const = 0;
    // Each edits the registers at a fault so that resuming with them, in the one case, stops, and in the other repeats
    // the instruction on another return stack.
    virtual void stop_at_fault(HostRegisters& registers, ControlBlock& control) const = 0;
    virtual void switch_return_stack(HostRegisters& registers, u64 return_stack) const = 0;

protected:
    ~Runner() = default;
};

// How the host calls C functions.
class CallingConvention {
public:
    virtual Abi abi() const = 0;
    // For Helper::leaf_registers: what a function changes, if it is simple enough to be called with no more saved.
    virtual std::optional<u64> registers_of_leaf(u64 /*function*/) const { return std::nullopt; }

protected:
    ~CallingConvention() = default;
};

class Backend : public CodeGenerator, public Patcher, public Runner, public CallingConvention {
public:
    virtual ~Backend() = default;

    // Names the architecture and the optional features in use; part of the disk cache's key.
    virtual std::string name() const = 0;
};

}  // namespace transom::codegen
