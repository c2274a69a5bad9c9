#include "memory/writable_files.h"

#include <dirent.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>
#include <vector>

#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::memory {
namespace {

// Nothing if there is no /proc to list the descriptors.
std::optional<std::vector<u64>> files_open_for_writing() {
    const File folder = File::open("/proc/thread-self/fd", O_RDONLY | O_DIRECTORY);
    if (!folder) return std::nullopt;
    std::vector<u64> files;
    alignas(dirent64) std::array<char, 4096> entries;
    for (i64 size = 0; (size = system_call(SYS_getdents64, folder.descriptor(), entries.data(), entries.size())) > 0;) {
        for (i64 offset = 0; offset < size;) {
            const auto& entry = *reinterpret_cast<const dirent64*>(&entries[offset]);
            offset += entry.d_reclen;
            int descriptor = -1;
            std::from_chars(entry.d_name, entry.d_name + std::strlen(entry.d_name), descriptor);
            struct stat status{};
            const bool is_writable =
                descriptor >= 0 && (system_call(SYS_fcntl, descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
            if (is_writable && system_call(SYS_fstat, descriptor, &status) == 0) files.push_back(identity_of(status));
        }
    }
    return files;
}

}  // namespace

bool WritableFiles::may_have_been_opened(u64 file) {
    if (!knows_inherited_) {
        for (const u64 inherited : files_open_for_writing().value_or(std::vector<u64>())) note(inherited);
        knows_inherited_ = true;
    }
    return filter_.test(place_of(file));
}

bool WritableFiles::is_open(u64 file) {
    if (file == known_closed_) return false;
    const auto files = files_open_for_writing();
    const bool may_be_open = !files || std::ranges::count(*files, file) != 0;
    if (!may_be_open) known_closed_ = file;
    return may_be_open;
}

}  // namespace transom::memory
