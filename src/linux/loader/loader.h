// The kernel's part of exec: maps a program and its dynamic loader, and builds the initial stack.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linux/files/paths.h"
#include "linux/files/program.h"
#include "linux/loader/elf_file.h"
#include "memory/address_space.h"

namespace transom::os {

struct Invocation {
    std::string_view name;        // As given to execve: AT_EXECFN, whose last component names the task.
    std::string executable_path;  // The host's path of the ELF file, for when /proc cannot tell.
    std::vector<std::string_view> arguments;
    std::vector<std::string_view> environment;
    std::string_view platform;  // AT_PLATFORM, if the guest has one.
    // What only the guest's ABI knows: AT_HWCAP, AT_SYSINFO_EHDR and the like. These override the loader's own.
    std::vector<AuxiliaryEntry> auxiliary;
    memory::Limits limits;
};

struct LoadedProgram : Program {
    LoadError error;
    u64 entry = 0;  // The dynamic loader's, if there is one.
};

// What load_program() would say about the dynamic loader: execve must know before its point of no return.
LoadError check_interpreter(const ElfFile& program, const Paths& paths);

LoadedProgram load_program(memory::AddressSpace& memory, const ElfFile& program, const Paths& paths,
                           const Invocation& invocation);

// Names the task after the program, and lets other processes see the guest's command line and environment in /proc.
void announce_program(Program& program, u64 code_in_file_mapping, std::string_view name);
// The part of that which PR_SET_MM can change later. Gives the kernel's answer.
i64 announce_extents(const Program& program, int program_file = -1);

}  // namespace transom::os
