// The mmap family. Each call checks what only the address space knows, lets the host's kernel do the work and judge the
// remaining arguments, and records the result.
#include <sys/shm.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>

#include <mutex>

#include "memory/address_space.h"
#include "support/bits.h"
#include "support/system/system_call.h"

namespace transom::memory {
namespace {

constexpr int access_bits = PROT_READ | PROT_WRITE | PROT_EXEC;
constexpr int prot_sem = 8;

bool is_aligned(u64 address) { return address % guest_page_size == 0; }
u64 whole_pages(u64 size) { return align_up(size, guest_page_size); }

u64 mapped_size_of(const MapRequest& request) {
    if ((request.flags & MAP_HUGETLB) == 0) return whole_pages(request.size);
    constexpr unsigned default_huge_shift = 21;
    const unsigned shift = bit_field(request.flags, 31, 26);
    return align_up(request.size, u64{1} << (shift != 0 ? shift : default_huge_shift));
}

bool forbids_execution(int descriptor) {
    struct statfs status{};
    return system_call(SYS_fstatfs, descriptor, &status) == 0 && (status.f_flags & ST_NOEXEC) != 0;
}

int implied_protection(int protection, const Limits& limits) {
    return limits.reading_implies_executing && (protection & PROT_READ) ? protection | PROT_EXEC : protection;
}

Mapping with_protection(Mapping mapping, u64 protection) {
    mapping.protection = protection & access_bits;
    mapping.once_writable |= mapping.writable();
    return mapping;
}

}  // namespace

// Makes a host call that the handler of a userfaultfd may be told of. The kernel then waits until it has listened.
template <typename Call>
i64 AddressSpace::with_handler_free(u64 start, u64 end, Call call) {
    if (!has_fault_handlers_ || !has_fault_handler_in(start, end)) return call();
    forget_brought_in(start, end);
    mutex_.unlock();
    const i64 result = call();
    mutex_.lock();
    forget_brought_in(start, end);
    return result;
}

// Makes a host call that overwrites a range. Its gaps are claimed first, which fails where the translator is.
template <typename Call>
i64 AddressSpace::replace(u64 start, u64 end, Call call) {
    follow_stacks_into(start, end);
    i64 result = 0;
    u64 claimed_end = start;
    table_.for_each(start, end, [&](const Area& area) {
        if (area.mapping.present || is_error(result)) return;
        result = host_.claim_gap(area.start, area.end);
        if (result == -EEXIST && watcher_.ask_to_vacate(area)) result = host_.claim_gap(area.start, area.end);
        if (!is_error(result)) claimed_end = area.end;
    });
    if (result == -EEXIST) result = -ENOMEM;
    if (!is_error(result)) result = call();
    if (is_error(result)) {
        table_.for_each(start, claimed_end, [&](const Area& area) {
            if (!area.mapping.present) host_.release_gap(area.start, area.end);
        });
    }
    return result;
}

i64 AddressSpace::mmap(MapRequest request, const Limits& limits) {
    const std::lock_guard guard(mutex_);
    return map(request, limits);
}

i64 AddressSpace::map(MapRequest request, const Limits& limits) {
    const bool anonymous = (request.flags & MAP_ANONYMOUS) != 0;
    if (request.size >= address_limit) return -ENOMEM;
    request.size = mapped_size_of(request);
    if (request.flags & MAP_FIXED_NOREPLACE) request.flags &= ~MAP_FIXED;
    if (request.flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) {
        if (!is_in_reach(request.address, request.size)) return -ENOMEM;
        if (!is_aligned(request.address)) return -EINVAL;
    }

    const int implied = implied_protection(request.protection, limits);
    if (implied != request.protection && (anonymous || !forbids_execution(request.descriptor)))
        request.protection = implied;
    Mapping mapping = with_protection({.present = true}, request.protection);
    mapping.shared = request.is_shared();
    mapping.grows_down = (request.flags & MAP_GROWSDOWN) != 0;
    mapping.aliased = mapping.shared || mapping.grows_down || all_aliased_;
    if (!anonymous && mapping.executable() && forbids_execution(request.descriptor)) return -EPERM;

    const u64 replaced =
        request.flags & MAP_FIXED ? table_.usage_between(request.address, request.address + request.size).total : 0;
    const u64 growth = request.size - replaced;
    if (!fits(limits, growth, mapping.is_data() ? growth : 0)) return -ENOMEM;

    request.protection = mapping.host_protection();
    const u64 replaced_end = request.flags & MAP_FIXED ? request.address + request.size : 0;
    const ChangeUnderWay change(*this, {Change::Replacing, request.address, replaced_end});
    const i64 address = place(request);
    if (is_error(address)) return address;
    Area area{static_cast<u64>(address), address + request.size, mapping};
    if (!anonymous) attach_file(area, request);
    record_new(area);
    if ((future_locking_ & MCL_FUTURE) != 0 && lock_pages(area, future_locking_) != 0) {
        unmap(area.start, area.end);
        return -EAGAIN;
    }
    return address;
}

i64 AddressSpace::place(MapRequest request) {
    const bool wants_low = (request.flags & map_32bit) != 0;
    request.flags &= ~map_32bit;
    if (request.flags & MAP_FIXED) {
        const u64 start = request.address, end = start + request.size;
        return replace(start, end, [&] { return with_handler_free(start, end, [&] { return host_.mmap(request); }); });
    }
    if ((request.flags & MAP_FIXED_NOREPLACE) || request.size == 0) return host_.mmap(request);
    if (wants_low) return place_low(request);
    if (const i64 result = place_at_hint(request); result != -EEXIST) return result;

    // On larger host pages, a file must line up with them.
    const bool is_file = (request.flags & MAP_ANONYMOUS) == 0;
    const u64 offset_in_page = is_file ? align_down(request.offset % host_.page_size(), guest_page_size) : 0;
    const auto map_at = [&](u64 address) {
        MapRequest placed = request;
        placed.address = address;
        if (address != 0) placed.flags |= MAP_FIXED_NOREPLACE;
        return host_.mmap(placed);
    };
    const i64 result = placer_.place(offset_in_page + request.size, placer_.alignment_for(request.size, is_file),
                                     [&](u64 address) { return map_at(address + offset_in_page); });
    // An io_uring refuses to be told where.
    const bool may_insist = result == -EINVAL && is_file && !large_pages_;
    return may_insist ? placer_.steer_kernel(request.size, [&] { return map_at(0); }) : result;
}

// Fails with EEXIST if the hint cannot be met. The kernel judges that, since it may round the address up.
i64 AddressSpace::place_at_hint(const MapRequest& request) {
    constexpr u64 most_rounding = 2 << 20;
    const u64 hint = align_down(request.address, guest_page_size);
    if (hint == 0 || !is_in_reach(hint, request.size)) return -EEXIST;
    const Area there = table_.find(hint);
    if (there.mapping.present || there.end - hint < request.size) return -EEXIST;
    const i64 address = host_.mmap(request);
    if (is_error(address) || (address - hint < most_rounding && is_in_reach(address, request.size))) return address;
    host_.munmap(address, address + request.size, Strictness::Lenient);
    return -EEXIST;
}

i64 AddressSpace::place_low(MapRequest request) {
    constexpr u64 lowest_hint = 0x10000;
    const u64 high = std::min(u64{2} << 30, plan_.mapping_top);
    const u64 low = align_down(high / 2, guest_page_size);
    const u64 hint = align_down(request.address, guest_page_size);
    const bool meets_hint = hint >= lowest_hint && table_.first_gap(hint, high, request.size) == hint;
    const std::optional<u64> address = meets_hint ? hint : table_.first_gap(low, high, request.size);
    if (!address) return -ENOMEM;
    request.address = *address;
    request.flags |= MAP_FIXED_NOREPLACE;
    return host_.mmap(request);
}

i64 AddressSpace::munmap(u64 address, u64 size, Strictness strictness) {
    if (!is_aligned(address) || size == 0 || !is_in_reach(address, size)) return -EINVAL;
    const std::lock_guard guard(mutex_);
    return unmap(address, address + whole_pages(size), strictness);
}

i64 AddressSpace::unmap(u64 start, u64 end, Strictness strictness) {
    follow_stacks_into(start, end);
    while (start < end) {
        const Area first = table_.find(start);
        if (!first.mapping.present) {
            start = first.end;
            continue;
        }
        const u64 stop = end_of_mapped(start, end);
        const ChangeUnderWay change(*this, {Change::Removing, start, stop});
        const auto call = [&] { return host_.munmap(start, stop, strictness); };
        if (const i64 error = with_handler_free(start, stop, call)) return error;
        record_new({start, stop});
        start = stop;
    }
    return 0;
}

i64 AddressSpace::mprotect(u64 address, u64 size, u64 protection, const Limits& limits) {
    if (!is_aligned(address) || (protection & PROT_GROWSUP) != 0) return -EINVAL;
    if (size == 0) return 0;
    if (!is_in_reach(address, size)) return -ENOMEM;
    if ((protection & ~u64{access_bits | prot_sem | PROT_GROWSDOWN}) != 0) return -EINVAL;

    const std::lock_guard guard(mutex_);
    const u64 end = address + whole_pages(size);
    follow_stacks_into(address, end);
    if (protection & PROT_GROWSDOWN) {
        follow_stacks();
        const Area stack = table_.find(address);
        if (!stack.mapping.grows_down) return stack.mapping.present ? -EINVAL : -ENOMEM;
        address = stack.start;
    }
    const int access = implied_protection(protection & access_bits, limits);
    i64 result = 0;
    table_.for_each(address, end, [&](const Area& area) {
        if (result == 0) result = area.mapping.present ? protect(area, access, limits) : -ENOMEM;
    });
    return result;
}

// A loader in the guest reads or maps code into writable memory, and protects it before it first runs. From then on it
// is as constant as a library, so the disk cache can know it by its content.
bool AddressSpace::is_freshly_loaded_code(const Area& area) const {
    // A compiler's output is never the same twice and would only fill the cache. It comes in smaller pieces than this.
    constexpr u64 least_size_without_file = 128 << 10;
    const Mapping mapping = area.mapping;
    const bool is_now_constant =
        mapping.executable() && mapping.once_writable && !mapping.writable() && !mapping.aliased;
    const bool looks_loaded = mapping.backing != 0 || area.size() >= least_size_without_file;
    // The cache reads the bytes in place, which a larger host page may not allow.
    return is_now_constant && !mapping.has_run && looks_loaded && host_.page_size() == guest_page_size;
}

i64 AddressSpace::protect(const Area& area, int protection, const Limits& limits) {
    const Mapping old = area.mapping;
    Mapping changed = with_protection(old, protection);
    if (changed.protection == old.protection) return 0;
    changed.has_run |= watcher_.is_watching(area);
    if (is_freshly_loaded_code({area.start, area.end, changed})) {
        changed.once_writable = false;
        changed.is_loaded_code = true;
    }
    if (changed.is_data() && !old.is_data() && !fits(limits, 0, area.size())) return -ENOMEM;

    // Translations survive if the pages stay executable and the watcher has had its eye on them.
    const bool keeps_code = changed.executable() && (old.aliased || changed.once_writable == old.once_writable);
    if (keeps_code && changed.writable()) watcher_.open_all(area);
    const ChangeUnderWay change(*this, {Change::Protecting, area.start, area.end});
    if (const i64 error = host_.mprotect(area.start, area.end, changed.host_protection())) return error;
    if (!keeps_code) watcher_.forget(area);
    record({area.start, area.end, changed});
    return 0;
}

i64 AddressSpace::mremap(u64 address, u64 old_size, u64 new_size, u64 flags, u64 new_address, const Limits& limits) {
    const bool fixed = (flags & MREMAP_FIXED) != 0;
    const bool keeps_source = (flags & MREMAP_DONTUNMAP) != 0;
    old_size = whole_pages(old_size);
    new_size = whole_pages(new_size);
    if ((flags & ~u64{MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP}) != 0 || !is_aligned(address) ||
        new_size == 0 || new_size >= address_limit || old_size >= address_limit) {
        return -EINVAL;
    }
    if ((fixed || keeps_source) && (flags & MREMAP_MAYMOVE) == 0) return -EINVAL;
    if (keeps_source && old_size != new_size) return -EINVAL;
    if (fixed && (!is_aligned(new_address) || !is_in_reach(new_address, new_size) ||
                  (address + old_size > new_address && new_address + new_size > address))) {
        return -EINVAL;
    }

    const std::lock_guard guard(mutex_);
    if (address >= address_limit || end_of_mapped(address, address + 1) == address) return -EFAULT;
    const Area source{address, address + std::min(old_size, new_size), table_.find(address).mapping};
    if (const i64 error = unmap(source.end, address + old_size)) return error;
    if (!fixed && !keeps_source && new_size <= old_size) return address;
    if (end_of_mapped(source.start, source.end) != source.end) return -EFAULT;

    const u64 replaced = fixed ? table_.usage_between(new_address, new_address + new_size).total : 0;
    const u64 growth = std::max(keeps_source ? new_size : new_size - source.size(), replaced) - replaced;
    if (!fits(limits, growth, source.mapping.is_data() ? growth : 0)) return -ENOMEM;

    // Closed pages split the host's mapping, and would take their protection along.
    watcher_.open_all(source);
    // Nobody else knows where it goes, so to them it is gone.
    const bool may_leave = (flags & MREMAP_MAYMOVE) != 0 && !keeps_source;
    const ChangeUnderWay change(*this, {Change::Removing, source.start, may_leave ? source.end : 0});
    const auto call = [&] { return move_to(source, new_address, new_size, flags); };
    const i64 result =
        fixed ? replace(new_address, new_address + new_size, call) : grow_or_move(source, new_size, flags, new_address);
    if (!is_error(result)) record_move(source, result, new_size, keeps_source);
    return result;
}

i64 AddressSpace::move_to(const Area& source, u64 target, u64 new_size, u64 flags) {
    const auto call = [&] { return host_.mremap(source.start, source.size(), new_size, flags | MREMAP_FIXED, target); };
    if (!has_fault_handlers_) return call();
    // No other task may choose that place while the lock is free.
    placer_.note({target, target + new_size, source.mapping});
    const Area heard_of = has_fault_handler_in(source.start, source.end) ? source : Area{target, target + new_size};
    const i64 result = with_handler_free(heard_of.start, heard_of.end, call);
    if (is_error(result)) placer_.start_afresh();
    return result;
}

i64 AddressSpace::grow_or_move(const Area& source, u64 new_size, u64 flags, u64 hint) {
    const auto is_free = [&](u64 start, u64 size) {
        return is_in_reach(start, size) && table_.first_gap(start, start + size, size) == start;
    };
    const auto move = [&](u64 target) { return move_to(source, target, new_size, flags); };

    if (flags & MREMAP_DONTUNMAP) {
        if (!is_aligned(hint)) return -EINVAL;
        const bool may_meet_hint = hint != 0 && is_free(hint, new_size);
        const i64 result = may_meet_hint ? replace(hint, hint + new_size, [&] { return move(hint); }) : -ENOMEM;
        if (!is_error(result)) return result;
    } else {
        const bool may_stay = is_free(source.end, new_size - source.size());
        const i64 result = may_stay ? host_.mremap(source.start, source.size(), new_size, 0, 0) : -ENOMEM;
        if (result != -ENOMEM || (flags & MREMAP_MAYMOVE) == 0) return result;
    }
    // Keeping the place within a larger host page spares a copy.
    const u64 offset_in_page = source.start % host_.page_size();
    const i64 room = placer_.find_room(offset_in_page + new_size);
    return is_error(room) ? room : move(room + offset_in_page);
}

void AddressSpace::record_move(const Area& from, u64 to, u64 new_size, bool keeps_source) {
    const u64 distance = to - from.start;
    // An empty source, which duplicates a shared mapping, still has a first page to go by.
    const u64 end = std::max(from.end, from.start + guest_page_size);
    table_.for_each(from.start, end, [&](const Area& area) {
        Area moved{area.start + distance, area.end == end ? to + new_size : area.end + distance, area.mapping};
        if (distance != 0 && area.mapping.backing != 0) {
            Backing backing = table_.backing(area.mapping);
            backing.base += distance;
            moved.mapping.backing = table_.add_backing(backing);
        }
        record_new(moved);
        if (keeps_source) watcher_.forget(area);
    });
    if (distance != 0 && !keeps_source && from.size() != 0) record_new({from.start, from.end});
}

i64 AddressSpace::madvise(u64 address, u64 size, int advice) {
    if (!is_aligned(address) || whole_pages(size) < size || address + whole_pages(size) < address) return -EINVAL;
    const std::lock_guard guard(mutex_);
    const u64 end = address + whole_pages(size);
    follow_stacks_into(address, end);
    i64 error = 0;
    bool has_gap = false;
    table_.for_each(address, end, [&](const Area& area) {
        has_gap |= !area.mapping.present;
        if (error != 0 || !area.mapping.present) return;
        if (advice == MADV_POPULATE_WRITE) watcher_.open_all(area);
        error = with_handler_free(area.start, area.end, [&] { return host_.madvise(area.start, area.end, advice); });
        if (error == 0) advise(area, advice);
    });
    // With no pages to work on, the kernel only judges the advice.
    if (error == 0 && (has_gap || size == 0)) error = host_.madvise(address, address, advice);
    return error == 0 && has_gap ? -ENOMEM : error;
}

void AddressSpace::advise(Area area, int advice) {
    switch (advice) {
        case MADV_DONTNEED:
        case madv_dontneed_locked:
        case MADV_FREE:
        case MADV_REMOVE:
        case madv_guard_install:
            watcher_.open_all(area);
            watcher_.forget(area);
            return;
        case MADV_DONTDUMP:
        case MADV_DODUMP: area.mapping.omitted_from_core = advice == MADV_DONTDUMP; return record(area);
        case MADV_DONTFORK:
        case MADV_DOFORK: area.mapping.dropped_by_fork = advice == MADV_DONTFORK; break;
        case MADV_WIPEONFORK:
        case MADV_KEEPONFORK: area.mapping.wiped_by_fork = advice == MADV_WIPEONFORK; break;
        default: return;
    }
    has_fork_advice_ = true;
    record(area);
}

i64 AddressSpace::shmat(int id, u64 address, int flags, const Limits& limits) {
    shmid_ds segment{};
    if (const i64 error = system_call(SYS_shmctl, id, IPC_STAT, &segment)) return error;
    const u64 size = whole_pages(segment.shm_segsz);
    if (flags & SHM_RND) address = align_down(address, guest_page_size);
    if (!is_aligned(address) || !is_in_reach(address, size)) return -EINVAL;

    const std::lock_guard guard(mutex_);
    if (!fits(limits, size, 0)) return -ENOMEM;
    const bool replaces = (flags & SHM_REMAP) != 0;
    if (address == 0) {
        const i64 room = replaces ? -EINVAL : placer_.find_room(size);
        if (is_error(room)) return room;
        address = room;
    }
    const auto call = [&] { return host_.shmat(id, address, size, flags & ~SHM_EXEC); };
    const i64 result = replaces ? replace(address, address + size, call) : call();
    if (is_error(result)) return result;

    const u64 start = result;
    const int protection = PROT_READ | (flags & SHM_RDONLY ? 0 : PROT_WRITE) | (flags & SHM_EXEC ? PROT_EXEC : 0);
    Mapping mapping =
        with_protection({.present = true, .shared = true, .aliased = true}, implied_protection(protection, limits));
    mapping.backing = table_.add_backing({.base = start, .segment_size = size});
    record_new({start, start + size, mapping});
    return result;
}

i64 AddressSpace::shmdt(u64 address) {
    const std::lock_guard guard(mutex_);
    if (const i64 error = host_.shmdt(address)) return error;
    // The kernel has removed what was left of the segment, even if its first pages were gone.
    for (u64 next = address, end = address_limit; next < end;) {
        const Area area = table_.find(next);
        const Backing backing = table_.backing(area.mapping);
        if (backing.segment_size != 0 && backing.base == address) {
            end = address + backing.segment_size;
            record_new({area.start, area.end});
        }
        next = area.end;
    }
    return 0;
}

// Only shared mappings can be remapped, and their records do not depend on the offset.
i64 AddressSpace::remap_file_pages(u64 address, u64 size, u64 protection, u64 first_page, int flags) {
    address = align_down(address, guest_page_size);
    size = align_down(size, guest_page_size);
    if (protection != 0 || size == 0 || !is_in_reach(address, size)) return -EINVAL;
    const std::lock_guard guard(mutex_);
    if (end_of_mapped(address, address + size) != address + size) return -EINVAL;
    if (const i64 error = host_.remap_file_pages(address, address + size, first_page, flags)) return error;
    table_.for_each(address, address + size, [&](const Area& area) { watcher_.forget(area); });
    return 0;
}

i64 AddressSpace::adopt(u64 address, u64 size) {
    const std::lock_guard guard(mutex_);
    const i64 room = placer_.find_room(size);
    const i64 start =
        is_error(room) ? room : system_call(SYS_mremap, address, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, room);
    if (is_error(start)) return start;
    host_.adopt(start, start + size);
    Mapping mapping = with_protection({.present = true, .shared = true, .aliased = true}, PROT_READ | PROT_WRITE);
    // A backing of its own keeps it apart from its neighbours.
    mapping.backing = table_.add_backing({.base = static_cast<u64>(start)});
    record_new({static_cast<u64>(start), start + size, mapping});
    return start;
}

void AddressSpace::disown(u64 address) {
    const std::lock_guard guard(mutex_);
    const Area area = table_.find(address);
    if (area.mapping.shared) unmap(address, area.end);
}

void AddressSpace::set_heap(u64 start, u64 end) {
    const std::lock_guard guard(mutex_);
    heap_start_ = start;
    heap_end_ = end;
}

u64 AddressSpace::brk(u64 address, const Limits& limits) {
    const std::lock_guard guard(mutex_);
    if (address < heap_start_ || address >= address_limit || address - heap_start_ > limits.data) return heap_end_;
    const u64 old_top = whole_pages(heap_end_);
    const u64 new_top = whole_pages(address);
    const MapRequest growth{old_top, new_top - old_top, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE};
    if (!is_error(new_top > old_top ? map(growth, limits) : unmap(new_top, old_top))) heap_end_ = address;
    return heap_end_;
}

i64 AddressSpace::lock_pages(const Area& area, int flags) {
    // Inaccessible pages cannot be brought in, which mlock2 would report and mlockall does not.
    const bool on_fault = (flags & MCL_ONFAULT) != 0 || area.mapping.protection == PROT_NONE;
    return host_.mlock2(area.start, area.end, on_fault ? MLOCK_ONFAULT : 0);
}

// The host's mlockall would lock the code cache too.
i64 AddressSpace::mlockall(int flags) {
    if ((flags & ~(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT)) != 0 || (flags & ~MCL_ONFAULT) == 0) return -EINVAL;
    const std::lock_guard guard(mutex_);
    follow_stacks();
    i64 error = system_call(SYS_mlock, 0, 0);
    table_.for_each(0, flags & MCL_CURRENT ? address_limit : 0, [&](const Area& area) {
        if (error == 0 && area.mapping.present) error = lock_pages(area, flags);
    });
    if (error != 0) system_call(SYS_munlockall);
    future_locking_ = error == 0 ? flags : 0;
    return error;
}

i64 AddressSpace::munlockall() {
    const std::lock_guard guard(mutex_);
    future_locking_ = 0;
    return system_call(SYS_munlockall);
}

}  // namespace transom::memory
