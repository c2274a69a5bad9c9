// The files whose code has been reached, with their symbols.
#pragma once

#include <deque>
#include <map>

#include "linux/loader/symbols.h"
#include "memory/code_source.h"
#include "transom/tool.h"

namespace transom::instrument {

struct LoadedModule : tool::Module {
    os::FileSymbols symbols;
    u64 bias = 0;  // From the addresses that it was linked for.
    u64 file = 0;
};

class Modules {
public:
    // Null if the page belongs to no file, or to one that is not known yet.
    const LoadedModule* find(u64 pc, const memory::CodePage& page) const;
    const LoadedModule& add(u64 pc, const memory::CodePage& page);
    // The latest to have been there.
    const LoadedModule* at(u64 address) const;

private:
    std::deque<LoadedModule> modules_;
    std::map<u64, const LoadedModule*> by_end_;
};

}  // namespace transom::instrument
