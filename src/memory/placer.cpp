#include "memory/placer.h"

#include <sys/mman.h>

#include <bit>

#include "memory/code_source.h"
#include "support/bits.h"
#include "support/system/pages.h"
#include "support/system/system_call.h"

namespace transom::memory {
namespace {

constexpr u64 lowest_address = 1 << 20;
constexpr u64 huge_page_size = 2 << 20;
constexpr u64 largest_huge_page_size = 1 << 30;

// The kernel looks for an overlap before it applies any limit, so no other error means that there is one.
bool host_has_any_of(u64 start, u64 end) {
    const i64 result = system_call(SYS_mmap, start, end - start, PROT_NONE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    if (!is_error(result)) system_call(SYS_munmap, result, end - start);
    return result == -EEXIST;
}

// Fills the gaps between two addresses that have room for `size` bytes. The kernel takes the highest gap that fits.
std::vector<Pages> plug_gaps(u64 bottom, u64 top, u64 size) {
    std::vector<Pages> plugs;
    for (u64 plug_size = std::max(std::bit_floor(top - bottom), size);;) {
        Pages plug(plug_size, PROT_NONE, Pages::Placement::Anywhere);
        if (plug && plug.end() > bottom && plug.end() <= top && (plug.start() >= bottom || plug_size == size)) {
            plugs.push_back(std::move(plug));
        } else if (plug_size == size) {
            return plugs;
        } else {
            plug_size = std::max(plug_size / 2, size);
        }
    }
}

}  // namespace

Placer::Placer(const AddressPlan& plan, MappingTable& table, u64 page_size)
    : plan_(plan), table_(table), page_size_(page_size) {
    start_afresh();
}

void Placer::start_afresh() {
    gaps_.release(0, plan_.ceiling);
    const AddressRange zone = translator_zone();
    gaps_.occupy(zone.start, zone.end);
    table_.for_each(0, plan_.ceiling, [&](const Area& area) {
        if (area.mapping.present) note(area);
    });
}

void Placer::note(const Area& area) {
    if (!area.mapping.present) return gaps_.release(area.start, area.end);
    const u64 guard = area.mapping.grows_down ? std::min(stack_guard(), area.start) : 0;
    gaps_.occupy(area.start - guard, area.end);
}

u64 Placer::alignment_for(u64 size, bool is_file) const {
    const u64 natural = std::min(size & -size, largest_huge_page_size);
    if (natural >= huge_page_size) return natural;
    return is_file && size >= huge_page_size ? huge_page_size : page_size_;
}

std::optional<u64> Placer::candidate(u64 size, u64 alignment) const {
    size = align_up(size, page_size_);
    const u64 padded = size + alignment - guest_page_size;
    std::optional<u64> end = gaps_.highest_fit(lowest_address, plan_.mapping_top, padded);
    if (!end) end = gaps_.highest_fit(plan_.usual_top, plan_.overflow_top, padded);
    if (!end) return std::nullopt;
    return align_down(*end - size, alignment);
}

// Finds the highest mapping in the range, so that the room on both sides of it stays in use.
void Placer::avoid_obstacle(u64 start, u64 end) {
    end = align_up(end, page_size_);
    while (end - start > page_size_) {
        const u64 middle = start + align_down((end - start) / 2, page_size_);
        if (host_has_any_of(middle, end)) {
            start = middle;
        } else {
            end = middle;
        }
    }
    gaps_.occupy(bottom_of_host_mappings(0, start), end);
}

i64 Placer::steer_kernel(u64 size, const std::function<i64()>& attempt) const {
    const auto attempt_below = [&](u64 top) {
        const i64 address = attempt();
        if (is_error(address) || address + size <= top) return std::pair{address, true};
        system_call(SYS_munmap, address, size);
        return std::pair{address, false};
    };
    const auto [first_choice, will_do] = attempt_below(plan_.usual_top);
    if (will_do) return first_choice;
    const std::vector<Pages> plugs = plug_gaps(plan_.mapping_top, first_choice + size, size);
    const auto [address, is_steered] = attempt_below(plan_.ceiling);
    return is_steered ? address : -ENOMEM;
}

i64 Placer::find_room(u64 size) {
    size = align_up(size, page_size_);
    return place(size, alignment_for(size, false), [&](u64 address) {
        return host_has_any_of(address, address + size) ? -EEXIST : static_cast<i64>(address);
    });
}

}  // namespace transom::memory
