// getopt_long_only does the parsing, because it takes QEMU's single-dash long options and costs nothing at start-up.
#include "cli/command_line.h"

#include <fmt/core.h>
#include <getopt.h>
#include <linux/binfmts.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "cli/cache_choice.h"
#include "cli/failure.h"
#include "cli/log_option.h"
#include "cli/options.h"
#include "host/native.h"
#include "linux/loader/executable.h"
#include "support/output.h"
#include "support/report.h"
#include "support/system/system_call.h"

namespace transom::cli {
namespace {

void apply(CommandLine& line, const Option& option, const Value& value) {
    option.apply(line, value);
    if (option.scope != Option::Inherited) return;
    line.settings.inherited_options.emplace_back(option.name);
    if (!option.value_name.empty()) line.settings.inherited_options.emplace_back(value.text);
}

void apply_variables(CommandLine& line) {
    for (const Option& option : all_options()) {
        const char* text = option.variable ? secure_getenv(option.variable) : nullptr;
        if (text && (*text || option.value_name.empty())) apply(line, option, {option.variable, text});
    }
}

struct Given {
    const Option& option;
    std::string_view value;
};

// Leaves the operands in `words`. Single letters are long options too, or else -seed could be -s with a value.
std::vector<Given> read_options(std::span<char*>& words) {
    std::vector<option> names;
    for (const Option& entry : all_options()) {
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the word is the end of a string literal.
        names.push_back({entry.word().data(), !entry.value_name.empty(), nullptr, 0});
    }
    names.emplace_back();

    std::vector<Given> given;
    for (;;) {
        const size_t position = optind;
        int index = 0;
        const int code = getopt_long_only(int(words.size()), words.data(), "+:", names.data(), &index);
        if (code == -1) break;
        if (code == ':') fail(ExitCode::BadUsage, "option " + quoted(words[position]) + " needs a value");
        const bool is_abbreviated = code == 0 && !strstr(words[position], names[index].name);
        if (code != 0 || is_abbreviated) {
            fail(ExitCode::BadUsage, "unknown option " + quoted(words[position]) + "; see transom --help");
        }
        given.push_back({all_options()[index], optarg ? optarg : ""});
    }
    words = words.subspan(std::min<size_t>(optind, words.size()));
    return given;
}

bool has(const std::vector<Given>& given, std::string_view name) {
    return std::ranges::any_of(given, [&](const Given& entry) { return entry.option.name == name; });
}

void apply_options(CommandLine& line, const std::vector<Given>& given) {
    for (const Given& entry : given) apply(line, entry.option, {entry.option.name, entry.value});
}

void apply_all_settings(CommandLine& line, const std::vector<Given>& given) {
    for (const std::string_view name : {"--bind", "--workdir", "--as-self"}) {
        if (has(given, name) && !has(given, "--root")) fail(ExitCode::BadUsage, std::string(name) + " needs --root");
    }
    if (has(given, "--root") && !has(given, "--as-self")) {
        set_variable(line, "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");
        set_variable(line, "HOME=/root");
    }
    // After a guest's exec the environment is the guest's own business.
    if (!has(given, "--resume")) apply_variables(line);
    apply_options(line, given);
}

// BuildKit finds its emulator under the first name, and runs it under the second.
bool is_started_by_buildkit(std::span<char*> words) {
    const std::string_view name = name_of_command(words);
    return name.starts_with("buildkit-qemu-") || name == ".buildkit_qemu_emulator";
}

// binfmt_misc puts the translator in argv[0] and the executed file in argv[1], which is no option whatever it says.
bool is_started_by_binfmt(std::span<char*> words) {
    if ((getauxval(AT_FLAGS) & AT_FLAGS_PRESERVE_ARGV0) || getauxval(AT_EXECFD)) return true;
    const std::string_view executed = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
    if (words.size() < 2 || executed == words[0]) return false;
    if (executed == words[1]) return true;
    // A script comes after its interpreter, which may also be the translator itself.
    if (std::find(words.begin() + 2, words.end(), executed) == words.end()) return false;
    const std::vector<std::string> script = os::read_script_line(File::open(std::string(executed)));
    return !script.empty() && script[0] != words[0];
}

void read_binfmt_operands(CommandLine& line, std::span<char*> words) {
    line.settings.started_by_binfmt = true;
    errno = 0;
    const u64 descriptor = getauxval(AT_EXECFD);
    if (errno == 0) line.program_descriptor = static_cast<int>(descriptor);
    line.program = words[1];
    line.executed_name = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
    line.arguments.assign(words.begin() + (getauxval(AT_FLAGS) & AT_FLAGS_PRESERVE_ARGV0 ? 2 : 1), words.end());
}

void read_operands(CommandLine& line, std::span<char*> operands) {
    if (operands.empty() && !line.root.path.empty()) {
        line.program = "/bin/sh";
        line.arguments = {line.program, "-i"};
        return;
    }
    if (operands.size() < (line.is_resumed ? 2 : 1)) fail(ExitCode::BadUsage, "no program given; see transom --help");
    line.program_path = line.is_resumed ? operands[0] : "";
    line.program = operands[line.is_resumed];
    line.arguments.assign(operands.begin() + (line.is_resumed ? 2 : 0), operands.end());
}

// A privileged program may drop the mark of AT_SECURE, and its child would then obey these.
bool is_own_variable(std::string_view entry) { return entry.starts_with("QEMU_") || entry.starts_with("TRANSOM_"); }

}  // namespace

void require_file(std::string_view option, const std::string& path, int flags) {
    const File file(system_call(SYS_openat, AT_FDCWD, path.c_str(), flags, 0666));
    if (!file) fail(ExitCode::BadUsage, fmt::format("{}: {}: {}", option, quoted(path), error_text(file.error())));
}

std::string_view variable_of(const CommandLine& line, std::string_view name) {
    for (const std::string_view entry : line.environment) {
        if (entry.starts_with(name) && entry.substr(name.size()).starts_with('=')) return entry.substr(name.size() + 1);
    }
    return {};
}

std::string_view name_of_command(std::span<char*> words) {
    const std::string_view path = words.empty() ? "" : words[0];
    return path.substr(path.rfind('/') + 1);
}

std::string absolute_path(std::string_view path) {
    std::array<char, PATH_MAX> folder;
    if (path.empty() || path.starts_with('/') || !getcwd(folder.data(), folder.size())) return std::string(path);
    return fmt::format("{}/{}", folder.data(), path);
}

CommandLine parse_command_line(std::span<char*> words, char** environment) {
    CommandLine line;
    for (char** entry = environment; *entry; ++entry) line.environment.emplace_back(*entry);
    if (is_started_by_binfmt(words)) {
        apply_variables(line);
        read_binfmt_operands(line, words);
    } else {
        line.is_buildkits = is_started_by_buildkit(words);
        apply_all_settings(line, read_options(words));
        read_operands(line, words);
    }
    if (!line.is_resumed) start_reports();
    if (getauxval(AT_SECURE)) std::erase_if(line.environment, is_own_variable);
    if (line.arguments.empty()) line.arguments.emplace_back("");
    if (line.first_argument) line.arguments[0] = *line.first_argument;
    choose_cache_folder(line);
    return line;
}

std::unique_ptr<codegen::Backend> choose_backend(const CommandLine& line) {
    if (line.settings.engine.interpret) return nullptr;
    return host::make_native_backend(line.host_level ? host::Level(*line.host_level) : host::Level::All);
}

ToolCommandLine parse_tool_command_line(std::span<char*> words) {
    ToolCommandLine parsed;
    apply_variables(parsed.line);
    apply_options(parsed.line, read_options(words));
    if (!words.empty()) {
        parsed.command = words[0];
        optind = 1;
        apply_options(parsed.line, read_options(words));
    }
    parsed.operands = words;
    choose_cache_folder(parsed.line);
    return parsed;
}

void settle_paths(CommandLine& line) {
    os::Settings& settings = line.settings;
    if (!settings.range_trace.empty() && !line.is_resumed) {
        require_file("--trace-ranges", settings.range_trace, O_WRONLY | O_CREAT | O_TRUNC);
    }
    settle_log(line);
    if (settings.engine.statistics) keep_spare_descriptor();
    settings.library_root = absolute_path(settings.library_root);
    settings.range_trace = absolute_path(settings.range_trace);
    line.perf.dump_folder = absolute_path(line.perf.dump_folder);
    if (!line.perf.dump_folder.empty()) line.pass_on("--resume-jitdump", line.perf.dump_folder);
    if (!settings.library_root.empty()) line.pass_on("-L", settings.library_root);
    if (!settings.range_trace.empty()) line.pass_on("--trace-ranges", settings.range_trace);
}

}  // namespace transom::cli
