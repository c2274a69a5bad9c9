#include "cli/options.h"

#include <fmt/core.h>

#include "cli/cpu_option.h"
#include "cli/log_option.h"
#include "cli/root.h"
#include "cli/tool_option.h"
#include "support/guest_random.h"
#include "support/report.h"

namespace transom::cli {
namespace {

void unset_variable(CommandLine& line, std::string_view name) {
    std::erase_if(line.environment, [&](std::string_view entry) { return entry.substr(0, entry.find('=')) == name; });
}

void set_variables(CommandLine& line, const Value& value) {
    for (const Value& item : value.list()) {
        const size_t equals = item.text.find('=');
        if (equals == 0 || equals == std::string_view::npos) item.reject("NAME=VALUE");
        set_variable(line, item.text);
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

void choose_tool(CommandLine& line, const Value& value) {
    if (line.tools.empty() || line.tools.back().text) line.tools.emplace_back();
    line.tools.back().text = value.text;
}

void choose_tool_output(CommandLine& line, const Value& value) {
    if (line.tools.empty()) line.tools.emplace_back();
    line.tools.back().output = value.path();
}

void resume_limits(CommandLine& line, const Value& value) {
    const std::vector<Value> items = value.list();
    if (items.size() != 4) value.reject("four limits");
    line.limits = {{items[0].number(), items[1].number()}, {items[2].number(), items[3].number()}};
}

void choose_debugger(CommandLine& line, const Value& value) {
    const std::vector<Value> items = value.list();
    line.debugger.name = items[0].path();
    for (const Value& item : std::span(items).subspan(1)) {
        line.debugger.suspends = item.choice({"suspend=y", "suspend=n", "suspend=on", "suspend=off"}) % 2 == 0;
    }
}

std::string help_text();

using enum Option::Scope;

#define APPLY(...) []([[maybe_unused]] CommandLine& line, [[maybe_unused]] const Value& value) { __VA_ARGS__; }

constexpr Option options[] = {
    {"-L", "DIR", "QEMU_LD_PREFIX", FirstProgram, "look for absolute paths inside DIR first",
     APPLY(line.settings.library_root = value.text)},
    {"--root", "DIR", nullptr, FirstProgram, "enter DIR as chroot would, with /proc and /dev",
     APPLY(line.root.path = value.path())},
    {"--bind", "PATH[:PLACE][:ro]", nullptr, FirstProgram, "show one of your folders or files in that root",
     APPLY(line.root.bindings.push_back(read_binding(value)))},
    {"--workdir", "DIR", nullptr, FirstProgram, "start in this folder of that root",
     APPLY(line.root.working_folder = value.path())},
    {"--as-self", "", nullptr, FirstProgram, "enter that root as yourself instead of as root",
     APPLY(line.root.keeps_user = true)},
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
    {"-seed", "NUMBER", "QEMU_RAND_SEED", Inherited, "make AT_RANDOM and rdrand repeatable",
     APPLY(seed_guest_random(value.number()))},
    {"--abi", "linux|newlib", nullptr, FirstProgram, "choose the system call interface",
     APPLY(line.newlib = value.choice({"linux", "newlib"}) == 1)},
    {"--cache", "DIR|off", "TRANSOM_CACHE", FirstProgram, "keep translations in DIR",
     APPLY(if (!value.text.empty()) line.cache = value.text)},
    {"--cache-size", "SIZE", "TRANSOM_CACHE_SIZE", Inherited, "bound the size of that folder",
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
    {"-d", "ITEM,...", "QEMU_LOG", Inherited, "log these, as QEMU does; help lists them", choose_log_items},
    {"-one-insn-per-tb", "", "QEMU_ONE_INSN_PER_TB", Inherited, "make -d exec and -d cpu show each instruction",
     APPLY(line.log_items.single_instructions = true)},
    {"-D", "FILE", "QEMU_LOG_FILENAME", FirstProgram, "append -strace and -d to FILE; %d is the process",
     APPLY(line.settings.log.path = value.path())},
    {"--stats", "", nullptr, Inherited, "print translation statistics at the end",
     APPLY(line.settings.engine.statistics = true)},
    {"--dump", "guest,ir,host", nullptr, Inherited, "print each region in these forms", choose_dumps},
    {"-perfmap", "", "QEMU_PERFMAP", Inherited, "name translated code for perf", APPLY(line.perf.map = true)},
    {"-jitdump", "", "QEMU_JITDUMP", FirstProgram, "dump translated code for perf inject",
     APPLY(line.perf.dump_folder = ".")},
    {"--trace-ranges", "FILE", nullptr, FirstProgram, "record the range map's operations",
     APPLY(line.settings.range_trace = value.path())},
    {"-g", "PORT|SOCKET[,suspend=n]", "QEMU_GDB", FirstProgram, "wait for gdb on a loopback port or a Unix socket",
     choose_debugger},
    {"--tool", "NAME[,OPTION...]", nullptr, FirstProgram, "add inscount, coverage, profile, trace or memtrace",
     choose_tool},
    {"--tool-output", "FILE", nullptr, FirstProgram, "write the last tool's results to FILE", choose_tool_output},
    {"--print-memtrace", "FILE", nullptr, FirstProgram, "print a memory trace as text",
     APPLY(print_memtrace_and_exit(value.path()))},
    {"--version", "", "QEMU_VERSION", FirstProgram, "print the version",
     APPLY(print_and_exit("transom version " TRANSOM_VERSION "\n"))},
    {"--help", "", nullptr, FirstProgram, "print this text", APPLY(print_and_exit(help_text()))},
    {"-h", "", nullptr, FirstProgram, "", APPLY(print_and_exit(help_text()))},

    // QEMU's other options. The first three choose how it uses the host's memory, which no guest can see.
    {"-B", "ADDRESS", "QEMU_GUEST_BASE", FirstProgram, "", APPLY(value.number())},
    {"-p", "SIZE", "QEMU_PAGESIZE", FirstProgram, "", APPLY(value.number())},
    {"-tb-size", "SIZE", "QEMU_TB_SIZE", FirstProgram, "", APPLY(value.number())},
    {"-singlestep", "", "QEMU_SINGLESTEP", Inherited, "", APPLY(line.log_items.single_instructions = true)},
    {"-t", "MAP", "QEMU_RTSIG_MAP", FirstProgram, "",
     APPLY(value.refuse("leave it out, as a guest has all of the host's signals under their own numbers"))},
    {"-dfilter", "RANGES", "QEMU_DFILTER", FirstProgram, "",
     APPLY(value.refuse("filter the file of -D by its addresses, or stop at one with -g"))},
    {"-trace", "EVENTS", "QEMU_TRACE", FirstProgram, "", APPLY(value.refuse("use -strace, -d or --stats"))},
    {"-plugin", "FILE", "QEMU_PLUGIN", FirstProgram, "", APPLY(value.refuse("use --tool, or a tool of your own"))},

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
    {"--resume-common-cache", "DIR", nullptr, FirstProgram, "", APPLY(line.common_cache_folder = value.text)},
    {"--resume-inherited", "PART", nullptr, FirstProgram, "",
     APPLY(line.settings.inheritance.emplace_back(value.text))},
    {"--resume-gdb", "FD", nullptr, FirstProgram, "",
     APPLY(line.debugger.connection = static_cast<int>(value.number()))},
    {"--resume-binfmt", "", nullptr, FirstProgram, "", APPLY(line.settings.started_by_binfmt = true)},
};

#undef APPLY

std::string help_text() {
    std::string text =
        "Usage: transom [OPTION...] PROGRAM [ARGUMENT...]\n"
        "Runs an AArch64, RISC-V or x86 Linux program by translating it for this machine.\n\n";
    for (const Option& option : options) {
        if (option.help.empty()) continue;
        const std::string variable = option.variable ? fmt::format(" [{}]", option.variable) : "";
        const std::string usage = fmt::format("{} {}", option.name, option.value_name);
        text += fmt::format("  {:29}  {}{}\n", usage, option.help, variable);
    }
    return text +
           "\nAn option overrides the variable in brackets. Sizes take K, M, G or T.\n"
           "QEMU's -B, -p and -tb-size are accepted, and change nothing.\n"
           "The exit status is the program's, or 125 for a wrong option, 126 if the program\n"
           "cannot run, 127 if it is missing.\n";
}

}  // namespace

std::span<const Option> all_options() { return options; }

void set_variable(CommandLine& line, std::string_view entry) {
    unset_variable(line, entry.substr(0, entry.find('=')));
    line.environment.push_back(entry);
}

}  // namespace transom::cli
