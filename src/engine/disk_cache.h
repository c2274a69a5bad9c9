// Keeps translations from one run to the next, in one image per guest file.
//
// An image is an index and the translations, and is replaced whole, by renaming. Nothing in it is taken on trust: a
// translation is used only if its checksum holds and the guest bytes that it was made from are in memory now.
#pragma once

#include <map>
#include <string>

#include "engine/translation.h"
#include "support/pages.h"

namespace transom::engine {

class DiskCache {
public:
    // `variant` names all that shapes generated code, besides the translator's build.
    DiskCache(std::string folder, std::string_view variant);

    // `position` is a key, less the address at which the file begins. The result lasts as long as this object.
    const Translation* find(u64 file, u64 position);
    void add(u64 file, const Translation& translation);
    void forget_new();
    // Failing to save is not an error.
    void save();

private:
    struct Image {
        bool is_opened = false;
        Pages saved;
        std::vector<std::vector<u8>> added;  // In pieces, so that growing copies nothing.
    };

    std::string path_of(u64 file) const;
    void save(u64 file, const Image& image) const;

    const std::string folder_;
    u64 identity_;
    std::map<u64, Image> images_;
};

}  // namespace transom::engine
