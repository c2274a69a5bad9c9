// The files whose code has been reached, with their symbols.
#pragma once

#include "linux/loader/symbols.h"
#include "memory/code_source.h"
#include "memory/range_map.h"
#include "transom/tool.h"

namespace transom::instrument {

struct LoadedModule : tool::Module {
    os::FileSymbols symbols;
    u64 file = 0;  // 0 for a PE image, whose pages come from many places.
    u64 first_reached = 0;
    bool is_loaded = true;
};

class Modules {
public:
    // Null if the page belongs to no file, or to one that is not known yet.
    const LoadedModule* find(u64 pc, const memory::CodePage& page) const;
    // Null if it belongs to no file.
    const LoadedModule* add(u64 pc, const memory::CodePage& page);
    // The latest to have been there.
    const LoadedModule* at(u64 address) const;

    // Wine copies most sections of a PE image to anonymous memory. Its headers are what tells that from generated code.
    void note_head_of_file(u64 address);
    // The range has been unmapped or replaced. Gives the modules whose code was there.
    std::vector<const LoadedModule*> unload(u64 start, u64 end);
    void repair();

private:
    unsigned count_ = 0;
    memory::RangeMap modules_;    // Pointers to modules, which tools may keep for ever.
    memory::RangeMap pe_images_;  // The start of each.
};

}  // namespace transom::instrument
