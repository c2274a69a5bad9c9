#include "engine/disk/disk_image.h"

#include <algorithm>

#include "support/bits.h"

namespace transom::engine {

DiskImage::DiskImage(std::span<u8> bytes)
    : start_(bytes.data()),
      size_(bytes.size()),
      trailer_(read_unaligned<Trailer>(bytes.last(sizeof(Trailer)).data())) {}

const DiskImage::Entry* DiskImage::find(Key key, u64 guest_start) const {
    key.pc -= guest_start;
    const Entry& entry = bucket(section<Entry>(trailer_.entries), position(key));
    return entry.region != 0 ? &entry : nullptr;
}

const DiskImage::Record& DiskImage::record_at(u32 code_offset) const {
    const auto all = records().first(trailer_.regions_with_code);
    return std::partition_point(all.begin(), all.end(),
                                [&](const Record& record) { return record.code <= code_offset; })[-1];
}

Region DiskImage::region(const Record& record, u64 guest_start) const {
    return {.translation = reinterpret_cast<const Translation*>(at(record.translation)),
            .pc = guest_start + record.guest_offset,
            .code = record.code ? at(record.code) : nullptr,
            .counters = record.counters ? reinterpret_cast<i32*>(at(record.counters)) : nullptr,
            .entry_limit = record.entry_limit,
            .is_alive = true};
}

SavedRegion DiskImage::saved_region(const Record& record) const {
    return {region(record, 0), {record.code, trailer_.guest_start + record.guest_offset, record.counters, 0}};
}

}  // namespace transom::engine
