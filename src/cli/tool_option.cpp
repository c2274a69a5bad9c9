#include "cli/tool_option.h"

#include <unistd.h>

#include <set>

#include "cli/failure.h"
#include "instrument/session.h"
#include "support/output.h"
#include "support/report.h"
#include "support/system/system_call.h"
#include "tools/memtrace.h"

namespace transom::cli {
namespace {

// Gives the path, which is empty for standard error.
std::string start_output(const CommandLine& line, const ToolChoice& choice, instrument::Tools::Entry& entry) {
    std::string path = absolute_path(choice.output.empty() ? entry.tool->default_output() : choice.output);
    if (!path.empty() && !line.is_resumed) {
        const File file(system_call(SYS_openat, AT_FDCWD, path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666));
        if (!file) fail(ExitCode::BadUsage, escaped(path) + ": " + std::string(error_text(file.error())));
    }
    if (line.log_items.blocks) entry.output.log = line.settings.log;
    entry.output.start(path, !line.is_resumed);
    return path;
}

}  // namespace

void attach_tools(CommandLine& line, const os::Abi& abi, const codegen::Backend* backend) {
    static std::optional<instrument::Session> session;
    session.emplace(abi, backend);
    // A user's executable may have its tool without being asked.
    if (line.tools.empty()) line.tools.emplace_back();
    std::set<std::string> paths;
    bool writes_errors = false;
    for (const ToolChoice& choice : line.tools) {
        if (!session->add_tool(choice.text.value_or(""))) {
            if (!choice.output.empty()) fail(ExitCode::BadUsage, "--tool-output needs --tool");
            continue;
        }
        instrument::Tools::Entry& entry = session->tools.active();
        const std::string path = start_output(line, choice, entry);
        writes_errors |= path.empty() && entry.output.log.path.empty();
        if (!path.empty() && !path.starts_with("/dev/") && !paths.insert(path).second) {
            fail(ExitCode::BadUsage, "two tools would write " + escaped(path) + "; give each a --tool-output");
        }
        // -d makes its tool anew in each program.
        if (choice.text && !line.log_items.blocks) line.pass_on("--tool", *choice.text);
        if (!path.empty()) line.pass_on("--tool-output", path);
    }
    if (session->tools.size() == 0) return;
    if (writes_errors) keep_spare_descriptor();
    line.settings.observer = &*session;
    line.settings.engine.instrumenter = &session->guest;
}

void print_memtrace_and_exit(const std::string& path) {
    const File file = File::open(path);
    if (!file) fail(ExitCode::BadUsage, escaped(path) + ": " + std::string(error_text(file.error())));
    const Pages trace = Pages::of_file(file.descriptor(), system_call(SYS_lseek, file.descriptor(), 0, SEEK_END));
    const auto print = [](std::string_view text) {
        if (!write_all(standard_output, text)) fail(ExitCode::BadUsage, "cannot write to standard output");
    };
    if (!tools::print_memtrace(trace.bytes(), print)) {
        fail(ExitCode::BadUsage, escaped(path) + ": not a memory trace, or cut short");
    }
    _exit(0);
}

}  // namespace transom::cli
