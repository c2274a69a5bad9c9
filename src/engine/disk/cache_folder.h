// A cache store that is a bounded set of files. They are replaced by renaming, and a file's modification time is its
// last use.
#pragma once

#include <string>
#include <vector>

#include "engine/disk/cache_store.h"

namespace transom::engine {

class CacheFolder final : public CacheStore {
public:
    enum class Kind : u8 { Image, Receipt, Draft };

    // That of the common folder inside another.
    static constexpr std::string_view common_name = "other-users";

    // With its parents, for the user alone.
    static void create(const std::string& path);

    // Fails, with EPERM, also if the folder is another user's or anybody can write to it. A common one may be both, if
    // it is sticky: each user then has files of their own in it.
    explicit CacheFolder(const std::string& path, bool is_common = false);
    explicit operator bool() const { return static_cast<bool>(folder_); }
    int error() const { return folder_.error(); }

    Image open_image(u64 key) const override;
    bool write_image(u64 key, u64 size_limit, const std::function<bool(const Writer&)>& fill) const override;
    Usage usage() const override;
    // Also removes what has expired.
    void trim(u64 size_limit) const override;
    // Gives 0 or an error number.
    int clear() const;

private:
    struct Item {
        std::string name;
        Kind kind;
        u64 size;
        i64 last_use;
    };

    Receipt load_receipt(u64 subject) const override;
    void store_receipt(u64 subject, const Receipt& receipt) const override;

    std::string name_of(Kind kind, u64 key) const;
    // Fails unless nobody but the effective user can have written it.
    File open(Kind kind, u64 key, struct stat& status) const;
    bool write(Kind kind, u64 key, u64 size_limit, const std::function<bool(const Writer&)>& fill) const;
    // Only files that are named as the cache names them, least recently used first.
    std::vector<Item> list() const;
    int remove(const std::string& name) const;

    File folder_;
    u64 salt_ = 0;  // Keeps the names of two users apart.
};

}  // namespace transom::engine
