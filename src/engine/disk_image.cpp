#include "engine/disk_image.h"

#include "support/bits.h"
#include "support/flat_map.h"
#include "support/hash.h"

namespace transom::engine {
namespace {

constexpr u64 unit = alignof(Translation);

u64 checksum_of(std::span<const u8> translation) {
    return hash_bytes(translation.subspan(sizeof Translation::checksum));
}

u64 position_of(const Translation& translation, i32 distance = 0) {
    return key_of(translation.pc + distance - translation.file_base, translation.mode);
}

u32 tag_of(u64 position) { return position ^ position >> 32; }
u64 first_bucket(u64 position, u64 bucket_count) { return u64{tag_of(position) * 0x9e37'79b9U} * bucket_count >> 32; }

}  // namespace

void seal(std::span<u8> translation) { write_unaligned(translation.data(), checksum_of(translation)); }

DiskImage::DiskImage(std::span<const u8> bytes, u64 identity) {
    if (bytes.size() < sizeof(Header)) return;
    const auto header = read_unaligned<Header>(bytes.data());
    if (header.identity != identity || header.bucket_count > (bytes.size() - sizeof header) / sizeof(Bucket)) return;
    bytes_ = bytes;
    buckets_ = {reinterpret_cast<const Bucket*>(bytes.data() + sizeof header), header.bucket_count};
}

const Translation* DiskImage::intact_at(u64 offset) const {
    if (offset + sizeof(Translation) > bytes_.size()) return nullptr;
    const auto* translation = reinterpret_cast<const Translation*>(bytes_.data() + offset);
    const bool is_intact =
        translation->size() <= bytes_.size() - offset && translation->checksum == checksum_of(translation->bytes());
    return is_intact ? translation : nullptr;
}

const Translation* DiskImage::find(u64 position) const {
    for (u64 i = first_bucket(position, buckets_.size()); i < buckets_.size() && buckets_[i].offset != 0; ++i) {
        if (buckets_[i].position == tag_of(position)) return intact_at(buckets_[i].offset * unit);
    }
    return nullptr;
}

std::vector<const Translation*> DiskImage::translations() const {
    std::vector<const Translation*> all;
    for (u64 offset = sizeof(Header) + buckets_.size_bytes(); const Translation* translation = intact_at(offset);) {
        all.push_back(translation);
        offset += translation->size();
    }
    return all;
}

std::vector<u8> DiskImage::build(std::span<const Translation* const> translations, u64 identity) {
    struct Claim {
        u32 translation = 0;
        u8 rank = 0;
    };
    FlatMap<Claim> claims;
    for (u32 i = 0; i < translations.size(); ++i) {
        for (const codegen::Crossing& entry : translations[i]->parts().entries) {
            const u8 rank = translations[i]->tier == Tier::Cold ? 1 : entry.offset != 0 ? 2 : 3;
            Claim& claim = claims[position_of(*translations[i], entry.pc)];
            if (rank >= claim.rank) claim = {i, rank};
        }
    }

    const Header header{identity, claims.size() * 3 / 2 + 16};
    std::vector<u32> offsets(translations.size());
    u64 size = sizeof header + header.bucket_count * sizeof(Bucket);
    for (u32 i = 0; i < translations.size(); ++i) {
        if (claims.find(position_of(*translations[i]))->translation != i) continue;
        offsets[i] = size / unit;
        size += translations[i]->size();
    }
    std::vector<u8> bytes(size);
    write_unaligned(bytes.data(), header);
    for (u32 i = 0; i < translations.size(); ++i) {
        if (offsets[i]) std::memcpy(&bytes[offsets[i] * unit], translations[i], translations[i]->size());
    }
    // The rare position that would run off the end of the table is left out.
    auto* const buckets = reinterpret_cast<Bucket*>(bytes.data() + sizeof header);
    for (const auto& [position, claim] : claims.buckets()) {
        if (claim.rank == 0 || offsets[claim.translation] == 0) continue;
        u64 i = first_bucket(position, header.bucket_count);
        while (i < header.bucket_count && buckets[i].offset != 0) ++i;
        if (i < header.bucket_count) buckets[i] = {tag_of(position), offsets[claim.translation]};
    }
    return bytes;
}

}  // namespace transom::engine
