#include "memory/address_plan.h"

#include <sys/auxv.h>
#include <sys/resource.h>

#include <algorithm>

#include "support/bits.h"
#include "support/hash.h"
#include "support/system/pages.h"
#include "support/system/system_call.h"

namespace transom::memory {
namespace {

constexpr u64 mebibyte = 1 << 20;
constexpr u64 largest_page = 64 << 10;
constexpr u64 least_stack_room = 128 * mebibyte;  // As on Linux.

constexpr u64 lookup_table_room = 16 * mebibyte;
// Below this ceiling the guest has no addresses to spare for the code cache, which then lies above.
constexpr u64 scarce_addresses = u64{4} << 30;
// For the cache and, below it, the images of the guest's files.
constexpr u64 room_above_ceiling = 1024 * mebibyte;

u64 room_for_stack(u64 top) {
    rlimit limit{};
    system_call(SYS_prlimit64, 0, RLIMIT_STACK, nullptr, &limit);
    const u64 wanted = std::min<u64>(limit.rlim_cur, top) + stack_guard();
    return align_up(std::min(std::max(wanted, least_stack_room), top / 4), largest_page);
}

}  // namespace

AddressPlan::AddressPlan(AddressBounds bounds) {
    const u64 host_stack = align_down(first_host_stack().end, largest_page);
    const u64 host_image = align_down(getauxval(AT_PHDR), largest_page);
    // The kernel puts the mappings that it places itself below these two, so some room is left there.
    const u64 below_host = std::min(host_stack, host_image) - host_address_top() / 4096;

    ceiling = std::min(bounds.ceiling, host_address_top());
    usual_top = std::min(bounds.usual_top, ceiling);
    overflow_top = std::min(ceiling, below_host);

    // Sanitizers expect the stack and the libraries within the top hundredth of the address space.
    const auto random_distance = [&](u64 salt) {
        return align_down(hash_numbers({host_image, salt}) % (usual_top / 1024 + 1), host_page_size());
    };
    // A kernel has mapped little of its first stack, unless the arguments fill it. An emulator has mapped it all.
    const u64 in_use = align_down(reinterpret_cast<u64>(&bounds), largest_page);
    stacks_grow = !host_has_mapped(in_use - 4 * mebibyte, in_use);

    // Where there is room in the gap that the host keeps for its own stack, the kernel keeps that room clear.
    const u64 stack_room = room_for_stack(usual_top);
    const u64 in_host_gap = align_down(first_host_stack().start, largest_page);
    const u64 host_image_room = 16 * mebibyte;
    const bool fits_host_gap =
        stacks_grow && in_host_gap <= usual_top && in_host_gap - stack_room >= host_image + host_image_room;
    const u64 own_top = align_down(std::min(usual_top, below_host), largest_page);
    stack_top = fits_host_gap ? in_host_gap : own_top - random_distance(0);

    const u64 code_room = align_up(bounds.code_cache_size + lookup_table_room, largest_page);
    const u64 below_stack = std::min(stack_top - stack_room, own_top) - random_distance(1);
    const bool has_cache_above = ceiling <= scarce_addresses;
    own_code_bottom = has_cache_above ? align_up(ceiling, largest_page) + mebibyte : 0;
    code_cache_top = has_cache_above ? own_code_bottom + std::max(code_room, room_above_ceiling) : below_stack;
    mapping_top = has_cache_above ? below_stack : below_stack - code_room;
    heap_start = align_up(translator_zone(usual_top).end, largest_page) + random_distance(2);
}

}  // namespace transom::memory
