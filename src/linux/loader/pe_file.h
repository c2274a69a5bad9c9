// A Windows program or library, as far as naming its code needs it. Addresses count from the image's base.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/system/file.h"

namespace transom::os {

class PeFile {
public:
    struct Function {
        std::string name;
        u32 address = 0;
        u32 size = 0;
    };

    static std::optional<PeFile> open(const std::string& path);

    u32 image_size() const { return image_size_; }
    // Those that it exports, and those in the symbol table that MinGW leaves.
    std::vector<Function> functions() const;

private:
    struct Section {
        char name[8];
        u32 size, address, size_in_file, offset, unused[3], flags;
    };
    struct Directory {
        u32 address = 0;
        u32 size = 0;
    };

    // Both are empty unless the file holds all of it.
    template <typename T>
    std::vector<T> read(u64 offset, u64 count) const;
    template <typename T>
    std::vector<T> read_mapped(u32 address, u64 count) const;
    const Section* section_at(u32 address) const;
    void add_exports(std::vector<Function>& functions) const;
    void add_symbols(std::vector<Function>& functions) const;
    std::vector<u32> boundaries(const std::vector<Function>& functions) const;

    File file_;
    u64 file_size_ = 0;
    u16 machine_ = 0;
    u32 image_size_ = 0;
    u32 symbols_offset_ = 0;
    u32 symbol_count_ = 0;
    Directory exports_;
    Directory unwind_entries_;
    std::vector<Section> sections_;
};

}  // namespace transom::os
