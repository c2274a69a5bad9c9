// Names for guest code addresses, from the symbol tables of the files mapped there. All of them are escaped.
#pragma once

#include <elf.h>

#include <string>
#include <vector>

#include "linux/files/mapped_place.h"

namespace transom::os {

class ElfFile;
class PeFile;

// Empty if the file has none, or is cut short.
std::vector<Elf64_Shdr> read_sections(const ElfFile& file);

bool uses_thread_sanitizer(const ElfFile& program);

// The symbols of one ELF or PE file, read once. Those of a PE file are given in ELF's terms, as of a file that is
// linked for address 0 and mapped in one piece.
class FileSymbols {
public:
    explicit FileSymbols(const std::string& path);

    // Such as "main+0x1c", or "true+0x2f1c" without a symbol.
    std::string name_at(u64 offset) const;
    // Such as "main+0x1c in /usr/bin/true", or "/usr/bin/true+0x2f1c".
    std::string describe(u64 offset) const;

    const std::vector<Elf64_Sym>& all() const { return symbols_; }
    // The symbol that covers a linked address. Failing that, a label without a size, if nothing lies between.
    const Elf64_Sym* find(u64 address) const;
    // Not escaped, not demangled, and without a version.
    std::string_view name_of(const Elf64_Sym& symbol) const;
    const std::vector<Elf64_Phdr>& segments() const { return segments_; }
    u64 linked_address(u64 offset) const;

private:
    bool read_table(const ElfFile& file, u32 type);
    void read_functions(const PeFile& file);
    void sort();
    // Empty without one.
    std::string symbol_at(u64 address) const;

    std::string path_;
    std::vector<Elf64_Phdr> segments_;
    std::vector<Elf64_Sym> symbols_;  // By address.
    std::vector<char> names_;
};

// Like mapped_place, but also for the sections of a PE image, which Wine may have copied to their places. The offset is
// then from the image's base.
FilePlace place_of_code(u64 address);

// Both read the file each time. The first is empty if no file is mapped there.
std::string describe_address(u64 address);
std::string describe_file_offset(const std::string& path, u64 offset);

}  // namespace transom::os
