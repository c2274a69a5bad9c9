// The saved translations of one guest file: a header, a hash table from positions in that file to translations, and
// the translations. Any bytes at all may be read as an image; what is damaged is not found.
#pragma once

#include "engine/translation.h"

namespace transom::engine {

class DiskImage {
public:
    DiskImage() = default;
    // Empty unless it was built with this identity.
    DiskImage(std::span<const u8> bytes, u64 identity);

    // A position is a key, less the address at which the file begins.
    const Translation* find(u64 position) const;
    std::vector<const Translation*> translations() const;

    // Where several have an entry at one position, a hot one wins, and then the later. Those that win their own
    // position are kept.
    static std::vector<u8> build(std::span<const Translation* const> translations, u64 identity);

private:
    struct Header {
        u64 identity;
        u64 bucket_count;
    };
    struct Bucket {
        u32 position;  // Its low half.
        u32 offset;    // In units of a translation's alignment; 0 for none.
    };

    const Translation* intact_at(u64 offset) const;

    std::span<const u8> bytes_;
    std::span<const Bucket> buckets_;
};

// Fills in the checksum of a translation's bytes.
void seal(std::span<u8> translation);

}  // namespace transom::engine
