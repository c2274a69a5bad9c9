#include "cli/log_option.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/failure.h"
#include "support/report.h"

namespace transom::cli {
namespace {

struct Item {
    std::string_view name;
    std::string_view help;  // Empty for what only a whole machine has to log.
    void (*apply)(CommandLine& line);
};

#define APPLY(...) []([[maybe_unused]] CommandLine& line) { __VA_ARGS__; }

constexpr Item items[] = {
    {"in_asm", "each region's guest code, as it is translated", APPLY(line.settings.engine.dump_guest = true)},
    {"op", "its IR", APPLY(line.settings.engine.dump_ir = true)},
    {"op_opt", "the same", APPLY(line.settings.engine.dump_ir = true)},
    {"op_ind", "the same", APPLY(line.settings.engine.dump_ir = true)},
    {"out_asm", "its host code", APPLY(line.settings.engine.dump_host = true)},
    {"exec", "each block that runs; with -one-insn-per-tb, each instruction", APPLY(line.log_items.blocks = true)},
    {"cpu", "the same, with the general registers", APPLY(line.log_items.blocks = line.log_items.registers = true)},
    {"nochain", "changes nothing: those two always show every block", APPLY()},
    {"strace", "system calls and signals", APPLY(line.settings.trace_calls = true)},
    {"unimp", "system calls that Transom does not have", APPLY(line.settings.logs_refusals = true)},
    {"page", "the program's mappings at its start", APPLY(line.log_items.layout = true)},
    {"tid", "makes %d in -D the thread's id", APPLY(line.settings.log.is_per_thread = true)},
    {"int", "", APPLY()},
    {"mmu", "", APPLY()},
    {"pcall", "", APPLY()},
    {"cpu_reset", "", APPLY()},
    {"guest_errors", "", APPLY()},
    {"invalid_mem", "", APPLY()},
};

#undef APPLY

std::string list_items() {
    std::string text;
    for (const Item& item : items) {
        const std::string_view help = item.help.empty() ? "accepted; a user program has nothing to log" : item.help;
        text += fmt::format("{:14}{}\n", item.name, help);
    }
    return text;
}

bool logs_anything(const CommandLine& line) {
    const os::Settings& settings = line.settings;
    return settings.trace_calls || settings.logs_refusals || settings.engine.dumps() || line.log_items.blocks ||
           line.log_items.layout;
}

}  // namespace

void choose_log_items(CommandLine& line, const Value& value) {
    for (const Value& word : value.list()) {
        if (word.text == "help") print_and_exit(list_items());
        if (word.text == "fpu" || word.text == "vpu") word.refuse("gdb shows those registers, with -g");
        if (word.text == "plugin" || word.text.starts_with("trace:")) word.refuse("use -strace or --tool");
        const Item* const item = std::ranges::find(items, word.text, &Item::name);
        if (item == std::end(items)) word.reject("one of the items that -d help lists");
        item->apply(line);
    }
}

void settle_log(CommandLine& line) {
    Log& log = line.settings.log;
    if (log.is_per_thread && log.path.find("%d") == std::string::npos)
        fail(ExitCode::BadUsage, "-d tid needs -D with %d in the file's name");
    if (!logs_anything(line)) log = {};
    if (!log.path.empty() && !line.is_resumed) require_file("-D", log.own_path(), O_WRONLY | O_CREAT);
    if (log.path.empty() && logs_anything(line)) keep_spare_descriptor();
    log.path = absolute_path(log.path);
    line.settings.engine.log = log;
    if (!log.path.empty()) line.pass_on("-D", log.path);

    if (!line.log_items.blocks) return;
    if (line.tools.empty()) line.tools.emplace_back();
    if (line.tools.back().text || !line.debugger.name.empty())
        fail(ExitCode::BadUsage, "-d exec and -d cpu cannot be used with --tool or -g");
    line.tools.back().text = fmt::format("trace{}{}", line.log_items.registers ? ",registers" : "",
                                         line.log_items.single_instructions ? ",instructions" : "");
}

void log_memory_layout(os::Process& process) {
    std::string text;
    for (const memory::Area& area : process.memory.layout().areas) {
        const auto letter = [&](int right, char shown) { return area.mapping.protection & right ? shown : '-'; };
        text += fmt::format("{:016x}-{:016x} {}{}{}\n", area.start, area.end, letter(PROT_READ, 'r'),
                            letter(PROT_WRITE, 'w'), letter(PROT_EXEC, 'x'));
    }
    const os::LoadedProgram& program = process.program;
    text += fmt::format("start_code  {:#018x}\nend_code    {:#018x}\nstart_stack {:#018x}\nentry       {:#018x}\n",
                        program.code.start, program.code.end, program.stack_pointer, program.entry);
    process.settings.log.write(text);
}

}  // namespace transom::cli
