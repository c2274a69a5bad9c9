// Where the disk cache keeps its images. Any number of processes use one store at once, and each may be killed.
//
// An image is never changed, only replaced. Besides images there are receipts, each of which notes the hash of some
// version of a large file, so that for a few minutes nobody need read all of it again.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "engine/options.h"
#include "support/system/file.h"

namespace transom::engine {

class CacheStore {
public:
    // It stays as it is for as long as the file is open or mapped.
    struct Image {
        File file{};
        u64 offset = 0;
        u64 size = 0;
        u64 version = 0;  // Tells it from all others with its key; 0 if nothing does.
    };
    struct Usage {
        u64 images = 0;
        u64 bytes = 0;
    };
    using Writer = std::function<bool(std::span<const u8> piece)>;

    // Null if it cannot be used now.
    static std::unique_ptr<CacheStore> open(const CachePlace& place);
    virtual ~CacheStore() = default;

    // Counts as a use. Gives no image that another user can have written.
    virtual Image open_image(u64 key) const = 0;
    // Nobody sees the image unless `fill` gives true.
    virtual bool write_image(u64 key, u64 size_limit, const std::function<bool(const Writer&)>& fill) const = 0;

    // Each subject has one receipt, for its latest version. Version 0 has none.
    std::optional<u64> read_receipt(u64 subject, u64 version) const;
    void write_receipt(u64 subject, u64 version, u64 hash) const;

    virtual Usage usage() const = 0;
    // Removes the least recently used images until the rest fit the limit.
    virtual void trim(u64 size_limit) const = 0;

protected:
    struct Receipt {
        u64 hash = 0;
        u64 checksum = 0;
    };

    // Times are in nanoseconds since 1970.
    static i64 present_time();
    static bool has_expired(i64 time);
    static bool is_due_for_note(i64 last_use);

    // Empty unless there is one that has not expired.
    virtual Receipt load_receipt(u64 subject) const = 0;
    virtual void store_receipt(u64 subject, const Receipt& receipt) const = 0;
};

}  // namespace transom::engine
