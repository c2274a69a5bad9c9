// What the user asked for: by options, by their environment variables, through binfmt_misc, or in a guest's exec.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "debug/gdb_server.h"
#include "debug/perf_output.h"
#include "linux/task/process.h"

namespace transom::cli {

// A file or folder of the host's that a root shows. Both paths are absolute.
struct Binding {
    std::string source;
    std::string place;
    bool is_read_only;
};

struct Root {
    std::string path;  // Empty for none.
    std::vector<Binding> bindings;
    std::optional<std::string> working_folder;
    bool keeps_user = false;
};

// Those of -d that are no setting of the engine's or of Linux's.
struct LogItems {
    bool blocks = false;
    bool registers = false;
    bool single_instructions = false;
    bool layout = false;
};

struct ToolChoice {
    std::optional<std::string> text;  // Missing while only --tool-output has been given.
    std::string output;
};

struct CommandLine {
    bool was_started_by_user() const { return !is_resumed && !settings.started_by_binfmt && !is_buildkits; }
    // To the translator of each program that the guest executes.
    void pass_on(std::string_view option, std::string_view value) {
        settings.inherited_options.insert(settings.inherited_options.end(), {std::string(option), std::string(value)});
    }

    os::Settings settings;
    Root root;
    std::string cpu;
    bool newlib = false;
    std::optional<unsigned> host_level;
    debug::PerfOutput::Formats perf;
    debug::GdbPlace debugger;
    LogItems log_items;
    std::vector<ToolChoice> tools;
    std::optional<u64> stack_size;
    std::optional<std::string> cache;  // As given: a folder or "off".
    std::string cache_folder;          // Absolute, or empty.
    std::string common_cache_folder;   // For the users of a root that cannot use that.

    std::string_view program;
    std::vector<std::string_view> arguments;  // From the guest's argv[0] on.
    std::vector<std::string_view> environment;
    std::optional<std::string_view> first_argument;

    // From the kernel, from BuildKit or from the translator that executed this one.
    bool is_buildkits = false;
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

// Ends the process unless the file that the option names can be opened.
void require_file(std::string_view option, const std::string& path, int flags);

// In the guest's environment; empty if it is not set.
std::string_view variable_of(const CommandLine& line, std::string_view name);
// The last part of the first word.
std::string_view name_of_command(std::span<char*> words);
std::string absolute_path(std::string_view path);

}  // namespace transom::cli
