#include "linux/guest/x86/descriptor_calls.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "guest/x86/segments.h"
#include "linux/abi/guest_access.h"

namespace transom::os::x86 {
namespace {

using namespace guest::x86;

// The kernel's user_desc.
struct Description {
    u32 number = 0;
    u32 base = 0;
    u32 limit = 0;
    u32 is_32_bit : 1 = 0;
    u32 expands_down : 1 = 0;
    u32 is_code : 1 = 0;
    u32 lacks_second_right : 1 = 0;
    u32 counts_pages : 1 = 0;
    u32 is_absent : 1 = 0;
    u32 for_software : 1 = 0;
    u32 unused : 25 = 0;

    bool says_nothing() const {
        return !(base | limit | is_32_bit | expands_down | is_code | counts_pages | for_software);
    }
    bool is_empty() const { return says_nothing() && lacks_second_right && is_absent; }
    bool is_zero() const { return says_nothing() && !lacks_second_right && !is_absent; }

    u64 descriptor() const {
        return std::bit_cast<u64>(Descriptor{.limit_low = limit & 0xffff,
                                             .base_low = base & 0xff'ffff,
                                             .is_accessed = 1,
                                             .has_second_right = !lacks_second_right,
                                             .expands_down = expands_down,
                                             .is_code = is_code,
                                             .is_memory = 1,
                                             .privilege = privilege_bits,
                                             .is_present = !is_absent,
                                             .limit_high = limit >> 16 & 15,
                                             .for_software = for_software,
                                             .is_32_bit = is_32_bit,
                                             .counts_pages = counts_pages,
                                             .base_high = base >> 24});
    }
};

constinit std::atomic<bool> has_local_table = false;

void reload_users(State& state, u16 selector) {
    using enum Segment;
    for (const Segment segment : {Ds, Es, Fs, Gs}) {
        const u16 loaded = state[segment].selector;
        if ((loaded | privilege_bits) == (selector | privilege_bits)) load_or_clear(state, segment, loaded);
    }
}

i64 read_local_table(u64 address, u64 size) {
    if (!has_local_table) return 0;
    const std::vector<u64> table(local_descriptors.begin(), local_descriptors.end());
    size = std::min(size, table.size() * sizeof(u64));
    return copy_to_guest(address, table.data(), size) ? -EFAULT : static_cast<i64>(size);
}

i64 write_local_table(State& state, u64 address, u64 size, bool is_older) {
    if (size != sizeof(Description)) return -EINVAL;
    std::optional<Description> given = read_guest<Description>(address);
    if (!given) return -EFAULT;
    const bool is_conforming = given->is_code && given->expands_down;
    if (given->number >= local_descriptors.size() || (is_conforming && (is_older || !given->is_absent))) return -EINVAL;
    const bool clears = given->is_empty() || (is_older && given->base == 0 && given->limit == 0);
    if (is_older) given->for_software = 0;
    local_descriptors[given->number] = clears ? 0 : given->descriptor();
    has_local_table = true;
    reload_users(state, given->number << 3 | 4);
    return 0;
}

}  // namespace

i64 set_thread_area(State& state, u64 address, bool may_choose, std::optional<u32> entry) {
    const std::optional<Description> given = read_guest<Description>(address);
    if (!given) return -EFAULT;
    const bool clears = given->is_empty() || given->is_zero();
    if (!clears && (!given->is_32_bit || given->is_code || given->is_absent)) return -EINVAL;
    auto& table = state.thread_descriptors;
    u32 index = entry.value_or(given->number) - first_thread_descriptor;
    if (given->number == ~u32{0} && may_choose) {
        index = std::ranges::find(table, 0) - table.begin();
        if (index == table.size()) return -ESRCH;
        if (const i64 error = write_guest(address, index + first_thread_descriptor)) return error;
    }
    if (index >= table.size()) return -EINVAL;
    table[index] = clears ? 0 : given->descriptor();
    reload_users(state, (index + first_thread_descriptor) << 3);
    return 0;
}

i64 get_thread_area(const State& state, u64 address, std::optional<u32> entry) {
    const std::optional<u32> number = entry ? entry : read_guest<u32>(address);
    if (!number) return -EFAULT;
    if (*number - first_thread_descriptor >= state.thread_descriptors.size()) return -EINVAL;
    const Descriptor found = descriptor_of(state, *number << 3);
    return write_guest(address, Description{.number = *number,
                                            .base = found.base(),
                                            .limit = found.raw_limit(),
                                            .is_32_bit = static_cast<bool>(found.is_32_bit),
                                            .expands_down = static_cast<bool>(found.expands_down),
                                            .lacks_second_right = !found.has_second_right,
                                            .counts_pages = static_cast<bool>(found.counts_pages),
                                            .is_absent = !found.is_present,
                                            .for_software = static_cast<bool>(found.for_software)});
}

i64 modify_local_table(State& state, int operation, u64 address, u64 size) {
    enum Operation { Read = 0, WriteOlder = 1, ReadDefault = 2, Write = 0x11 };
    constexpr std::array<u8, 128> default_table{};
    switch (operation) {
        case Read: return read_local_table(address, size);
        case ReadDefault:
            size = std::min(size, default_table.size());
            return copy_to_guest(address, default_table.data(), size) ? -EFAULT : static_cast<i64>(size);
        case Write:
        case WriteOlder: return write_local_table(state, address, size, operation == WriteOlder);
        default: return -ENOSYS;
    }
}

}  // namespace transom::os::x86
