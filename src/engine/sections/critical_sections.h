// The critical sections of restartable sequences (rseq).
//
// The host's kernel has the guest's own area, so it keeps the processor's number there, and clears the pointer to the
// section's descriptor whenever it preempts or signals the task. It cannot restart a section, as it never sees a guest
// address in the program counter. So sections are never compiled: they are interpreted, and aborted between two
// instructions once the pointer is gone. Other code pays nothing.
//
// A section must be known before it runs. Where the lifted code does not show which descriptor a store names, but the
// store looks as if it may set the pointer, it is a *suspect*: compiled code stops before it, and the exact state then
// tells. One that does set the pointer is never compiled, as it may name another descriptor each time.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "ir/function.h"
#include "memory/code_source.h"
#include "support/system/mutex.h"

namespace transom::engine {

struct CriticalSection {
    // Nothing unless a well-formed descriptor is at that address.
    static std::optional<CriticalSection> described_at(u64 descriptor);

    bool covers(u64 pc) const { return pc >= start && pc < end; }
    bool operator==(const CriticalSection& other) const {
        return descriptor == other.descriptor && start == other.start && end == other.end && abort == other.abort;
    }

    u64 descriptor = 0;
    u64 start = 0;
    u64 end = 0;
    u64 abort = 0;
    u64 store = 0;  // The instruction that stores the descriptor's address, if that is known.
};

// What one task has registered.
struct RseqArea {
    explicit operator bool() const { return address != 0; }
    u64 address_of_pointer() const;
    // The address of the descriptor that the guest has stored, or 0.
    u64 pointer() const;
    void set_pointer(u64 descriptor) const;
    bool has_signed(const CriticalSection& section) const;

    u64 address = 0;
    u32 signature = 0;
};

// The sections that have been found, and the stores that have been suspected. Needs the memory's lock.
class KnownSections {
public:
    const CriticalSection* at(u64 pc) const;
    bool is_empty() const { return by_end_.empty() && suspects_.empty(); }
    // How many of the bytes from `pc` on come before any section or suspect.
    u64 room_before(u64 pc, u64 size) const { return is_empty() ? size : std::min(size, distance_from(pc)); }
    bool any_between(u64 start, u64 end) const { return room_before(start, end - start) != end - start; }
    // False if it is no news. Descriptors may share code, so the first that claims an instruction keeps it.
    bool add(const CriticalSection& section);
    void remove(const CriticalSection& section) { by_end_.erase(section.end); }

    bool is_suspect(u64 pc) const { return suspects_.contains(pc); }
    // False if it is no news.
    bool suspect(u64 pc) { return !harmless_.contains(pc) && suspects_.try_emplace(pc, false).second; }
    // Call when the store is about to run. One that has ever set the pointer stays a suspect.
    void judge(u64 pc, bool sets_pointer);
    void forget_stores(u64 start, u64 end);

private:
    u64 distance_from(u64 pc) const;

    std::map<u64, CriticalSection> by_end_;
    std::map<u64, bool> suspects_;  // Whether it has set the pointer.
    std::set<u64> harmless_;
};

struct Findings {
    std::vector<CriticalSection> sections;
    std::vector<u64> suspects;
};

// Looks at the stores of a freshly lifted function. `state` is what it will start with, if that is known. Needs the
// memory's lock, as do the next two.
Findings find_sections(const ir::Function& function, memory::CodeSource& memory, const void* state, RseqArea area);

// Takes an instruction, lifted alone, and the state just before it. Gives what it stores to the pointer, if anything.
std::optional<u64> pointer_set_by(const ir::Function& store, memory::CodeSource& memory, const void* state,
                                  RseqArea area);

// Takes a section's store, lifted alone, and the state just after it. True only if it has surely not set the pointer.
bool has_left_pointer_unset(const ir::Function& store, memory::CodeSource& memory, const void* state, RseqArea area);

// A task may be preempted between looking at its pointer and running one instruction. It holds a turn over both, so
// that no other runs a section for the same processor, or the same concurrency id, before that instruction is done.
//
// The kernel leaves the pointer alone if it switches tasks inside a system call, such as the wait for a turn. So a
// section must also abort if another task has had a turn since its last.
class Turns {
    struct Place {
        Mutex mutex{nullptr};
        u64 turns_taken = 0;
    };

public:
    // Tells one turn from all others.
    struct Ticket {
        std::array<Place*, 2> places{};
        std::array<u64, 2> numbers{};
    };

    class Turn {
    public:
        Turn(Turns& turns, RseqArea area);
        Turn(const Turn&) = delete;
        ~Turn();

        const Ticket& ticket() const { return ticket_; }
        bool follows(const Ticket& last) const;

    private:
        Ticket ticket_;
    };

    // Takes a turn everywhere, which aborts every section that has begun.
    void interrupt_all();
    // Waits for every turn that has begun, or takes it over if its task was killed. This aborts nothing.
    void recover_locks();

private:
    // Processors that shared a place would keep aborting each other.
    using Places = std::array<Place, 1024>;

    Places processors_;
    Places concurrency_ids_;
};

}  // namespace transom::engine
