// Keeps translations from one run to the next, in one image per guest file.
//
// An image is never changed, only replaced by renaming. Nothing in it is taken on trust: a translation is used only if
// its checksum holds and the guest bytes that it was made from are in memory now.
#pragma once

#include <map>
#include <string>

#include "engine/disk_image.h"
#include "support/file.h"
#include "support/pages.h"

namespace transom::engine {

class DiskCache {
public:
    // `variant` names all that shapes generated code, besides the translator's build. The folder must exist.
    DiskCache(std::string folder, u64 size_limit, std::string_view variant);

    // The result lasts as long as this object.
    const Translation* find(u64 file, u64 position);
    // The file is no longer what its image was made from.
    void mark_outdated(u64 file) { files_[file].is_outdated = true; }
    void add(u64 file, const Translation& translation);
    void forget_new();
    // Failing to save is not an error.
    void save();

private:
    struct GuestFile {
        bool is_opened = false;
        bool is_outdated = false;
        Pages mapping;
        DiskImage image;
        std::vector<std::vector<u8>> added;  // In pieces, so that growing copies nothing.
        u64 added_size = 0;
    };

    Pages map_image(u64 file) const;
    bool publish(const File& folder, u64 file, const GuestFile& contents) const;

    const std::string folder_;
    const u64 size_limit_;
    const u64 identity_;
    std::map<u64, GuestFile> files_;
};

}  // namespace transom::engine
