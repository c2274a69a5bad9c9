#include "engine/disk/cache_store.h"

#include <chrono>

#include "engine/disk/cache_folder.h"
#include "engine/disk/memory_store.h"
#include "support/hash.h"
#include "support/system/memory_cache.h"

namespace transom::engine {
namespace {

using namespace std::chrono_literals;

constexpr auto time_between_notes = 60s;
constexpr auto lifetime_of_receipts_and_drafts = 5min;

std::chrono::nanoseconds age_of(i64 time) {
    return abs(std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(time));
}

}  // namespace

std::unique_ptr<CacheStore> CacheStore::open(const CachePlace& place) {
    using enum CachePlace::Kind;
    if (place.kind == Memory && memory_cache::is_open()) return std::make_unique<MemoryStore>();
    if (place.kind != OwnFolder && place.kind != CommonFolder) return nullptr;
    auto folder = std::make_unique<CacheFolder>(place.path, place.kind == CommonFolder);
    return *folder ? std::move(folder) : nullptr;
}

i64 CacheStore::present_time() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// A crash may have damaged any file without changing its times.
bool CacheStore::has_expired(i64 time) {
    return age_of(time) > lifetime_of_receipts_and_drafts ||
           age_of(time) > std::chrono::steady_clock::now().time_since_epoch();
}

bool CacheStore::is_due_for_note(i64 last_use) { return age_of(last_use) >= time_between_notes; }

std::optional<u64> CacheStore::read_receipt(u64 subject, u64 version) const {
    if (version == 0) return std::nullopt;
    const Receipt receipt = load_receipt(subject);
    const bool is_valid = receipt.checksum == hash_numbers({subject, version, receipt.hash});
    return is_valid ? std::optional(receipt.hash) : std::nullopt;
}

void CacheStore::write_receipt(u64 subject, u64 version, u64 hash) const {
    if (version != 0) store_receipt(subject, {hash, hash_numbers({subject, version, hash})});
}

}  // namespace transom::engine
