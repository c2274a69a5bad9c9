#include "support/system/file.h"

#include <dirent.h>
#include <sys/resource.h>

#include <climits>

#include "support/system/resource_limit.h"
#include "support/system/system_call.h"

namespace transom {

File File::open(const std::string& path, int flags, int directory) {
    return File(system_call(SYS_openat, directory, path.c_str(), flags | O_CLOEXEC, 0666));
}

File::~File() {
    if (descriptor_ >= 0) system_call(SYS_close, descriptor_);
}

std::string File::read_all() const {
    std::string text;
    std::array<char, 4096> buffer;
    for (;;) {
        const i64 count = system_call(SYS_read, descriptor_, buffer.data(), buffer.size());
        if (count == -EINTR) continue;
        if (count <= 0) return text;
        text.append(buffer.data(), count);
    }
}

bool File::read_at(u64 offset, void* buffer, u64 size) const {
    return system_call(SYS_pread64, descriptor_, buffer, size, offset) == static_cast<i64>(size);
}

bool may_write_file_of(u64 size) {
    rlimit limit{};
    system_call(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &limit);
    return size <= limit.rlim_cur;
}

bool is_beyond_descriptor_limit(int descriptor) { return static_cast<u64>(descriptor) >= soft_limit_of(RLIMIT_NOFILE); }

std::vector<std::string> names_in(const File& folder) {
    std::vector<std::string> names;
    alignas(dirent64) std::array<char, 8192> buffer;
    system_call(SYS_lseek, folder.descriptor(), 0, SEEK_SET);
    for (i64 size = 0; (size = system_call(SYS_getdents64, folder.descriptor(), buffer.data(), buffer.size())) > 0;) {
        for (i64 at = 0; at < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(&buffer[at]);
            names.emplace_back(&entry->d_name[0]);
            at += entry->d_reclen;
        }
    }
    return names;
}

std::string read_link(const std::string& path, int directory) {
    std::array<char, PATH_MAX> buffer;
    const i64 length = system_call(SYS_readlinkat, directory, path.c_str(), buffer.data(), buffer.size());
    return length > 0 ? std::string(buffer.data(), length) : std::string();
}

std::string path_of_descriptor(int descriptor) {
    return read_link("/proc/thread-self/fd/" + std::to_string(descriptor));
}

}  // namespace transom
