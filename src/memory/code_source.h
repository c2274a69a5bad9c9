// What the engine needs to know about guest memory: where code is, and when it changes.
#pragma once

#include "support/types.h"

namespace transom::memory {

constexpr u64 guest_page_size = 4096;
// The unit in which a source remembers what has been read as code.
constexpr u64 code_line_size = 64;

// When the guest's architecture makes a store visible to instruction fetch.
enum class CodeModel : u8 { Fenced, Coherent };

struct CodePage {
    enum class Kind : u8 {
        NotExecutable,
        Watched,   // The observer hears of every change to its code that the guest's architecture makes visible.
        Volatile,  // May change unnoticed, so its translations must check their own bytes.
    };
    Kind kind = Kind::NotExecutable;
    // For a private mapping of a named file that was never writable: a hash of the file's device and inode, else 0.
    u64 file = 0;
    u64 file_base = 0;     // The page's address minus its offset in that file.
    u64 file_version = 0;  // As of when it was mapped; see version_of_code.
    // The pages around it that are mapped alike.
    u64 mapping_start = 0;
    u64 mapping_end = 0;
    u64 mapping_bytes = 0;  // Where the host maps their part of the file, which is `mapping_start` unless it is copied.
};

class CodeObserver {
public:
    // Called with the source's lock held. On return no task runs a translation of the range any more.
    virtual void code_changed(u64 start, u64 end) = 0;
    // Likewise for all code, after a task was killed with the lock held. It may have left anything half changed.
    virtual void repair() = 0;
    // Likewise, when the guest insists on addresses that are not free. False if the observer has nothing to move away.
    virtual bool vacate(u64 /*start*/, u64 /*end*/) { return false; }

protected:
    ~CodeObserver() = default;
};

class CodeSource {
public:
    // One lock covers mapping changes and the reading of code, which so cannot vanish while it is being lifted.
    virtual void lock() = 0;
    virtual void unlock() = 0;

    // Describes the page at `address` and starts watching it. The caller holds the lock.
    virtual CodePage watch_code(u64 address) = 0;
    // Says which bytes of that page are code, before the lock is released. Needless for a page with a `file`.
    virtual void note_code(u64 /*address*/, u64 /*size*/) {}
    virtual void set_observer(CodeObserver* observer) = 0;

    // Whether a read there is harmless: it is allowed, reaches no device, and waits for no userfaultfd. Needs the lock.
    virtual bool is_ready_to_read(u64 /*address*/) { return false; }
    // Whether a task in guest code may be waiting for such a handler.
    virtual bool has_fault_handlers() const { return false; }

    // The guest executed an instruction fence: reports all watched code that may have been written. Takes the lock.
    virtual void synchronize_code() = 0;

protected:
    ~CodeSource() = default;
};

}  // namespace transom::memory
