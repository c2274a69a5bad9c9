#include "linux/loader/executable.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "linux/files/busy_text.h"
#include "support/output.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// The kernel's limits.
constexpr size_t script_line_limit = 256;
constexpr int script_depth_limit = 5;

constexpr std::string_view blanks = " \t";

std::string_view without_leading_blanks(std::string_view text) {
    return text.substr(std::min(text.size(), text.find_first_not_of(blanks)));
}

// A duplicate is second best: the file would stay marked as running for as long as the guest's descriptor is open.
File reopen(int descriptor) {
    File file = File::open("/proc/thread-self/fd/" + std::to_string(descriptor));
    if (file || (system_call(SYS_fcntl, descriptor, F_GETFL) & O_PATH)) return file;
    return File(system_call(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, 0));
}

i64 check_permission_to_execute(int folder, const std::string& path, int at_flags) {
    struct statx status;
    if (const i64 error = system_call(SYS_statx, folder, path.c_str(), at_flags, STATX_TYPE, &status)) return error;
    if (!S_ISREG(status.stx_mode)) return S_ISLNK(status.stx_mode) ? -ELOOP : -EACCES;
    return system_call(SYS_faccessat2, folder, path.c_str(), X_OK, at_flags | AT_EACCESS);
}

}  // namespace

std::vector<std::string> parse_script_line(std::string_view start) {
    if (!start.starts_with("#!")) return {};
    const size_t end = start.find_first_of(std::string_view("\n\0", 2));
    const bool is_cut = end == std::string_view::npos && start.size() >= script_line_limit;
    std::string_view line = without_leading_blanks(start.substr(2, std::min(end, script_line_limit - 1) - 2));
    if (is_cut && line.find_first_of(blanks) == std::string_view::npos) return {};
    line = line.substr(0, line.find_last_not_of(blanks) + 1);
    if (line.empty()) return {};

    const std::string_view interpreter = line.substr(0, line.find_first_of(blanks));
    const std::string_view argument = without_leading_blanks(line.substr(interpreter.size()));
    if (argument.empty()) return {std::string(interpreter)};
    return {std::string(interpreter), std::string(argument)};
}

std::vector<std::string> read_script_line(const File& file) {
    std::array<char, script_line_limit> start;
    const i64 size = system_call(SYS_pread64, file.descriptor(), start.data(), start.size(), 0);
    return parse_script_line({start.data(), static_cast<size_t>(std::max<i64>(size, 0))});
}

File open_to_execute(int folder, const std::string& path, int at_flags) {
    const std::array<const char*, 2> arguments{"", nullptr};
    const i64 verdict =
        system_call(SYS_execveat, folder, path.c_str(), arguments.data(), nullptr, at_flags | only_check_exec);
    const bool has_verdict = verdict != -EINVAL;  // Linux before 6.14 cannot be asked.
    if (const i64 error = has_verdict ? verdict : check_permission_to_execute(folder, path, at_flags))
        return File(error);
    File file = path.empty() ? reopen(folder) : File::open(path, O_RDONLY, folder);
    return file && !has_verdict && is_open_for_writing(file) ? File(-ETXTBSY) : std::move(file);
}

Executable::Executable(File file, const std::string& name, std::string path, const Paths& paths)
    : host_path(std::move(path)) {
    for (int depth = 0;; ++depth) {
        const std::vector<std::string> words = read_script_line(file);
        if (words.empty()) break;
        if (depth == script_depth_limit) {
            error = {ELOOP, "too many levels of script interpreters"};
            return;
        }
        if (script_words.empty()) script_words.push_back(name);
        script_words.insert(script_words.begin(), words.begin(), words.end());
        const Resolved interpreter = paths.resolve(words[0], LastLink::Follow, PathUse::Look);
        host_path = interpreter.path;
        file = interpreter.refusal ? File(-interpreter.refusal) : open_to_execute(AT_FDCWD, host_path);
        if (!file) {
            const std::string_view cause = words[0].ends_with('\r')
                                               ? "the #! line ends in a carriage return; save it with Unix line endings"
                                               : error_text(file.error());
            error = {file.error(), "script interpreter " + escaped(words[0]) + ": " + std::string(cause)};
            return;
        }
    }
    elf = ElfFile(std::move(file));
    if (!elf.error()) mark_as_running(elf.file());
}

}  // namespace transom::os
