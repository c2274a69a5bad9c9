// Joins a guest, a host and the Linux layer, and starts the program.
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "cli/binfmt_tool.h"
#include "cli/cache_choice.h"
#include "cli/cache_tool.h"
#include "cli/command_line.h"
#include "cli/cpu_option.h"
#include "cli/failure.h"
#include "cli/log_option.h"
#include "cli/root.h"
#include "cli/tool_option.h"
#include "cli/windows_program.h"
#include "codegen/backend.h"
#include "debug/gdb_server.h"
#include "engine/disk/cache_folder.h"
#include "linux/calls/task_loop.h"
#include "linux/guest/riscv64/abi.h"
#include "linux/loader/executable.h"
#include "linux/loader/symbols.h"
#include "linux/task/process.h"
#include "support/heap.h"
#include "support/output.h"
#include "support/system/memory_cache.h"

namespace transom::cli {
namespace {

[[noreturn]] void cannot_run(const CommandLine& line, ExitCode code, std::string_view cause) {
    fail(code, escaped(line.program) + ": " + std::string(cause));
}

// As chroot does for a command without a slash, but with the guest's PATH.
std::string search_path(const CommandLine& line) {
    const std::string folders =
        std::string(variable_of(line, "PATH")) + ":/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin:";
    for (size_t start = 0, end = 0; (end = folders.find(':', start)) != std::string::npos; start = end + 1) {
        std::string path = folders.substr(start, end - start) + "/" + std::string(line.program);
        if (end > start && os::open_to_execute(AT_FDCWD, path)) return path;
    }
    cannot_run(line, ExitCode::NotFound,
               "command not found" + (line.is_buildkits ? "" : " in " + escaped(line.root.path)));
}

// QEMU's builds look in these folders when there is no -L.
void default_to_qemus_root(CommandLine& line, const os::ElfFile& program, const os::Abi& abi) {
    const std::string& loader = program.interpreter();
    if (!line.settings.library_root.empty() || loader.empty() || access(loader.c_str(), F_OK) == 0) return;
    for (const char* prefix : {"/usr/gnemul/qemu-", "/etc/qemu-binfmt/"}) {
        const std::string root = prefix + std::string(abi.traits.qemu_name);
        if (access(root.c_str(), F_OK) != 0) continue;
        line.settings.library_root = root;
        return line.pass_on("-L", root);
    }
}

// Changes the name if Wine is to run instead.
os::Executable open_program(CommandLine& line, std::string& name) {
    const os::Paths paths(line.settings.library_root);
    const bool is_open = line.program_descriptor >= 0;
    const std::string path = line.is_resumed ? std::string(line.program_path) : is_open ? name : paths.resolve(name);
    File file = is_open ? File(line.program_descriptor) : File::open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    if (!file) {
        const bool is_missing = file.error() == ENOENT || file.error() == ENOTDIR;
        cannot_run(line, is_missing ? ExitCode::NotFound : ExitCode::CannotRun, error_text(file.error()));
    }
    if (!is_open && is_windows_program(file)) {
        hand_over_to_wine(line, file, path);
        name = line.program;
        file = File();
        return open_program(line, name);
    }
    os::Executable executable(std::move(file), name, path, paths);
    const os::LoadError& error = executable.error ? executable.error : executable.elf.error();
    if (error) cannot_run(line, ExitCode::CannotRun, error.message);
    return executable;
}

const os::Abi& choose_abi(const CommandLine& line, u16 machine) {
    const os::Abi* abi = os::find_abi(machine);
    if (!abi) cannot_run(line, ExitCode::CannotRun, "unsupported architecture: " + os::machine_name(machine));
    if (line.newlib && machine != EM_RISCV)
        cannot_run(line, ExitCode::CannotRun, "--abi newlib is for RISC-V programs");
    if (line.newlib) abi = &os::riscv64::newlib_abi();
    const CpuChoice choice = choose_cpu(*abi, line.cpu);
    // A guest may execute a program of the other architecture, for which the model means nothing.
    if (!choice.problem.empty() && !line.is_resumed) fail(ExitCode::BadUsage, "-cpu: " + choice.problem);
    return *choice.abi;
}

void set_stack_limit(u64 size) {
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = size;
    if (setrlimit(RLIMIT_STACK, &limit) != 0) {
        fail(ExitCode::BadUsage, "-s: the hard stack limit is " + std::to_string(limit.rlim_max) + " bytes");
    }
}

// The host's hard limits count the translator's memory too, and most of what they allow is meant for the guest.
void fit_own_memory(engine::Options& options) {
    u64 reserve = 32 << 20;
    for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit limit{};
        getrlimit(resource, &limit);
        const u64 share = std::bit_floor(std::max<u64>(limit.rlim_max / 16, 1 << 20));
        options.code_cache_bytes = std::min<u64>(options.code_cache_bytes, share);
        reserve = std::min(reserve, share);
    }
    process_heap.set_aside(reserve);
}

os::TranslatorFile find_translator(const CommandLine& line, const char* first_word) {
    if (line.settings.started_by_binfmt) return {};
    // After a guest's exec, the first word is the path that the first translator had.
    const char* executed = line.is_resumed ? first_word : reinterpret_cast<const char*>(getauxval(AT_EXECFN));
    return {line.root.path.empty() ? absolute_path(executed) : "", File(line.translator_image)};
}

void attach_debugger(CommandLine& line, debug::Debugger& debugger) {
    if (line.settings.observer) fail(ExitCode::BadUsage, "-g cannot be used with a tool");
    line.settings.observer = &debugger;
    line.settings.engine.instrumenter = &debugger.traps;
}

void wait_for_gdb(const debug::GdbPlace& place, debug::Debugger& debugger, os::Process& process) {
    if (const int error = debug::start_gdb_server(place, debugger, process)) {
        fail(ExitCode::BadUsage, "-g: " + escaped(place.name) + ": " + std::string(error_text(error)));
    }
}

[[noreturn]] void run(std::span<char*> words, char** environment) {
    if (name_of_command(words) == "transom-cache") run_cache_tool(words);
    if (name_of_command(words) == "transom-binfmt") run_binfmt_tool(words);
    memory_cache::inherit();
    CommandLine line = parse_command_line(words, environment);
    const os::MemoryLimits limits = line.limits ? *line.limits : os::MemoryLimits::take_from_host();
    fit_own_memory(line.settings.engine);
    if (line.stack_size) set_stack_limit(*line.stack_size);
    if (line.was_started_by_user() && !line.cache_folder.empty()) engine::CacheFolder::create(line.cache_folder);
    if (!line.root.path.empty()) enter_root(line);
    settle_paths(line);

    const bool is_command =
        (!line.root.path.empty() || line.is_buildkits) && line.program.find('/') == std::string_view::npos;
    std::string name = is_command ? search_path(line) : std::string(line.program);
    os::Executable executable = open_program(line, name);
    if (!executable.script_words.empty()) {
        line.arguments.erase(line.arguments.begin());
        line.arguments.insert(line.arguments.begin(), executable.script_words.begin(), executable.script_words.end());
    }

    const os::Abi& abi = choose_abi(line, executable.elf.machine());
    default_to_qemus_root(line, executable.elf, abi);
    const bool minds_sanitizer = abi.traits.address_top_for_thread_sanitizer != abi.traits.usual_address_top;
    line.settings.has_thread_sanitizer = minds_sanitizer && os::uses_thread_sanitizer(executable.elf);
    const auto backend = choose_backend(line);
    line.settings.engine.make_spare_backend = [level = line.host_level] {
        return choose_backend({.host_level = level}).release();
    };
    os::TranslatorFile translator = find_translator(line, words[0]);
    debug::PerfOutput perf(line.perf, line.is_resumed);
    if (line.perf.map || !line.perf.dump_folder.empty()) line.settings.engine.listener = &perf;
    attach_tools(line, abi, backend.get());
    std::optional<debug::Debugger> debugger;
    if (!line.debugger.name.empty() || line.debugger.connection >= 0) attach_debugger(line, debugger.emplace(abi));
    settle_cache(line);
    os::Process process(abi, backend.get(), std::move(line.settings), std::move(translator));
    const os::LoadError error =
        process.load(std::move(executable.elf), {.name = line.executed_name.empty() ? name : line.executed_name,
                                                 .executable_path = absolute_path(executable.host_path),
                                                 .arguments = std::move(line.arguments),
                                                 .environment = std::move(line.environment),
                                                 .limits = limits.soft()});
    if (error) cannot_run(line, ExitCode::CannotRun, error.message);
    if (line.log_items.layout) log_memory_layout(process);
    if (debugger) wait_for_gdb(line.debugger, *debugger, process);
    os::run_first_task(process, limits);
}

}  // namespace
}  // namespace transom::cli

int main(int count, char** words, char** environment) {
    transom::cli::run({words, static_cast<size_t>(count)}, environment);
}
