// The folder of the disk cache, as a bounded set of files. A file's modification time is its last use.
#pragma once

#include <string>
#include <vector>

#include "support/file.h"

namespace transom::engine {

struct CachedFile {
    std::string name;
    u64 size;
    i64 last_use;  // In nanoseconds since 1970.
};

// Only files that are named as the cache names them, least recently used first.
std::vector<CachedFile> list_cached_files(const File& folder);
std::string cached_file_name(u64 key);

// Removes the least recently used files until the rest fit the limit.
void trim_cache(const File& folder, u64 size_limit);

// Whether nobody but the effective user can have written it.
bool is_trusted(const struct stat& status);

}  // namespace transom::engine
