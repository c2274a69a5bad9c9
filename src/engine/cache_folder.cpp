#include "engine/cache_folder.h"

#include <dirent.h>

#include <algorithm>

#include "support/output.h"
#include "support/system_call.h"

namespace transom::engine {
namespace {

constexpr std::string_view suffix = ".transom";

}  // namespace

std::string cached_file_name(u64 key) { return hexadecimal(key) + std::string(suffix); }

std::vector<CachedFile> list_cached_files(const File& folder) {
    std::vector<CachedFile> files;
    alignas(dirent64) std::array<char, 4096> buffer;
    system_call(SYS_lseek, folder.descriptor(), 0, SEEK_SET);
    for (i64 size = 0; (size = system_call(SYS_getdents64, folder.descriptor(), buffer.data(), buffer.size())) > 0;) {
        for (i64 at = 0; at < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(&buffer[at]);
            at += entry->d_reclen;
            struct stat status{};
            if (std::string_view(entry->d_name).ends_with(suffix) &&
                system_call(SYS_newfstatat, folder.descriptor(), &entry->d_name[0], &status, AT_SYMLINK_NOFOLLOW) ==
                    0) {
                const i64 last_use = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
                files.push_back({entry->d_name, static_cast<u64>(status.st_size), last_use});
            }
        }
    }
    std::sort(files.begin(), files.end(), [](const auto& a, const auto& b) { return a.last_use < b.last_use; });
    return files;
}

void trim_cache(const File& folder, u64 size_limit) {
    const std::vector<CachedFile> files = list_cached_files(folder);
    u64 total = 0;
    for (const CachedFile& file : files) total += file.size;
    for (const CachedFile& file : files) {
        if (total <= size_limit && size_limit != 0) break;
        system_call(SYS_unlinkat, folder.descriptor(), file.name.c_str(), 0);
        total -= file.size;
    }
}

bool is_trusted(const struct stat& status) {
    return status.st_uid == system_call(SYS_geteuid) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace transom::engine
