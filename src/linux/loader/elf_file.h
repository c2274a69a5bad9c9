// A little-endian ELF program whose headers have been checked against the file. It is 64-bit, or for 32-bit x86.
#pragma once

#include <elf.h>

#include <string>
#include <vector>

#include "linux/loader/elf_class.h"
#include "support/system/file.h"

namespace transom::os {

struct LoadError {
    int number = 0;       // What execve reports; 0 if all is well.
    std::string message;  // The cause, to follow the program's name. Paths in it are escaped.

    explicit operator bool() const { return number != 0; }
};

class ElfFile {
public:
    // Takes a file that failed to open too.
    explicit ElfFile(File file);
    static ElfFile open(const std::string& host_path);

    // If there is one, only machine() has a meaning.
    const LoadError& error() const { return error_; }
    // EM_NONE if this is no ELF file. Known for 32-bit and big-endian files too.
    u16 machine() const { return machine_; }
    // The dynamic loader's path; empty for a static program.
    const std::string& interpreter() const { return interpreter_; }

    bool is_narrow() const { return header_.e_ident[EI_CLASS] == ELFCLASS32; }
    // As a program that is older than the choice expects.
    bool reading_implies_executing() const;

    const File& file() const { return file_; }
    File take_file() { return std::move(file_); }
    u64 size() const { return size_; }
    const Elf64_Ehdr& header() const { return header_; }
    const std::vector<Elf64_Phdr>& segments() const { return segments_; }

    // Empty unless the file holds all of it.
    template <typename Wide, typename Narrow = Wide>
    std::vector<Wide> read_table(u64 offset, u64 size) const {
        if constexpr (!std::is_same_v<Wide, Narrow>) {
            if (is_narrow()) {
                std::vector<Wide> table;
                for (const Narrow& record : read_table<Narrow>(offset, size))
                    table.push_back(convert_record<Wide>(record));
                return table;
            }
        }
        std::vector<Wide> table(size <= size_ ? size / sizeof(Wide) : 0);
        if (!file_.read_at(offset, table.data(), table.size() * sizeof(Wide))) table.clear();
        return table;
    }

private:
    LoadError read_header();
    LoadError read_segments();
    LoadError read_interpreter(const Elf64_Phdr& segment);

    File file_;
    u64 size_ = 0;
    u16 machine_ = EM_NONE;
    Elf64_Ehdr header_{};
    std::vector<Elf64_Phdr> segments_;
    std::string interpreter_;
    LoadError error_;
};

// Such as "AArch64", for messages.
std::string machine_name(u16 machine);

}  // namespace transom::os
