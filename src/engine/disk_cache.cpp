#include "engine/disk_cache.h"
namespace transom::engine {
DiskCache::DiskCache(std::string folder, std::string_view) : folder_(std::move(folder)) {}
const Translation* DiskCache::find(u64, u64) { return nullptr; }
void DiskCache::add(u64, const Translation&) {}
void DiskCache::forget_new() {}
void DiskCache::save() {}
}  // namespace transom::engine
