// What the user asked for: by options, by their environment variables, through binfmt_misc, or in a guest's exec.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "debug/perf_output.h"
#include "linux/task/process.h"

namespace transom::cli {

struct CommandLine {
    os::Settings settings;
    bool library_root_must_exist = false;
    std::string root;
    std::string cpu;
    bool newlib = false;
    std::optional<unsigned> host_level;
    debug::PerfOutput::Formats perf;
    std::string debugger;  // A port or a socket's path.
    std::string tool;
    std::string tool_output;
    std::optional<u64> stack_size;
    std::optional<std::string> cache;  // As given: a folder or "off".

    std::string_view program;
    std::vector<std::string_view> arguments;  // From the guest's argv[0] on.
    std::vector<std::string_view> environment;
    std::optional<std::string_view> first_argument;

    // From the kernel or from the translator that executed this one.
    int program_descriptor = -1;
    std::string_view executed_name;  // If binfmt_misc gave one. For a script, `program` is the interpreter.
    bool is_resumed = false;
    std::string_view program_path;
    int translator_image = -1;
    std::optional<os::MemoryLimits> limits;
};

// Ends the process after --help, --version or a mistake. The result points into `words` and `environment`.
CommandLine parse_command_line(std::span<char*> words, char** environment);

// For a tool that takes the same options, before and after a command.
struct ToolCommandLine {
    CommandLine line;
    std::string_view command;
    std::span<char*> operands;  // A null pointer follows.
};
ToolCommandLine parse_tool_command_line(std::span<char*> words);

// Null if the guest is to be interpreted.
std::unique_ptr<codegen::Backend> choose_backend(const CommandLine& line);

// Makes the paths in `line` absolute, and lists the options that a guest's exec passes on.
void settle_paths(CommandLine& line);

std::string absolute_path(std::string_view path);

}  // namespace transom::cli
