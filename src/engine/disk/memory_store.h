// A cache store inside the one sparse file of support/system/memory_cache.h.
//
// A key's hash chooses a slot, which is a stretch of the file. That starts with a label, and has room for several
// images, of which the label names the current one. Replaced images may still be mapped, so locks say what is in use:
// a reader's lasts as long as its mapping, and whoever writes or frees an image must get one first. Nobody waits.
#pragma once

#include "engine/disk/cache_store.h"

namespace transom::engine {

class MemoryStore final : public CacheStore {
public:
    // The part of a limit that leaves the guest enough of the machine's or the container's memory.
    static u64 bounded(u64 size_limit);

    Image open_image(u64 key) const override;
    bool write_image(u64 key, u64 size_limit, const std::function<bool(const Writer&)>& fill) const override;
    Usage usage() const override;
    void trim(u64 size_limit) const override;

private:
    Receipt load_receipt(u64 subject) const override;
    void store_receipt(u64 subject, const Receipt& receipt) const override;
};

}  // namespace transom::engine
