// Disk images as part of the code cache.
//
// Attaching one does no work for its regions. An entry is adopted into the cache's own table when something outside the
// image first refers to it, and an exit when it first leads out of the image.
#include <algorithm>

#include "engine/cache/code_cache.h"

namespace transom::engine {

bool CodeCache::attach(const DiskImage& image, u64 guest_start, u64 guest_size) {
    const auto slot = std::ranges::find(image_slots(), 0, [](const ImageSlot& each) { return each.size.load(); });
    const size_t index = slot - image_slots().begin();
    if (index == most_images) return false;
    if (index == image_count_) new (&images_[index]) ImageSlot;
    ImageSlot& free = images_[index];
    free.image = image;
    free.guest_start = guest_start;
    free.start = reinterpret_cast<u64>(image.at(0));
    free.size = image.trailer().counters;
    if (index == image_count_) ++image_count_;
    attached_[guest_start + guest_size] = {&free};
    return true;
}

void CodeCache::detach(u64 guest_start) {
    const auto found = attached_.upper_bound(guest_start);
    const Attached& attached = found->second;
    for (const u32 exit : attached.exits) exits_[exit].site = 0;
    for (const Key key : attached.keys) {
        if (Entry& entry = *entries_.find(key); entry.is_adopted()) withdraw(key, entry);
    }
    detached_.push_back(attached.slot);
    discarded_bytes_ += attached.exits.size() * smallest_region;
    installed_bytes_ += attached.exits.size() * smallest_region;
    attached_.erase(found);
}

void CodeCache::forget_detached() {
    for (ImageSlot* slot : std::exchange(detached_, {})) slot->size = 0;
}

const CodeCache::ImageSlot* CodeCache::image_at(u64 host_address) const {
    for (const ImageSlot& slot : image_slots()) {
        if (const u64 size = slot.size; host_address - slot.start < size) return &slot;
    }
    return nullptr;
}

CodeCache::SavedEntry CodeCache::saved_entry(Key key) {
    const auto found = attached_.upper_bound(key.pc);
    if (found == attached_.end() || found->second.slot->guest_start > key.pc) return {};
    const ImageSlot& slot = *found->second.slot;
    return {&found->second, slot.image.find(key, slot.guest_start)};
}

CodeCache::Entry* CodeCache::adopt(Key key) {
    const auto [attached, saved] = saved_entry(key);
    if (!saved || !saved->code) return nullptr;
    const DiskImage& image = attached->slot->image;
    attached->keys.push_back(key);
    Entry& entry = entry_for(key);
    if (entry.owner) region(entry.owner).can_revive = false;
    entry.indirect = 0;
    entry.code = offset_of(image.at(saved->code));
    entry.owner = Entry::cold_image;
    if (saved->code < image.trailer().hot_end) {
        entry.owner = Entry::hot_image;
        if (saved->code == image.record(saved->region).code)
            entry.indirect = entry.code - geometry_.indirect_entry_size;
    }
    return &entry;
}

// Gives 0 if there is no room; the exit then stays as it is, which is merely slow.
u32 CodeCache::adopt_exit(Attached& attached, u32 site, Key target) {
    if (exit_count_ == exits_.size()) return 0;
    exits_[exit_count_] = {target, offset_of(attached.slot->image.at(site)), unlinked};
    attached.exits.push_back(exit_count_);
    return exit_count_++;
}

void CodeCache::adopt_incoming(Key key, Entry& entry) {
    const auto [attached, saved] = saved_entry(key);
    const DiskImage& image = attached->slot->image;
    for (u32 link = saved->incoming; link != 0; link = image.link(link).next) {
        if (const u32 exit = adopt_exit(*attached, image.link(link).site, key)) {
            exits_[exit].next_incoming = std::exchange(entry.incoming, exit);
        }
    }
}

bool CodeCache::is_attached(const ImageSlot& slot) const { return std::ranges::count(detached_, &slot) == 0; }

u32 CodeCache::site_of_stub(const ImageSlot& slot, u64 stub) const {
    return slot.image.site_of_stub((stub - slot.start - slot.image.trailer().stubs) / geometry_.exit_stub_size);
}

Key CodeCache::target_of_stub(const ImageSlot& slot, u64 stub) const {
    const u32 site = site_of_stub(slot, stub);
    const DiskImage::Record& record = slot.image.record_at(site);
    const Region region = slot.image.region(record, slot.guest_start);
    return region.key_of(
        *std::ranges::find(region.translation->parts().exits, site - record.code, &codegen::Crossing::offset));
}

}  // namespace transom::engine
