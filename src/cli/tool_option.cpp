#include "cli/tool_option.h"

#include <unistd.h>

#include "cli/failure.h"
#include "instrument/session.h"
#include "support/output.h"
#include "support/report.h"
#include "support/system/system_call.h"
#include "tools/memtrace.h"

namespace transom::cli {

void attach_tool(CommandLine& line, const os::Abi& abi, const codegen::Backend* backend) {
    static std::optional<instrument::Session> session;
    session.emplace(abi, backend, line.tool);
    if (!session->has_tool()) {
        if (!line.tool_output.empty()) fail(ExitCode::BadUsage, "--tool-output needs --tool");
        return;
    }
    const std::string path =
        absolute_path(line.tool_output.empty() ? session->tool().default_output() : line.tool_output);
    if (!path.empty() && !line.is_resumed) {
        const File file(system_call(SYS_openat, AT_FDCWD, path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666));
        if (!file) fail(ExitCode::BadUsage, escaped(path) + ": " + std::string(error_text(file.error())));
    }
    if (line.log_items.blocks) session->output.log = line.settings.log;
    if (path.empty() && session->output.log.path.empty()) keep_spare_descriptor();
    session->output.start(path, !line.is_resumed);
    if (!path.empty()) line.pass_on("--tool-output", path);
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
