// Keeps translations from one run to the next, in one image for each executable mapping of a guest file.
//
// An image is named by a hash of the guest's bytes and of all else that shapes its code. It is used only if its
// checksum holds and each of its regions was made from those bytes.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "engine/cache/code_cache.h"
#include "engine/disk/cache_store.h"
#include "engine/options.h"
#include "memory/code_source.h"

namespace transom::engine {

class DiskCache {
public:
    // One executable mapping.
    struct Area {
        memory::CodePage page;
        u64 key = 0;  // 0 if nothing is kept for it.
        Pages mapping;
        DiskImage image;
        bool is_attached = false;  // The image runs in place. Otherwise its regions are copied as they are needed.
        bool is_crowded_out = false;
        bool has_bad_image = false;
        std::vector<const Region*> added;
        u64 wasted_work = 0;  // What a better image would have spared, as the bytes that could be saved in that time.

        u64 start() const { return page.mapping_start; }
        u64 size() const { return page.mapping_end - page.mapping_start; }
        bool is_fixed() const { return start() < ir::fixed_address_limit; }
    };

    // `variant` names all that shapes generated code, besides the translator's build.
    DiskCache(const Options& options, std::string_view variant, const codegen::Patcher& patcher, CodeCache& cache);

    // Null if the page is in no area that is known yet.
    Area* find(u64 pc, const memory::CodePage& page);
    // Attaches the area's image to the code cache, if it may and can. Null for a mapping that has grown since it was
    // opened.
    Area* open(const memory::CodePage& page, bool may_attach);

    void note_translated(Area& area, const Region& region);
    void note_copied(Area& area, const Region& region);

    // Detaches the images of guest code in this range, and tells if there were any.
    bool discard(u64 start, u64 end);
    // Likewise for an image that runs this code in place. The code is unchanged, so its area can be opened again.
    bool detach(u64 pc);
    // Once no task can be in them any more.
    void unmap_discarded();

    // The areas for which another process has saved a newer image, as their starts and ends.
    std::vector<std::pair<u64, u64>> outdated_areas() const;
    // Likewise, those whose images take up any of these addresses.
    std::vector<std::pair<u64, u64>> areas_with_images_in(u64 start, u64 end) const;

    // Drops what is not worth saving.
    void choose_images();
    // Asks for hot translations of the chosen code that would become hot in the next run.
    void promote_for_later_runs(const std::function<std::optional<Region>(Key key)>& promote);
    // Roughly, of the chosen images.
    u64 bytes_to_save();
    // Failing to save is not an error. Gives false if it happened.
    bool save();
    void forget_new();

private:
    // Where the images of these areas will lie in the next run.
    using Places = std::map<const Area*, AddressRange>;

    u64 key_of_area(const CacheStore& store, const Area& area) const;
    void open_image(const CacheStore& store, Area& area, bool may_attach);
    Pages map_in_place(const CacheStore::Image& stored, const DiskImage::Trailer& trailer, Area& area) const;
    u64 random_distance() const;
    u64 choose_distance(const Area& area, Places& taken) const;
    u64 place_for_fixed_image(u64 size, int attempt) const;
    u64 largest_image() const;
    i32 saved_threshold() const;
    bool is_due_for_promotion(const Region& region) const;
    bool publish(const CacheStore& store, const Area& area, u64 guest_start) const;
    template <typename Visitor>
    void for_each_area(Visitor visit);

    const Options& options_;
    const codegen::Patcher& patcher_;
    CodeCache& cache_;
    const u64 identity_;
    std::map<u64, Area> areas_;    // By their end.
    std::vector<Area> discarded_;  // Whose images are still mapped.
    std::vector<Area> unsaved_;    // Discarded and unmapped, with something to save.
    u64 latest_file_ = 0;
    u32 misses_in_latest_file_ = 0;  // In a row.
};

}  // namespace transom::engine
