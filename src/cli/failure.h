#pragma once

#include <string>

namespace transom::cli {

// The last three as `env` and `chroot` use them.
enum class ExitCode { Failed = 1, BadUsage = 125, CannotRun = 126, NotFound = 127 };

// Prints "transom: MESSAGE" and ends the process.
[[noreturn]] void fail(ExitCode code, const std::string& message);

// `text` in quotes, escaped so that it stays on one line.
std::string quoted(std::string_view text);

}  // namespace transom::cli
