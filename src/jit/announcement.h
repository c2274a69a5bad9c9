// Makes compiled code known to the C++ unwinder, to gdb and to perf.
#pragma once

#include "jit/symbol_file.h"

namespace transom::jit {

// To the first two, for as long as it lasts.
class Announcement {
public:
    explicit Announcement(SymbolFile file);
    Announcement(const Announcement&) = delete;
    Announcement& operator=(const Announcement&) = delete;
    ~Announcement();

    // As gdb's JIT interface lays it out.
    struct Entry {
        Entry* next;
        Entry* previous;
        const u8* file;
        u64 file_size;
    };

private:
    u8* unwind_table() { return &file_.bytes[file_.unwind_table_offset]; }

    SymbolFile file_;
    Entry entry_;
};

void add_to_perf_map(u64 code, std::span<const Symbol> symbols);

}  // namespace transom::jit
