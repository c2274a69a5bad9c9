#include "instrument/output_file.h"

#include <cerrno>
#include <mutex>

#include "support/output.h"
#include "support/report.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::instrument {
namespace {

File open_to_append(const std::string& path, int flags) {
    flags |= O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC;
    return File(system_call(SYS_openat, AT_FDCWD, path.c_str(), flags, 0666));
}

}  // namespace

void OutputFile::start(std::string path, bool is_first) {
    base_ = std::move(path);
    path_ = is_first ? base_ : "";
    started_files_.clear();
}

void OutputFile::choose_path() {
    const std::string stem = base_ + "." + std::to_string(system_call(SYS_getpid));
    path_ = stem;
    for (unsigned number = 2; open_to_append(path_, O_EXCL).error() == EEXIST; ++number) {
        path_ = stem + "." + std::to_string(number);
    }
}

void OutputFile::write(std::string_view bytes, std::string_view suffix) {
    const std::lock_guard guard(lock);
    if (base_.empty()) return log.write(bytes);
    if (path_.empty()) choose_path();
    const std::string path = path_ + std::string(suffix);
    const File file = open_to_append(path, started_files_.insert(path).second ? O_TRUNC : 0);
    if ((file && write_all(file.descriptor(), bytes)) || std::exchange(has_complained_, true)) return;
    const std::string_view cause = file ? "cannot write all of the tool's output" : error_text(file.error());
    report("transom: " + escaped(path) + ": " + std::string(cause) + "\n");
}

}  // namespace transom::instrument
