// One table gives each option's name, variable, help and meaning. getopt_long_only does the parsing, because it takes
// QEMU's single-dash long options and costs nothing at start-up.
#include "cli/command_line.h"

#include <fmt/format.h>
#include <getopt.h>
#include <linux/binfmts.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstring>

#include "cli/cpu_option.h"
#include "cli/failure.h"
#include "cli/tool_option.h"
#include "host/native.h"
#include "linux/loader/executable.h"
#include "support/output.h"
#include "support/report.h"
#include "support/system/system_call.h"

namespace transom::cli {
namespace {

// An option's value, which knows where it came from for the sake of error messages.
struct Value {
    std::string_view source;
    std::string_view text;

    [[noreturn]] void reject(std::string_view expected) const {
        fail(ExitCode::BadUsage, fmt::format("{}: expected {}, not {}", source, expected, quoted(text)));
    }

    std::vector<Value> list() const {
        std::vector<Value> items;
        for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
            end = text.find(',', start);
            items.push_back({source, text.substr(start, end - start)});
        }
        return items;
    }

    size_t choice(std::initializer_list<std::string_view> names) const {
        const auto* found = std::find(names.begin(), names.end(), text);
        if (found == names.end()) reject(fmt::format("one of {}", fmt::join(names, ", ")));
        return found - names.begin();
    }

    // Takes the prefix 0x, and a suffix K, M, G or T.
    u64 number() const {
        const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
        const std::string_view digits = text.substr(is_hexadecimal ? 2 : 0);
        u64 value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, is_hexadecimal ? 16 : 10);
        const size_t unit = text.end() - end == 1 ? std::string_view("kKmMgGtT").find(*end) : std::string_view::npos;
        const unsigned shift = unit == std::string_view::npos ? 0 : 10 + unit / 2 * 10;
        if (error != std::errc{} || (end != text.end() && shift == 0) || value > ~u64{0} >> shift) {
            reject("a size such as 4096, 512K, 8M or 1G");
        }
        return value << shift;
    }

    u64 size_between(u64 least, u64 most, std::string_view expected) const {
        const u64 value = number();
        if (value < least || value > most) reject(expected);
        return value;
    }

    std::string path() const {
        if (text.empty()) reject("a path");
        return std::string(text);
    }
};

void unset_variable(CommandLine& line, std::string_view name) {
    std::erase_if(line.environment, [&](std::string_view entry) { return entry.substr(0, entry.find('=')) == name; });
}

void set_variables(CommandLine& line, const Value& value) {
    for (const Value& item : value.list()) {
        const size_t equals = item.text.find('=');
        if (equals == 0 || equals == std::string_view::npos) item.reject("NAME=VALUE");
        unset_variable(line, item.text.substr(0, equals));
        line.environment.push_back(item.text);
    }
}

void unset_variables(CommandLine& line, const Value& value) {
    for (const Value& item : value.list()) {
        if (item.text.empty() || item.text.find('=') != std::string_view::npos) item.reject("a variable's name");
        unset_variable(line, item.text);
    }
}

void choose_dumps(CommandLine& line, const Value& value) {
    engine::Options& options = line.settings.engine;
    const std::array flags{&options.dump_guest, &options.dump_ir, &options.dump_host};
    for (const Value& item : value.list()) *flags[item.choice({"guest", "ir", "host"})] = true;
}

void resume_limits(CommandLine& line, const Value& value) {
    const std::vector<Value> items = value.list();
    if (items.size() != 4) value.reject("four limits");
    line.limits = {{items[0].number(), items[1].number()}, {items[2].number(), items[3].number()}};
}

[[noreturn]] void print_and_exit(std::string_view text) {
    if (!write_all(standard_output, text)) fail(ExitCode::BadUsage, "cannot write to standard output");
    _exit(0);
}

std::string help_text();

enum class Scope : u8 { FirstProgram, Inherited };
using enum Scope;

struct Option {
    std::string_view name;
    std::string_view value_name;  // Empty for a flag.
    const char* variable;
    Scope scope;            // settle_paths() passes on the options that name paths.
    std::string_view help;  // Empty for what only a translator passes to the next.
    void (*apply)(CommandLine& line, const Value& value);

    std::string_view word() const { return name.substr(name.find_first_not_of('-')); }
    bool is_letter() const { return word().size() == 1; }
};

#define APPLY(...) []([[maybe_unused]] CommandLine& line, [[maybe_unused]] const Value& value) { __VA_ARGS__; }

constexpr Option options[] = {
    {"-L", "DIR", "QEMU_LD_PREFIX", FirstProgram, "look for absolute paths inside DIR first",
     APPLY(line.settings.library_root = value.text;
           line.library_root_must_exist = value.source == "-L" && !value.text.empty())},
    {"--root", "DIR", nullptr, FirstProgram, "enter DIR as chroot would, with /proc and /dev",
     APPLY(line.root = value.path())},
    {"-E", "NAME=VALUE,...", "QEMU_SET_ENV", FirstProgram, "set variables for the guest", set_variables},
    {"-U", "NAME,...", "QEMU_UNSET_ENV", FirstProgram, "remove variables for the guest", unset_variables},
    {"-0", "NAME", "QEMU_ARGV0", FirstProgram, "set the guest's argv[0]", APPLY(line.first_argument = value.text)},
    {"-s", "SIZE", "QEMU_STACK_SIZE", FirstProgram, "set the stack limit",
     APPLY(line.stack_size = value.size_between(1, ~u64{0}, "a size above 0"))},
    {"-R", "SIZE", "QEMU_RESERVED_VA", Inherited, "keep all of the guest's memory below this address",
     APPLY(line.settings.address_ceiling = value.number())},
    {"-r", "RELEASE", "QEMU_UNAME", Inherited, "report this kernel release",
     APPLY(line.settings.kernel_release = value.text)},
    {"-cpu", "MODEL", "QEMU_CPU", Inherited, "choose the guest's processor; help lists them",
     APPLY(if (value.text == "help") print_and_exit(list_cpu_models()); line.cpu = value.text)},
    {"--abi", "linux|newlib", nullptr, FirstProgram, "choose the system call interface",
     APPLY(line.newlib = value.choice({"linux", "newlib"}) == 1)},
    {"--cache", "DIR|off", "TRANSOM_CACHE", FirstProgram, "keep translations in DIR",
     APPLY(if (!value.text.empty()) line.cache = value.text)},
    {"--cache-size", "SIZE", "TRANSOM_CACHE_SIZE", FirstProgram, "bound the size of that folder",
     APPLY(line.settings.engine.cache_size_limit = value.number())},
    {"--code-cache", "SIZE", nullptr, Inherited, "bound the memory for translated code",
     APPLY(line.settings.engine.code_cache_bytes = value.size_between(1 << 20, 1 << 30, "a size from 1M to 1G"))},
    {"--tier", "adaptive|cold|hot", nullptr, Inherited, "translate with both tiers, or with one",
     APPLY(line.settings.engine.tiering = engine::Tiering(value.choice({"adaptive", "cold", "hot"})))},
    {"--hot-threshold", "COUNT", nullptr, Inherited, "optimise code once it has run this often",
     APPLY(line.settings.engine.hot_threshold =
               static_cast<i32>(value.size_between(1, 1 << 30, "a count from 1 to 1G")))},
    {"--host-level", "v2|v3", nullptr, Inherited, "use no host features beyond this level",
     APPLY(line.host_level = 2 + value.choice({"v2", "v3"}))},
    {"--memory-order", "strict|relaxed", nullptr, Inherited, "keep x86's memory order on other hosts, or drop it",
     APPLY(line.settings.relaxes_memory_order = value.choice({"strict", "relaxed"}) == 1)},
    {"--host-page-size", "16K|64K", nullptr, Inherited, "act as on a host with such pages",
     APPLY(line.settings.page_size = u64{16384} << 2 * value.choice({"16K", "64K"}))},
    {"--interpret", "", nullptr, Inherited, "interpret instead of generating code",
     APPLY(line.settings.engine.interpret = true)},
    {"--no-return-stack", "", nullptr, Inherited, "look up every return address",
     APPLY(line.settings.engine.return_stack = false)},
    {"-strace", "", "QEMU_STRACE", Inherited, "print system calls and signals",
     APPLY(line.settings.trace_calls = true)},
    {"-D", "FILE", "QEMU_LOG_FILENAME", FirstProgram, "append the lines of -strace to FILE",
     APPLY(line.settings.call_trace = value.path())},
    {"--stats", "", nullptr, Inherited, "print translation statistics at the end",
     APPLY(line.settings.engine.statistics = true)},
    {"--dump", "guest,ir,host", nullptr, Inherited, "print each region in these forms", choose_dumps},
    {"-perfmap", "", "QEMU_PERFMAP", Inherited, "name translated code for perf", APPLY(line.perf.map = true)},
    {"-jitdump", "", "QEMU_JITDUMP", FirstProgram, "dump translated code for perf inject",
     APPLY(line.perf.dump_folder = ".")},
    {"--trace-ranges", "FILE", nullptr, FirstProgram, "record the range map's operations",
     APPLY(line.settings.range_trace = value.path())},
    {"-g", "PORT|SOCKET", "QEMU_GDB", FirstProgram, "wait for gdb on a loopback port or a Unix socket",
     APPLY(line.debugger = value.path())},
    {"--tool", "NAME[,OPTION...]", nullptr, Inherited, "run inscount, coverage, profile or memtrace",
     APPLY(line.tool = value.text)},
    {"--tool-output", "FILE", nullptr, FirstProgram, "write the tool's results to FILE",
     APPLY(line.tool_output = value.path())},
    {"--print-memtrace", "FILE", nullptr, FirstProgram, "print a memory trace as text",
     APPLY(print_memtrace_and_exit(value.path()))},
    {"--version", "", "QEMU_VERSION", FirstProgram, "print the version",
     APPLY(print_and_exit("transom version " TRANSOM_VERSION "\n"))},
    {"--help", "", nullptr, FirstProgram, "print this text", APPLY(print_and_exit(help_text()))},
    {"-h", "", nullptr, FirstProgram, "", APPLY(print_and_exit(help_text()))},

    // The operands after --resume are the program's path on the host, its name, and all its arguments.
    {"--resume", "FD|by-name", nullptr, FirstProgram, "",
     APPLY(if (value.text != "by-name") line.program_descriptor = static_cast<int>(value.number());
           line.is_resumed = true)},
    {"--resume-image", "FD", nullptr, FirstProgram, "",
     APPLY(line.translator_image = static_cast<int>(value.number()))},
    {"--resume-limits", "LIMITS", nullptr, FirstProgram, "", resume_limits},
    {"--resume-reports", "FILE", nullptr, FirstProgram, "",
     APPLY(if (!resume_reports(value.text)) value.reject("the description of a file"))},
    {"--resume-jitdump", "DIR", nullptr, FirstProgram, "", APPLY(line.perf.dump_folder = value.text)},
    {"--resume-binfmt", "", nullptr, FirstProgram, "", APPLY(line.settings.started_by_binfmt = true)},
};

#undef APPLY

std::string help_text() {
    std::string text =
        "Usage: transom [OPTION...] PROGRAM [ARGUMENT...]\n"
        "Runs an AArch64, RISC-V or x86-64 Linux program by translating it for this machine.\n\n";
    for (const Option& option : options) {
        if (option.help.empty()) continue;
        const std::string variable = option.variable ? fmt::format(" [{}]", option.variable) : "";
        text +=
            fmt::format("  {:26}{}{}\n", fmt::format("{} {}", option.name, option.value_name), option.help, variable);
    }
    return text +
           "\nAn option overrides the variable in brackets. Sizes take K, M, G or T.\n"
           "The exit status is the program's, or 125 for a wrong option, 126 if the program\n"
           "cannot run, 127 if it is missing.\n";
}

void pass_on(CommandLine& line, std::string_view name, std::string_view value) {
    line.settings.inherited_options.emplace_back(name);
    line.settings.inherited_options.emplace_back(value);
}

void apply(CommandLine& line, const Option& option, const Value& value) {
    option.apply(line, value);
    if (option.scope != Inherited) return;
    line.settings.inherited_options.emplace_back(option.name);
    if (!option.value_name.empty()) line.settings.inherited_options.emplace_back(value.text);
}

void apply_variables(CommandLine& line) {
    for (const Option& option : options) {
        const char* text = option.variable ? secure_getenv(option.variable) : nullptr;
        if (text && (*text || option.value_name.empty())) apply(line, option, {option.variable, text});
    }
}

struct Given {
    const Option& option;
    std::string_view value;
};

// Leaves the operands in `words`.
std::vector<Given> read_options(std::span<char*>& words) {
    constexpr int first_long = 256;
    std::string letters = "+:";
    std::vector<option> long_options;
    for (const Option& entry : options) {
        const bool has_value = !entry.value_name.empty();
        if (entry.is_letter()) {
            letters.append(entry.word()).append(has_value ? ":" : "");
        } else {
            // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the word is the end of a string literal.
            long_options.push_back({entry.word().data(), has_value, nullptr, first_long + int(&entry - options)});
        }
    }
    long_options.emplace_back();

    std::vector<Given> given;
    for (;;) {
        const size_t position = optind;
        int index = 0;
        const int code =
            getopt_long_only(int(words.size()), words.data(), letters.c_str(), long_options.data(), &index);
        if (code == -1) break;
        if (code == ':') fail(ExitCode::BadUsage, "option " + quoted(words[position]) + " needs a value");
        // An abbreviation is more likely one of QEMU's other options, such as -d.
        const bool is_abbreviated = code >= first_long && !strstr(words[position], long_options[index].name);
        if (code == '?' || is_abbreviated) {
            fail(ExitCode::BadUsage, "unknown option " + quoted(words[position]) + "; see transom --help");
        }
        const auto has_letter = [&](const Option& entry) { return entry.is_letter() && entry.word()[0] == code; };
        const Option* found = code >= first_long ? &options[code - first_long]
                                                 : std::find_if(std::begin(options), std::end(options), has_letter);
        given.push_back({*found, optarg ? optarg : ""});
    }
    words = words.subspan(std::min<size_t>(optind, words.size()));
    return given;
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
    if (operands.empty() && !line.root.empty()) {
        line.program = "/bin/sh";
        line.arguments = {line.program, "-i"};
        return;
    }
    if (operands.size() < (line.is_resumed ? 2 : 1)) fail(ExitCode::BadUsage, "no program given; see transom --help");
    line.program_path = line.is_resumed ? operands[0] : "";
    line.program = operands[line.is_resumed];
    line.arguments.assign(operands.begin() + (line.is_resumed ? 2 : 0), operands.end());
}

std::string default_cache_folder() {
    const char* folder = secure_getenv("XDG_CACHE_HOME");
    if (folder && folder[0] == '/') return std::string(folder) + "/transom";
    const char* home = secure_getenv("HOME");
    return home && home[0] == '/' ? std::string(home) + "/.cache/transom" : "";
}

std::string choose_cache_folder(const CommandLine& line) {
    if (getauxval(AT_SECURE) || line.cache == "off") return "";
    if (line.cache) return absolute_path(*line.cache);
    return line.settings.started_by_binfmt || line.is_resumed ? "" : default_cache_folder();
}

// A privileged program may drop the mark of AT_SECURE, and its child would then obey these.
bool is_own_variable(std::string_view entry) { return entry.starts_with("QEMU_") || entry.starts_with("TRANSOM_"); }

bool asks_for_reports(const os::Settings& settings) {
    const engine::Options& engine = settings.engine;
    const bool dumps = engine.dump_guest || engine.dump_ir || engine.dump_host;
    return dumps || engine.statistics || (settings.trace_calls && settings.call_trace.empty());
}

void require_file(std::string_view option, const std::string& path, int flags) {
    const File file(system_call(SYS_openat, AT_FDCWD, path.c_str(), flags, 0666));
    if (!file) fail(ExitCode::BadUsage, fmt::format("{}: {}: {}", option, quoted(path), error_text(file.error())));
}

}  // namespace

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
        const std::vector<Given> given = read_options(words);
        // After a guest's exec the environment is the guest's own business.
        const auto resumes = [](const Given& entry) { return entry.option.name == "--resume"; };
        if (std::none_of(given.begin(), given.end(), resumes)) apply_variables(line);
        for (const Given& entry : given) apply(line, entry.option, {entry.option.name, entry.value});
        read_operands(line, words);
    }
    if (!line.is_resumed) start_reports();
    if (getauxval(AT_SECURE)) std::erase_if(line.environment, is_own_variable);
    if (line.arguments.empty()) line.arguments.emplace_back("");
    if (line.first_argument) line.arguments[0] = *line.first_argument;
    line.settings.engine.cache_folder = choose_cache_folder(line);
    return line;
}

std::unique_ptr<codegen::Backend> choose_backend(const CommandLine& line) {
    if (line.settings.engine.interpret) return nullptr;
    return host::make_native_backend(line.host_level ? host::Level(*line.host_level) : host::Level::All);
}

ToolCommandLine parse_tool_command_line(std::span<char*> words) {
    ToolCommandLine parsed;
    apply_variables(parsed.line);
    const auto apply_options = [&] {
        optind = 1;
        for (const Given& entry : read_options(words))
            apply(parsed.line, entry.option, {entry.option.name, entry.value});
    };
    apply_options();
    if (!words.empty()) {
        parsed.command = words[0];
        apply_options();
    }
    parsed.operands = words;
    parsed.line.settings.engine.cache_folder = choose_cache_folder(parsed.line);
    return parsed;
}

void settle_paths(CommandLine& line) {
    os::Settings& settings = line.settings;
    // An inherited -L, or one from the environment, may well name a folder of another root.
    if (line.library_root_must_exist && !line.is_resumed)
        require_file("-L", settings.library_root, O_PATH | O_DIRECTORY);
    if (!settings.range_trace.empty() && !line.is_resumed) {
        require_file("--trace-ranges", settings.range_trace, O_WRONLY | O_CREAT | O_TRUNC);
    }
    if (!settings.trace_calls) settings.call_trace.clear();
    if (!settings.call_trace.empty() && !line.is_resumed) require_file("-D", settings.call_trace, O_WRONLY | O_CREAT);
    if (asks_for_reports(settings)) keep_spare_descriptor();
    settings.call_trace = absolute_path(settings.call_trace);
    settings.library_root = absolute_path(settings.library_root);
    settings.range_trace = absolute_path(settings.range_trace);
    line.perf.dump_folder = absolute_path(line.perf.dump_folder);
    if (!line.perf.dump_folder.empty()) pass_on(line, "--resume-jitdump", line.perf.dump_folder);
    if (!settings.library_root.empty()) pass_on(line, "-L", settings.library_root);
    if (!settings.call_trace.empty()) pass_on(line, "-D", settings.call_trace);
    if (!settings.range_trace.empty()) pass_on(line, "--trace-ranges", settings.range_trace);
    if (settings.engine.cache_folder.empty()) return;
    pass_on(line, "--cache", settings.engine.cache_folder);
    pass_on(line, "--cache-size", std::to_string(settings.engine.cache_size_limit));
}

}  // namespace transom::cli
