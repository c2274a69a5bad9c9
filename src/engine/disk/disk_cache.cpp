#include "engine/disk/disk_cache.h"

#include <elf.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/disk/image_linker.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/hash.h"
#include "support/system/file_version.h"
#include "support/system/page_map.h"
#include "support/system/system_call.h"

extern "C" const Elf64_Ehdr __ehdr_start;

namespace transom::engine {
namespace {

// Code that has been saved once will run again: a few times for sure, and the programs that matter far more often.
constexpr i32 expected_runs = 8;
constexpr i32 runs_to_repay_optimising = 40;

using Trailer = DiskImage::Trailer;

// Hashing less than this is about as quick as reading a receipt.
constexpr u64 least_size_for_receipt = 256 << 10;
constexpr u64 huge_page_size = DiskImage::huge_page_size;

// What each guest instruction adds to Area::wasted_work, counted over the few runs that are likely to follow.
constexpr u64 work_of_copying = 200;
constexpr std::array<u64, 2> work_of_translating{1500, 8000};
// A handful of instructions are translated in less time than their image takes to open.
constexpr u64 work_of_new_file = 8 * work_of_translating[0];
constexpr u64 nanoseconds_to_save_byte = 5;

u64 processor_nanoseconds() {
    timespec time{};
    system_call(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// The linker's build ID is among the executable's notes.
u64 build_identity() {
    const auto* const base = reinterpret_cast<const u8*>(&__ehdr_start);
    const auto* const segments = reinterpret_cast<const Elf64_Phdr*>(base + __ehdr_start.e_phoff);
    u64 identity = 0;
    for (const Elf64_Phdr& segment : std::span(segments, __ehdr_start.e_phnum)) {
        if (segment.p_type == PT_NOTE) identity = hash_bytes({base + segment.p_offset, segment.p_filesz}, identity);
    }
    return identity;
}

// For an unchanged mapping of an image, whose pages come back when they are needed.
void drop_pages(std::span<const u8> bytes) { system_call(SYS_madvise, bytes.data(), bytes.size(), MADV_DONTNEED); }

// The same for the guest's memory, to which another process can write at any moment. So the pages are first moved
// aside, where nobody else knows of them, and go back if one is not the file's. Moving would undo mlock.
void drop_guest_pages(std::span<const u8> bytes) {
    const u64 start = align_up(reinterpret_cast<u64>(bytes.data()), host_page_size());
    const u64 size = align_down(reinterpret_cast<u64>(bytes.data()) + bytes.size(), host_page_size()) - start;
    const bool is_locked = system_call(SYS_msync, start, size, MS_INVALIDATE) != 0;
    if (is_locked || PageMap().may_any_be_private(start, start + size)) return;
    Pages aside(size, PROT_NONE);
    constexpr int move = MREMAP_MAYMOVE | MREMAP_FIXED;
    if (!aside || is_error(system_call(SYS_mremap, start, size, size, move | MREMAP_DONTUNMAP, aside.data()))) return;
    if (PageMap().may_any_be_private(aside.start(), aside.end()))
        system_call(SYS_mremap, aside.release(), size, size, move, start);
}

// Leaves little of it counted as the process's memory.
u64 hash_mapped_file(std::span<const u8> bytes, void (*drop)(std::span<const u8>)) {
    u64 hash = 0;
    for (u64 done = 0; done < bytes.size(); done += DiskImage::piece_size) {
        hash = hash_bytes(bytes.subspan(done, std::min(DiskImage::piece_size, bytes.size() - done)), hash);
        if (done != 0 && done % huge_page_size == 0) drop(bytes.subspan(done - huge_page_size, huge_page_size));
    }
    return hash;
}

std::span<const u8> guest_bytes(const DiskCache::Area& area) {
    return {reinterpret_cast<const u8*>(area.page.mapping_bytes), area.size()};
}

u64 expected_size(const DiskCache::Area& area) {
    constexpr u64 typical_region_size = 512;
    return area.image.size() + area.added.size() * typical_region_size;
}

// An image that claims to be the right one.
struct ImageFile : CacheStore::Image {
    ImageFile(const CacheStore& store, u64 key) : Image(store.open_image(key)) {
        if (size < sizeof trailer || size > DiskImage::largest_size ||
            !file.read_at(offset + size - sizeof trailer, &trailer, sizeof trailer) || trailer.key != key) {
            file = File();
        }
        if (size < least_size_for_receipt) version = 0;
    }

    Pages map() const { return Pages::of_file(file.descriptor(), size, offset); }
    bool has_receipt(const CacheStore& store) const {
        return store.read_receipt(trailer.key, version) == trailer.checksum;
    }
    bool is_intact(const Pages& mapping) const {
        return hash_mapped_file(mapping.bytes().first(size - sizeof trailer.checksum), drop_pages) == trailer.checksum;
    }

    Trailer trailer{};
};

// The writer's file may have changed after it was hashed.
bool is_made_from(const DiskImage& image, std::span<const u8> guest) {
    std::vector<u8> bytes;
    return std::ranges::all_of(image.records(), [&](const DiskImage::Record& record) {
        const Region region = image.region(record, 0);
        bytes.clear();
        for (const GuestSpan& span : region.translation->parts().spans) {
            const auto piece = guest.subspan(region.pc + span.start, span.size);
            bytes.insert(bytes.end(), piece.begin(), piece.end());
        }
        return hash_bytes(bytes) == region.translation->guest_hash;
    });
}

// A region's spans also have code that it only looks at, beyond its exits.
void erase_covered(std::set<Key>& keys, const Region& region) {
    const Translation::Parts parts = region.translation->parts();
    const auto first_at = [&](u64 pc) { return keys.lower_bound({.pc = pc, .mode = region.translation->mode}); };
    std::set<Key> spared;
    for (const codegen::Crossing& exit : parts.exits) spared.insert(keys.extract(region.key_of(exit)));
    for (const GuestSpan& span : parts.spans) {
        keys.erase(first_at(region.pc + span.start), first_at(region.pc + span.start + span.size));
    }
    keys.merge(spared);
}

}  // namespace

DiskCache::DiskCache(const Options& options, std::string_view variant, const codegen::Patcher& patcher,
                     CodeCache& cache)
    : options_(options),
      patcher_(patcher),
      cache_(cache),
      identity_(hash_bytes({reinterpret_cast<const u8*>(variant.data()), variant.size()}, build_identity())) {}

DiskCache::Area* DiskCache::find(u64 pc, const memory::CodePage& page) {
    const auto found = areas_.upper_bound(pc);
    if (found == areas_.end() || found->second.start() > pc) return nullptr;
    Area& area = found->second;
    if (area.page.file == page.file && area.page.file_base == page.file_base) return &area;
    if (area.key == 0) areas_.erase(found);
    return nullptr;
}

DiskCache::Area* DiskCache::open(const memory::CodePage& page, bool may_attach) {
    auto next = areas_.upper_bound(page.mapping_start);
    while (next != areas_.end() && next->second.start() < page.mapping_end && next->second.key == 0) {
        next = areas_.erase(next);
    }
    if (next != areas_.end() && next->second.start() < page.mapping_end) return nullptr;
    Area& area = areas_[page.mapping_end] = {page};
    // A look costs more than translating a small piece. No library comes in this many, and a run that saves some
    // looks further the next time.
    constexpr u32 most_misses_in_one_file = 32;
    constexpr u64 small_piece = 4 * memory::guest_page_size;
    if (std::exchange(latest_file_, page.file) != page.file) misses_in_latest_file_ = 0;
    const bool is_worth_looking = misses_in_latest_file_ < most_misses_in_one_file || area.size() > small_piece;
    const std::unique_ptr<CacheStore> store = is_worth_looking ? CacheStore::open(options_.cache) : nullptr;
    if (store) area.key = key_of_area(*store, area);
    if (area.key != 0) open_image(*store, area, may_attach);
    misses_in_latest_file_ = area.image ? 0 : misses_in_latest_file_ + 1;
    return &area;
}

u64 DiskCache::key_of_area(const CacheStore& store, const Area& area) const {
    const std::span<const u8> bytes = guest_bytes(area);
    const bool is_fixed_throughout = area.page.mapping_end <= ir::fixed_address_limit;
    if (area.is_fixed() != is_fixed_throughout || area.size() > patcher_.geometry().guest_reach / 4) return 0;

    const u64 subject = hash_numbers({area.page.file, area.start() - area.page.file_base, area.size()});
    const u64 version = area.size() >= least_code_size_for_version ? area.page.file_version : 0;
    std::optional<u64> hash = store.read_receipt(subject, version);
    if (!hash) {
        // A mapping may reach past the end of its file.
        if (u8 last = 0; !try_copy(&last, &bytes.back(), 1)) return 0;
        hash = hash_mapped_file(bytes, drop_guest_pages);
        // What a debugger has written to this process is not in the file.
        const u64 start = area.page.mapping_bytes;
        if (version != 0 && !PageMap().may_any_be_private(start, start + area.size()))
            store.write_receipt(subject, version, *hash);
    }
    return hash_numbers({identity_, *hash, options_.lowest_image_address, area.is_fixed() ? area.start() : 0});
}

void DiskCache::open_image(const CacheStore& store, Area& area, bool may_attach) {
    const ImageFile file(store, area.key);
    if (!file.file) return;
    Pages mapping = may_attach ? map_in_place(file, file.trailer, area) : Pages();
    const bool is_in_place = static_cast<bool>(mapping);
    if (!is_in_place) mapping = file.map();
    if (!mapping) return;
    const DiskImage image({mapping.data(), mapping.size()});
    if (!file.has_receipt(store)) {
        area.has_bad_image = !file.is_intact(mapping) || !is_made_from(image, guest_bytes(area));
        if (area.has_bad_image) return;
        store.write_receipt(area.key, file.version, file.trailer.checksum);
        if (file.size > huge_page_size) drop_pages(mapping.bytes());
    }
    if (const u64 huge = align_down(file.trailer.stubs, huge_page_size); is_in_place && huge != 0) {
        system_call(SYS_madvise, mapping.data(), huge, MADV_HUGEPAGE);
    }
    area.mapping = std::move(mapping);
    area.image = image;
    area.is_attached = is_in_place && cache_.attach(image, area.start(), area.size());
}

Pages DiskCache::map_in_place(const CacheStore::Image& stored, const Trailer& trailer, Area& area) const {
    constexpr int attempts = 4;
    const u64 size = stored.size;
    if (cache_.has_two_views()) return {};
    const AddressRange linkable = cache_.linkable_range();
    for (int attempt = 0; attempt < (area.is_fixed() ? attempts : 1); ++attempt) {
        const u64 address = area.is_fixed() ? place_for_fixed_image(size, attempt) : area.start() - trailer.guest_start;
        const bool is_linkable = linkable.start <= address && address < linkable.end && size < linkable.end - address;
        if (!is_linkable || address < options_.lowest_image_address) break;
        const i64 result =
            system_call(SYS_mmap, address, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_NORESERVE | MAP_FIXED_NOREPLACE, stored.file.descriptor(), stored.offset);
        // Another distance would hardly help a larger image.
        area.is_crowded_out = result == -EEXIST && size < patcher_.geometry().guest_reach / 5;
        if (is_error(result)) continue;
        // QEMU 7.2 takes the address as a mere hint.
        Pages pages = Pages::adopt(reinterpret_cast<u8*>(result), size);
        if (pages.start() == address) return pages;
    }
    return {};
}

// Far enough below the guest's files to be out of their way, or else above all of its addresses.
u64 DiskCache::random_distance() const {
    const u64 reach = patcher_.geometry().guest_reach;
    const u64 distance = options_.lowest_image_address == 0 ? reach / 5 + random_number() % (reach / 5 * 2)
                                                            : -(reach / 4 + random_number() % (reach / 4));
    return align_down(distance, std::max<u64>(host_page_size(), 1 << 16));
}

// A program's files lie at the same distances from each other in every run, so images that are apart in this process
// will be apart in the next. One that has run in place stays there if it can, since other programs may use it too.
u64 DiskCache::choose_distance(const Area& area, Places& taken) const {
    constexpr int attempts = 16;
    const u64 size = expected_size(area);
    const u64 room_to_grow = size / 4;
    const auto place_at = [&](u64 distance) {
        return AddressRange{area.start() - distance, area.start() - distance + size + room_to_grow};
    };
    const auto is_taken = [&](AddressRange place) {
        return std::ranges::any_of(taken, [&](const auto& other) {
            return other.first != &area && other.second.start < place.end && place.start < other.second.end;
        });
    };
    const u64 offset_in_page = area.start() % host_page_size();
    u64 distance = area.is_attached ? area.image.trailer().guest_start : random_distance() + offset_in_page;
    for (int attempt = 0; attempt < attempts && is_taken(place_at(distance)); ++attempt)
        distance = random_distance() + offset_in_page;
    taken[&area] = place_at(distance);
    return distance;
}

// The image of a file with fixed addresses can lie anywhere that the cache's jumps reach. The room just below the cache
// is left to the guest's files or, above a guest that needs all low addresses, to the other images. 0 if none is left.
u64 DiskCache::place_for_fixed_image(u64 size, int attempt) const {
    const AddressRange linkable = cache_.linkable_range(), cache = cache_.range();
    const u64 left_to_guest = patcher_.geometry().guest_reach / 5;
    const AddressRange room = options_.lowest_image_address == 0
                                  ? AddressRange{linkable.start, cache.start - left_to_guest}
                                  : AddressRange{cache.end, linkable.end};
    const u64 first = align_up(room.start, huge_page_size);
    if (first + size >= room.end) return 0;
    // The images of libraries that are yet to run seldom come this far.
    if (attempt == 0) return first;
    return first + align_down(random_number() % (room.end - size - first), huge_page_size);
}

void DiskCache::note_translated(Area& area, const Region& region) {
    const auto is_inside = [&](const GuestSpan& span) {
        const u64 offset = region.pc + span.start - area.start();
        return offset < area.size() && span.size <= area.size() - offset;
    };
    if (area.key == 0 || !std::ranges::all_of(region.translation->parts().spans, is_inside)) return;
    area.added.push_back(&region);
    const Translation& translation = *region.translation;
    // It would only take the place of other cold code.
    const bool is_image_full = area.image.size() > largest_image() / 4 * 3;
    if (is_image_full && translation.tier == Tier::Cold) return;
    area.wasted_work += work_of_translating[static_cast<u8>(translation.tier)] * translation.guest_instructions;
}

void DiskCache::note_copied(Area& area, const Region& region) {
    if (area.is_crowded_out) area.wasted_work += work_of_copying * region.translation->guest_instructions;
}

bool DiskCache::discard(u64 start, u64 end) {
    bool found = false;
    for (auto next = areas_.upper_bound(start); next != areas_.end() && next->second.start() < end;) {
        Area& area = next->second;
        const bool is_covered = start <= area.start() && end >= area.page.mapping_end;
        if (area.is_attached) cache_.detach(area.start());
        found |= area.mapping.size() != 0;
        // What is left of a patched mapping does without the cache, instead of being hashed after every patch.
        if (area.key != 0) discarded_.push_back(std::exchange(area, {area.page}));
        next = is_covered ? areas_.erase(next) : std::next(next);
    }
    return found;
}

bool DiskCache::detach(u64 pc) {
    const auto found = areas_.upper_bound(pc);
    if (found == areas_.end() || found->second.start() > pc || !found->second.is_attached) return false;
    return discard(found->second.start(), found->first);
}

void DiskCache::unmap_discarded() {
    cache_.forget_detached();
    for (Area& area : std::exchange(discarded_, {})) {
        area.mapping = {};
        if (!area.added.empty()) unsaved_.push_back(std::move(area));
    }
}

template <typename Visitor>
void DiskCache::for_each_area(Visitor visit) {
    for (auto& [end, area] : areas_) visit(area);
    for (Area& area : discarded_) visit(area);
    for (Area& area : unsaved_) visit(area);
}

std::vector<std::pair<u64, u64>> DiskCache::outdated_areas() const {
    std::vector<std::pair<u64, u64>> outdated;
    const std::unique_ptr<CacheStore> store = CacheStore::open(options_.cache);
    for (const auto& [end, area] : areas_) {
        if (!store || area.key == 0 || area.has_bad_image) continue;
        const ImageFile stored(*store, area.key);
        if (stored.file && stored.trailer.checksum != area.image.trailer().checksum)
            outdated.emplace_back(area.start(), end);
    }
    return outdated;
}

std::vector<std::pair<u64, u64>> DiskCache::areas_with_images_in(u64 start, u64 end) const {
    std::vector<std::pair<u64, u64>> found;
    for (const auto& [area_end, area] : areas_) {
        if (area.mapping.start() < end && start < area.mapping.end()) found.emplace_back(area.start(), area_end);
    }
    return found;
}

bool DiskCache::is_due_for_promotion(const Region& region) const {
    return region.is_alive && region.counters && std::cmp_greater_equal(region.entry_count(), saved_threshold());
}

// What a hot region covers needs no other, though it keeps its counts. In address order, functions start at their
// heads.
void DiskCache::promote_for_later_runs(const std::function<std::optional<Region>(Key key)>& promote) {
    std::set<Key> keys;
    for (const auto& [end, area] : areas_) {
        if (area.wasted_work == 0) continue;
        for (const Region* region : area.added) {
            if (is_due_for_promotion(*region)) keys.insert(region->key());
        }
        for (const Region* region : area.added) {
            if (region->translation->tier == Tier::Hot) erase_covered(keys, *region);
        }
    }
    while (!keys.empty()) {
        if (const std::optional<Region> hot = promote(keys.extract(keys.begin()).value())) erase_covered(keys, *hot);
    }
}

// It leaves room for the images of the program's libraries.
u64 DiskCache::largest_image() const { return std::min(DiskImage::largest_size, options_.cache_size_limit / 2); }

i32 DiskCache::saved_threshold() const { return std::max(options_.hot_threshold / runs_to_repay_optimising, 1); }

void DiskCache::forget_new() {
    unsaved_.clear();
    for_each_area([](Area& area) {
        area.added.clear();
        area.wasted_work = 0;
    });
}

// Adding a little to a large image is not worth it every time. Doing so by chance, in proportion to the work that it
// would spare, keeps the two costs level without any record of earlier runs. Only a process that has run for much
// longer than saving takes counts on several later runs, or else a build's many short ones would mostly save.
void DiskCache::choose_images() {
    const u64 unnoticed_work = processor_nanoseconds() / nanoseconds_to_save_byte / 4;
    for_each_area([&](Area& area) {
        if (options_.saves_everything) return;
        if (area.wasted_work < work_of_new_file && !area.image && !area.has_bad_image) area.wasted_work = 0;
        if (area.wasted_work == 0 || !area.image) return;
        u64 work = area.wasted_work;
        for (const Region* region : area.added) {
            if (is_due_for_promotion(*region))
                work += work_of_translating[static_cast<u8>(Tier::Hot)] * region->translation->guest_instructions;
        }
        work = std::clamp(unnoticed_work, work / (2 * expected_runs), work);
        if (random_number() % area.image.trailer().stub_sites.offset >= work) area.wasted_work = 0;
    });
}

u64 DiskCache::bytes_to_save() {
    u64 bytes = 0;
    for_each_area([&](const Area& area) {
        if (area.wasted_work != 0) bytes += expected_size(area);
    });
    return bytes;
}

bool DiskCache::save() {
    std::unique_ptr<CacheStore> store;
    bool is_saved = true;
    Places taken;
    for (const auto& [end, area] : areas_) {
        if (area.is_attached && !area.is_fixed()) taken[&area] = {area.mapping.start(), area.mapping.end()};
    }
    for_each_area([&](Area& area) {
        if (area.wasted_work == 0) return;
        if (!store) store = CacheStore::open(options_.cache);
        if (store && publish(*store, area, area.is_fixed() ? area.start() : choose_distance(area, taken))) {
            area.has_bad_image = false;
        } else {
            is_saved = false;
        }
    });
    forget_new();
    if (store) store->trim(options_.cache_size_limit);
    return is_saved;
}

bool DiskCache::publish(const CacheStore& store, const Area& area, u64 guest_start) const {
    // Another process may have added to the image since this one opened it.
    const ImageFile file(store, area.key);
    const Pages mapping = area.has_bad_image ? Pages() : file.map();
    const bool is_usable = mapping && (file.has_receipt(store) || file.is_intact(mapping));
    const DiskImage old = is_usable ? DiskImage({mapping.data(), mapping.size()}) : DiskImage();
    const size_t old_count = old.records().size();
    const bool has_counted = old && area.mapping && area.image.trailer().checksum == old.trailer().checksum;

    u64 visits = 0;
    const auto region = [&](size_t index) {
        constexpr u64 visits_between_drops = 8192, most_kept_bytes = 64 << 20;
        if (index >= old_count) return cache_.saved_region(*area.added[index - old_count], area.start());
        if (mapping.size() > most_kept_bytes && ++visits % visits_between_drops == 0) drop_pages(mapping.bytes());
        SavedRegion saved = old.saved_region(old.records()[index]);
        if (has_counted && saved.region.counters)
            saved.region.counters = area.image.region(old.records()[index], 0).counters;
        return saved;
    };
    return store.write_image(area.key, options_.cache_size_limit, [&](const CacheStore::Writer& write) {
        return link_image(patcher_, {.key = area.key,
                                     .guest_start = guest_start,
                                     .guest_size = area.size(),
                                     .is_fixed = area.is_fixed(),
                                     .runtime = cache_.runtime(),
                                     .hot_threshold = saved_threshold(),
                                     .size_limit = largest_image(),
                                     .region_count = old_count + area.added.size(),
                                     .region = region,
                                     .write = write});
    });
}

}  // namespace transom::engine
