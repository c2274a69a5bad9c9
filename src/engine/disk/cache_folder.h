// The folder of the disk cache, as a bounded set of files. A file's modification time is its last use.
//
// Files are never changed, only replaced by renaming. Besides images there are receipts, each of which notes the hash
// of some version of a large file, so that for a few minutes nobody need read all of it again.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/system/file.h"

namespace transom::engine {

class CacheFolder {
public:
    enum class Kind : u8 { Image, Receipt, Draft };

    struct Item {
        std::string name;
        Kind kind;
        u64 size;
        i64 last_use;  // In nanoseconds since 1970.
    };

    // A file that takes its name only once it is complete.
    class Draft {
    public:
        Draft(const CacheFolder& folder, u64 size_limit);
        ~Draft();

        bool write(std::span<const u8> bytes);
        bool publish(Kind kind, u64 key);

    private:
        int folder_;
        std::string name_;
        File file_;
        u64 room_;
    };

    // With its parents, for the user alone.
    static void create(const std::string& path);

    // Fails, with EPERM, also if the folder is another user's or anybody can write to it.
    explicit CacheFolder(const std::string& path);
    explicit operator bool() const { return static_cast<bool>(folder_); }
    int error() const { return folder_.error(); }

    // Fails unless nobody but the effective user can have written it.
    File open(Kind kind, u64 key, struct stat& status) const;
    static void note_use(const File& file, const struct stat& status);

    // Each subject has one receipt, for its latest version. Version 0 has none.
    std::optional<u64> read_receipt(u64 subject, u64 version) const;
    void write_receipt(u64 subject, u64 version, u64 hash) const;

    // Only files that are named as the cache names them, least recently used first.
    std::vector<Item> list() const;
    // Gives 0 or an error number.
    int remove(const Item& item) const;
    // Removes what has expired, and the least recently used files until the rest fit the limit.
    void trim(u64 size_limit) const;

private:
    File folder_;
};

}  // namespace transom::engine
