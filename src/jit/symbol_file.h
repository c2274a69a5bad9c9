// An ELF file, made in memory, from which a debugger learns the names and frames of code that is already in place.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "support/types.h"

namespace transom::jit {

struct Symbol {
    std::string_view name;
    u64 start;  // An offset in the code.
    u64 size;
};

struct SymbolFile {
    SymbolFile(std::span<const u8> code, std::span<const Symbol> symbols, std::span<const u8> unwind_table);

    std::vector<u8> bytes;
    size_t unwind_table_offset;
};

}  // namespace transom::jit
