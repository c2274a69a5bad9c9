#include "cli/failure.h"

#include <unistd.h>

#include "support/output.h"
#include "support/report.h"

namespace transom::cli {

void fail(ExitCode code, const std::string& message) {
    report("transom: " + message + "\n");
    _exit(static_cast<int>(code));
}

std::string quoted(std::string_view text) { return "'" + escaped(text) + "'"; }

}  // namespace transom::cli
