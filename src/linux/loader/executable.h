// From a file that is to be executed to the ELF file that runs, through any `#!` lines.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linux/files/paths.h"
#include "linux/loader/elf_file.h"

namespace transom::os {

// The flag AT_EXECVE_CHECK, which asks whether a file may be executed, whatever it holds.
constexpr int only_check_exec = 0x10000;

// The interpreter that a script's first bytes name, and its argument if it has one. Empty if they name none.
std::vector<std::string> parse_script_line(std::string_view start);
std::vector<std::string> read_script_line(const File& file);

// Opens a file for reading if execve would accept it.
File open_to_execute(int folder, const std::string& path, int at_flags = 0);

// The ELF file counts as running, for ETXTBSY, while it is open or mapped.
struct Executable {
    // `file` is `name` opened, and `path` is what the host calls it.
    Executable(File file, const std::string& name, std::string path, const Paths& paths);

    LoadError error;  // About the scripts; `elf` has its own.
    ElfFile elf{File()};
    std::string host_path;
    // What replaces the first argument, if the file was a script.
    std::vector<std::string> script_words;
};

}  // namespace transom::os
