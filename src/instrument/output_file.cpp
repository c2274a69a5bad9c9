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
    path_ = is_first ? std::make_unique<std::string>(base_) : nullptr;
    files_.clear();
}

std::string OutputFile::free_path() const {
    const std::string stem = base_ + "." + std::to_string(system_call(SYS_getpid));
    std::string path = stem;
    for (unsigned number = 2; open_to_append(path, O_EXCL).error() == EEXIST; ++number) {
        path = stem + "." + std::to_string(number);
    }
    return path;
}

void OutputFile::repair() {
    for (auto* entry : files_.entries()) {
        auto& [path, sizes] = *entry;
        if (sizes.expected == sizes.written) continue;
        // Opening a FIFO would wait, and any other size means that the file has another writer.
        const File file = open_to_append(path, O_NONBLOCK);
        const u64 size = system_call(SYS_lseek, file.descriptor(), 0, SEEK_END);
        if (size == sizes.expected) sizes.written = size;
        if (size > sizes.written && size < sizes.expected) system_call(SYS_ftruncate, file.descriptor(), sizes.written);
        sizes.expected = sizes.written;
    }
}

void OutputFile::write(std::string_view bytes, std::string_view suffix) {
    const std::lock_guard guard(lock);
    if (base_.empty()) return log.write(bytes);
    if (!path_) {
        auto chosen = std::make_unique<std::string>(free_path());
        keep_stores_in_order();
        path_ = std::move(chosen);
    }
    auto& [path, sizes] = files_.find_or_add(*path_ + std::string(suffix), [] { return Sizes{}; });
    const File file = open_to_append(path, sizes.written == 0 ? O_TRUNC : 0);
    sizes.expected = sizes.written + bytes.size();
    const bool is_written = file && write_all(file.descriptor(), bytes);
    sizes.written = sizes.expected;
    if (is_written || std::exchange(has_complained_, true)) return;
    const std::string_view cause = file ? "cannot write all of the tool's output" : error_text(file.error());
    report("transom: " + escaped(path) + ": " + std::string(cause) + "\n");
}

}  // namespace transom::instrument
