// Lays out regions as a disk image, links them to each other, and writes the result.
#pragma once

#include <functional>

#include "codegen/backend.h"
#include "engine/disk/disk_image.h"

namespace transom::engine {

struct ImageRequest {
    u64 key;
    u64 guest_start;  // As in the trailer.
    u64 guest_size;
    bool is_fixed;  // The guest code keeps its address, instead of its distance from the image.
    const u8* runtime;
    i32 hot_threshold;
    u64 size_limit;  // If not all regions fit, those that have run least are left out.
    // Where several have an entry at one address, a hot one wins, and then the later.
    size_t region_count;
    std::function<SavedRegion(size_t index)> region;
    // Takes the image piece by piece, and gives false to give up.
    std::function<bool(std::span<const u8> piece)> write;
};

bool link_image(const codegen::Patcher& patcher, const ImageRequest& request);

}  // namespace transom::engine
