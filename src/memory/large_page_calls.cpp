// The mmap family on larger host pages. The host's kernel works on the host pages that a range has to itself; what
// shares a host page with a neighbour is filled and copied by hand.
#include <elf.h>
#include <sys/shm.h>
#include <sys/stat.h>

#include <algorithm>
#include <mutex>

#include "memory/large_pages.h"
#include "memory/mapping_table.h"
#include "support/system/system_call.h"

namespace transom::memory {
namespace {

constexpr int read_write = PROT_READ | PROT_WRITE;
constexpr int private_anonymous = MAP_PRIVATE | MAP_ANONYMOUS;
constexpr int placing_flags = MAP_FIXED | MAP_FIXED_NOREPLACE;
constexpr int move_over = MREMAP_MAYMOVE | MREMAP_FIXED;
constexpr u64 no_descriptor = -1;
constexpr u64 lowest_hint = 0x10000;

int readable_if_writable(int protection) { return protection & PROT_WRITE ? read_write : protection; }

bool is_elf_file(int descriptor) {
    struct stat status{};
    std::array<char, SELFMAG> magic{};
    return system_call(SYS_fstat, descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
           system_call(SYS_pread64, descriptor, magic.data(), magic.size(), 0) == SELFMAG &&
           std::memcmp(magic.data(), ELFMAG, SELFMAG) == 0;
}

}  // namespace

i64 LargePages::mmap(MapRequest request) {
    const bool is_anonymous = (request.flags & MAP_ANONYMOUS) != 0;
    const bool is_private = (request.flags & MAP_TYPE) == MAP_PRIVATE;
    if (request.offset % guest_page_size != 0) return -EINVAL;
    if (request.flags & MAP_HUGETLB) return -ENOMEM;
    if (is_anonymous) request.offset = 0;
    request.protection = readable_if_writable(request.protection);

    const std::lock_guard guard(mutex_);
    if (!spare_mappings_.restock()) return -ENOMEM;
    std::shared_ptr<View> view;
    if (!is_anonymous || !is_private) {
        view = std::make_shared<View>();
        if (const i64 error = open_view(request, *view)) return error;
    }
    if (request.size == 0) return -EINVAL;
    const u64 offset_in_page = request.offset % page_size_;
    const i64 address = choose_address(request, offset_in_page);
    if (is_error(address)) return address;
    request.address = address;

    // No correct program stores to what a loader has mapped read-only.
    const bool is_image = !is_anonymous && is_private && is_elf_file(request.descriptor);
    const GuestPage page{true, static_cast<u64>(request.protection), !is_image, !is_private};
    const i64 error = install(request, page, std::move(view), address - offset_in_page);
    return error != 0 ? error : address;
}

// The host judges the descriptor and the flags here.
i64 LargePages::open_view(const MapRequest& request, View& view) {
    view.memory = ++view_count_;
    view.pages = reserve(std::max(ceiling(request.offset % page_size_ + request.size), page_size_));
    if (!view.pages) return -ENOMEM;
    view.is_writable = request.is_shared() && (request.protection & PROT_WRITE) != 0;
    const int flags = (request.flags & ~(placing_flags | MAP_LOCKED | MAP_POPULATE)) | MAP_FIXED;
    const i64 result =
        call_host(SYS_mmap, {view.pages.start(), view.pages.end()}, view.is_writable ? read_write : PROT_READ, flags,
                  request.descriptor, floor(request.offset));
    return is_error(result) ? result : 0;
}

// Where there is a choice, a file lines up with the host's pages. The host pages are claimed on return.
i64 LargePages::choose_address(const MapRequest& request, u64 offset_in_page) {
    const u64 wish = align_down(request.address, guest_page_size);
    const bool is_in_reach = wish < address_limit;
    if (request.flags & MAP_FIXED) {
        const i64 error = claim(wish, wish + request.size);
        return error == 0 ? static_cast<i64>(wish) : error == -EEXIST ? -ENOMEM : error;
    }
    if (request.flags & MAP_FIXED_NOREPLACE) {
        if (!is_in_reach) return -ENOMEM;
        if (wish != request.address) return -EINVAL;
        const i64 error = has_pages(wish, wish + request.size) ? -EEXIST : claim(wish, wish + request.size);
        return error == 0 ? static_cast<i64>(wish) : error;
    }
    const bool would_be_displaced = request.is_shared() && (wish % page_size_ != offset_in_page ||
                                                            has_pages(floor(wish), ceiling(wish + request.size)));
    if (wish >= lowest_hint && is_in_reach && !would_be_displaced && !has_pages(wish, wish + request.size) &&
        claim(wish, wish + request.size) == 0) {
        return static_cast<i64>(wish);
    }
    Pages pages = reserve(ceiling(offset_in_page + request.size), Pages::Placement::Anywhere);
    if (!pages) return -ENOMEM;
    set_backing({pages.start(), pages.end()}, Backing::Vacant, PROT_NONE);
    return reinterpret_cast<i64>(pages.release() + offset_in_page);
}

// Takes the host pages of a range that the guest does not have yet, which fails where the translator is.
i64 LargePages::claim(u64 start, u64 end) {
    for (const Range& run : host_runs(start, end)) {
        if (host_at(run.start).backing != Backing::Unmapped) continue;
        const i64 result = call_host(SYS_mmap, run, PROT_NONE, private_anonymous | MAP_FIXED_NOREPLACE, no_descriptor);
        if (is_error(result)) {
            if (run.start > start) settle(start, run.start);
            return result;
        }
        set_backing(run, Backing::Vacant, PROT_NONE);
    }
    return 0;
}

// Puts a new mapping into claimed host pages. Without a descriptor, even pages that line up come from the view.
i64 LargePages::install(const MapRequest& request, GuestPage page, std::shared_ptr<View> view, u64 base) {
    const u64 start = request.address;
    const u64 end = start + request.size;
    const Range own = exclusive_part(start, end);
    const bool maps_file = (request.flags & MAP_ANONYMOUS) == 0 && base % page_size_ == 0;
    const bool is_copied = view && !maps_file && !page.shared;

    if (own.size() != 0) {
        int protection = is_copied ? read_write : page.protection;
        int flags = (request.flags & ~placing_flags) | MAP_FIXED;
        Backing backing = page.shared ? Backing::Shared : Backing::PrivateFile;
        if (!maps_file) {
            if (page.shared) protection = PROT_NONE;
            flags = (flags & ~MAP_TYPE) | private_anonymous;
            backing = page.shared ? Backing::Vacant : Backing::Anonymous;
        }
        const i64 result = call_host(SYS_mmap, own, protection, flags, maps_file ? request.descriptor : no_descriptor,
                                     maps_file ? floor(request.offset) + (own.start - base) : 0);
        if (is_error(result)) {
            settle(start, end);
            return result;
        }
        set_backing(own, backing, protection);
        set_guest(own.start, own.end, {});
    }

    if (view) page.source_address = reinterpret_cast<u64>(new Source{std::move(view), base});
    set_guest(start, end, page);
    if (is_copied || (!page.shared && own.size() == 0)) {
        refill(start, end);
    } else if (!page.shared) {
        refill(start, own.start);
        refill(own.end, end);
    }
    return settle(start, end);
}

// Gives private pages their first contents.
void LargePages::refill(u64 start, u64 end) {
    for (u64 address = start; address < end; address += guest_page_size) {
        const Source* const source = guest_at(address).source();
        u8* const bytes = contents(address, PROT_WRITE);
        if (!source || !direct::try_copy(bytes, reinterpret_cast<void*>(source->in_view(address)), guest_page_size)) {
            std::memset(bytes, 0, guest_page_size);
        }
    }
}

i64 LargePages::munmap(u64 start, u64 end, Strictness strictness) {
    const std::lock_guard guard(mutex_);
    // A loader trims what it has reserved after an image.
    const GuestPage before = guest_at(start - 1);
    return unmap(start, end, before.present && !before.strict ? Strictness::Lenient : strictness);
}

i64 LargePages::unmap(u64 start, u64 end, Strictness strictness) {
    set_guest(start, end, {.strict = strictness == Strictness::Strict});
    return settle(start, end);
}

i64 LargePages::protect(u64 start, u64 end, int protection, Strictness at_least) {
    const std::lock_guard guard(mutex_);
    const std::vector<GuestRun> runs = guest_runs(start, end);
    for (const GuestRun& run : runs) {
        if (!run.page.shared || (protection & PROT_WRITE) == 0) continue;
        View& view = *run.page.source()->view;
        const i64 error =
            view.is_writable ? 0 : call_host(SYS_mprotect, {view.pages.start(), view.pages.end()}, read_write);
        if (error != 0) return error;
        view.is_writable = true;
    }

    // A loader protects the gaps in an image and the start of its data. Anything else is the program's own doing.
    const bool is_loading = ((guest_at(start - 1).protection | protection) & PROT_WRITE) == 0;
    for (GuestRun run : runs) {
        run.page.protection = readable_if_writable(protection);
        run.page.strict |= !is_loading || at_least == Strictness::Strict;
        set_guest(run.start, run.end, run.page);
    }
    const i64 error = settle(start, end);
    if (error == 0) return 0;
    for (const GuestRun& run : runs) set_guest(run.start, run.end, run.page);
    settle(start, end);
    return error;
}

i64 LargePages::madvise(u64 start, u64 end, int advice) {
    if (advice >= madv_guard_install) return -EINVAL;
    const std::lock_guard guard(mutex_);
    if (const i64 error = call_host(SYS_madvise, {}, advice)) return error;
    for (const GuestRun& run : guest_runs(start, end)) {
        i64 error = 0;
        switch (advice) {
            case MADV_DONTNEED:
            case madv_dontneed_locked: error = discard(run, advice); break;
            case MADV_FREE: error = run.page.source() ? -EINVAL : discard(run, advice); break;
            case MADV_REMOVE: error = remove(run); break;
            // The address space follows these itself.
            case MADV_WIPEONFORK: error = run.page.source() ? -EINVAL : 0; break;
            case MADV_KEEPONFORK:
            case MADV_DONTFORK:
            case MADV_DOFORK: break;
            default:
                // What is left are hints, which pages that are not plainly in place can do without.
                for (const Range& part : host_runs(ceiling(run.start), floor(run.end))) {
                    if (error == 0 && !host_at(part.start).is_guarded) error = call_host(SYS_madvise, part, advice);
                }
        }
        if (error != 0) return error;
    }
    return 0;
}

i64 LargePages::discard(const GuestRun& run, int advice) {
    if (run.page.shared) return 0;
    const Range own = exclusive_part(run.start, run.end);
    const Backing plain = run.page.source() ? Backing::PrivateFile : Backing::Anonymous;
    i64 error = 0;
    for (const Range& part : host_runs(run.start, run.end)) {
        if (part.start >= own.start && part.end <= own.end && host_at(part.start).backing == plain) {
            error = std::min(error, call_host(SYS_madvise, part, advice));
        } else if (advice != MADV_FREE) {
            const HostPage host = host_at(part.start);
            const bool needs_mappings = host.backing != Backing::Anonymous || (host.protection & PROT_WRITE) == 0;
            if (needs_mappings && !spare_mappings_.restock()) {
                error = -EAGAIN;
                break;
            }
            refill(std::max(part.start, run.start), std::min(part.end, run.end));
        }
    }
    return std::min(error, settle(run.start, run.end));
}

i64 LargePages::remove(const GuestRun& run) {
    if (!run.page.source()) return -EINVAL;
    if (!run.page.shared || !run.page.source()->view->is_writable) return -EACCES;
    const u64 start = run.page.source()->in_view(run.start);
    const u64 end = run.page.source()->in_view(run.end);
    const Range whole{ceiling(start), std::max(ceiling(start), floor(end))};
    for (const Range& edge : {Range{start, std::min(whole.start, end)}, Range{std::min(whole.end, end), end}}) {
        std::ignore = direct::try_fill(reinterpret_cast<void*>(edge.start), 0, edge.size());
    }
    return call_host(SYS_madvise, whole, MADV_REMOVE);
}

// The call may take long, so it keeps the views alive and lets go of the lock.
i64 LargePages::msync(u64 start, u64 end, int flags) {
    if (start % guest_page_size != 0) return -EINVAL;
    std::vector<std::pair<std::shared_ptr<View>, Range>> parts;
    std::unique_lock guard(mutex_);
    for (const GuestRun& run : guest_runs(start, end)) {
        if (!run.page.shared) continue;
        const Source& source = *run.page.source();
        parts.emplace_back(source.view, Range{floor(source.in_view(run.start)), ceiling(source.in_view(run.end))});
    }
    guard.unlock();
    i64 error = call_host(SYS_msync, {}, flags);
    for (const auto& [view, range] : parts) error = error != 0 ? error : call_host(SYS_msync, range, flags);
    guard.lock();
    parts.clear();
    return error;
}

// Each guest page counts as resident if its host page is.
i64 LargePages::mincore(u64 start, u64 end, u64 answers) {
    if (start % guest_page_size != 0) return -EINVAL;
    const u64 host_page = host_page_size();
    std::array<u8, 256> of_host{};
    std::array<u8, 256> of_guest{};
    for (u64 next = start; next < end; next += of_guest.size() * guest_page_size) {
        const u64 count = std::min(of_guest.size(), align_up(end - next, guest_page_size) / guest_page_size);
        const u64 offset = next % host_page;
        const i64 error = system_call(SYS_mincore, next - offset, offset + count * guest_page_size, &of_host);
        if (error != 0) return error;
        for (u64 i = 0; i < count; ++i) of_guest[i] = of_host[(offset + i * guest_page_size) / host_page];
        auto* const target = reinterpret_cast<void*>(answers + (next - start) / guest_page_size);
        if (!try_copy(target, &of_guest, count)) return -EFAULT;
    }
    return 0;
}

i64 LargePages::mlock2(u64 start, u64 end, int flags) {
    const i64 result = system_call(SYS_mlock2, start, end - start, flags);
    // A guarded host page cannot be brought in.
    return result == -ENOMEM ? system_call(SYS_mlock2, start, end - start, MLOCK_ONFAULT) : result;
}

bool LargePages::protect_code(u64 page, int protection) {
    if ((protection & PROT_WRITE) == 0 && is_lent_for_writing(page)) return false;
    return protect(page, page + guest_page_size, protection, Strictness::Strict) == 0;
}

// The host's pages are too large for the kernel to have been told.
void LargePages::follow_fork_advice(u64 start, u64 end, int advice) {
    if (advice == MADV_DONTFORK) munmap(start, end, Strictness::Strict);
    if (advice == MADV_WIPEONFORK) madvise(start, end, MADV_DONTNEED);
}

i64 LargePages::mremap(u64 address, u64 old_size, u64 new_size, u64 flags, u64 new_address) {
    const std::lock_guard guard(mutex_);
    if (!spare_mappings_.restock()) return -ENOMEM;
    const bool keeps_source = (flags & MREMAP_DONTUNMAP) != 0;
    const u64 end = address + old_size;
    const u64 more = new_size - old_size;
    const GuestRun last{end, end, guest_at(old_size != 0 ? end - 1 : address)};
    if (old_size == 0 && !last.page.shared) return -EINVAL;

    std::shared_ptr<View> view;
    u64 base = 0;
    if (more != 0 && last.page.source()) {
        if (const i64 error = grow_view(view, last, more, base)) return error;
    }

    i64 target = static_cast<i64>(address);
    const bool may_stay = (flags & MREMAP_FIXED) == 0 && !keeps_source;
    if (!may_stay || has_pages(end, end + more) || claim(end, end + more) != 0) {
        if ((flags & MREMAP_MAYMOVE) == 0) return -ENOMEM;
        const MapRequest request{may_stay ? 0 : new_address, new_size, PROT_NONE, flags & MREMAP_FIXED ? MAP_FIXED : 0};
        target = choose_address(request, address % page_size_);
        if (is_error(target)) return target;
    }

    // Settling gives back the claimed pages that are still empty, so all of the target is filled first.
    const u64 distance = target - address;
    i64 error = distance != 0 ? install({static_cast<u64>(target), new_size}, {.present = true}) : 0;
    if (error == 0 && more != 0) {
        const GuestPage page{true, last.page.protection, last.page.strict, last.page.shared};
        error = install({end + distance, more, static_cast<int>(page.protection)}, page, view, base + distance);
    }
    for (const GuestRun& run : guest_runs(address, distance != 0 ? end : address)) {
        if (error == 0) error = move(run, distance, keeps_source);
    }
    if (error != 0 && distance != 0) unmap(target, target + new_size, Strictness::Lenient);
    return error != 0 ? error : target;
}

// Makes a view reach `more` bytes past a run. Other tasks may be using a shared one, so that is duplicated instead.
i64 LargePages::grow_view(std::shared_ptr<View>& view, const GuestRun& run, u64 more, u64& base) const {
    const Source& source = *run.page.source();
    view = source.view;
    base = source.base;
    const u64 size = ceiling(run.end + more - base);
    if (size <= view->pages.size()) return 0;
    Pages larger = reserve(size);
    if (!larger) return -ENOMEM;
    const Range old{view->pages.start(), run.page.shared ? view->pages.start() : view->pages.end()};
    if (const i64 result = call_host(SYS_mremap, old, size, move_over, larger.start()); is_error(result)) return result;
    if (run.page.shared) {
        view = std::make_shared<View>(View{std::move(larger), view->memory, view->is_segment, view->is_writable});
    } else {
        view->pages.release();
        view->pages = std::move(larger);
    }
    return 0;
}

// The target holds placeholders.
i64 LargePages::move(const GuestRun& run, u64 distance, bool keeps_source) {
    const u64 start = run.start + distance;
    const u64 end = run.end + distance;
    const Source* const source = run.page.source();
    GuestPage page = run.page;
    if (page.shared) {
        const i64 error = install({start, end - start}, page, source->view, source->base + distance);
        return error != 0 || keeps_source ? error : unmap(run.start, run.end, Strictness::Strict);
    }

    const bool lines_up = distance % page_size_ == 0;
    const Range leaving = exclusive_part(run.start, run.end);
    const Range arriving = exclusive_part(start, end);
    if (!lines_up) {
        if (const i64 error = install({start, end - start, read_write}, {true, read_write})) return error;
    }
    for (const Range& part : host_runs(run.start, run.end)) {
        const bool is_alone = part.start >= leaving.start && part.end <= leaving.end &&
                              part.start + distance >= arriving.start && part.end + distance <= arriving.end;
        if (lines_up && is_alone && !host_at(part.start).has_annex()) {
            if (const i64 error = move_host_pages(part, distance, keeps_source)) return error;
            continue;
        }
        for (u64 from = std::max(part.start, run.start); from < std::min(part.end, run.end); from += guest_page_size) {
            // The two may be in one host page, which reaching the target can convert.
            std::array<u8, guest_page_size> bytes;
            std::memcpy(bytes.data(), contents(from, PROT_READ), bytes.size());
            std::memcpy(contents(from + distance, PROT_WRITE), bytes.data(), bytes.size());
        }
    }
    if (source) page.source_address = reinterpret_cast<u64>(new Source{source->view, source->base + distance});
    set_guest(start, end, page);
    if (!keeps_source) set_guest(run.start, run.end, {.strict = true});
    const i64 error = keeps_source ? discard(run, MADV_DONTNEED) : settle(run.start, run.end);
    return std::min(error, settle(start, end));
}

i64 LargePages::move_host_pages(Range range, u64 distance, bool keeps_source) {
    const int flags = move_over | (keeps_source ? MREMAP_DONTUNMAP : 0);
    const i64 result = call_host(SYS_mremap, range, range.size(), flags, range.start + distance);
    if (result == -EFAULT && range.size() > page_size_) {
        // The kernel moves one of its mappings at a time, and does not say where they end.
        const u64 middle = range.start + floor(range.size() / 2);
        const i64 error = move_host_pages({range.start, middle}, distance, keeps_source);
        return error != 0 ? error : move_host_pages({middle, range.end}, distance, keeps_source);
    }
    if (is_error(result)) return result;
    const HostPage host = host_at(range.start);
    set_backing({range.start + distance, range.end + distance}, host.backing, host.protection);
    if (!keeps_source) set_backing(range, Backing::Unmapped, PROT_NONE);
    return 0;
}

i64 LargePages::shmat(int id, u64 address, u64 size, int flags) {
    if (address == 0 && (flags & SHM_REMAP) != 0) return -EINVAL;
    const std::lock_guard guard(mutex_);
    const auto view =
        std::make_shared<View>(View{reserve(ceiling(size)), ++view_count_, true, (flags & SHM_RDONLY) == 0});
    if (!view->pages) return -ENOMEM;
    const i64 attached = system_call(SYS_shmat, id, view->pages.start(), (flags & SHM_RDONLY) | SHM_REMAP);
    if (is_error(attached)) return attached;

    const int placing = address == 0 ? 0 : flags & SHM_REMAP ? MAP_FIXED : MAP_FIXED_NOREPLACE;
    const i64 start = choose_address({address, size, PROT_NONE, placing}, 0);
    if (is_error(start)) return start == -EEXIST ? -EINVAL : start;
    const GuestPage page{true, static_cast<u64>(view->is_writable ? read_write : PROT_READ), true, true};
    const i64 error = install({static_cast<u64>(start), size}, page, view, start);
    return error != 0 ? error : start;
}

i64 LargePages::shmdt(u64 address) {
    const std::lock_guard guard(mutex_);
    i64 result = -EINVAL;
    for (const GuestRun& run : guest_runs(address, address_limit)) {
        const Source* const source = run.page.source();
        if (source && source->view->is_segment && source->base == address) {
            result = unmap(run.start, run.end, Strictness::Strict);
        }
    }
    return result;
}

// The kernel reorders a duplicate of the view, which then serves these pages alone.
i64 LargePages::remap_file_pages(u64 start, u64 end, u64 first_page, int /*flags*/) {
    const u64 offset = first_page * guest_page_size;
    const std::lock_guard guard(mutex_);
    const GuestPage page = guest_at(start);
    const auto is_alike = [&](const GuestRun& run) {
        return run.page.shared && run.page.protection == page.protection;
    };
    if (!page.shared || !std::ranges::all_of(guest_runs(start, end), is_alike)) return -EINVAL;

    const View& old = *page.source()->view;
    const u64 offset_in_page = offset % page_size_;
    const auto view = std::make_shared<View>(
        View{reserve(ceiling(offset_in_page + end - start)), ++view_count_, old.is_segment, old.is_writable});
    if (!view->pages || !spare_mappings_.restock()) return -ENOMEM;
    const Range place{view->pages.start(), view->pages.end()};
    i64 result = call_host(SYS_mremap, {old.pages.start(), old.pages.start()}, place.size(), move_over, place.start);
    if (!is_error(result)) result = call_host(SYS_remap_file_pages, place, 0, floor(offset) / host_page_size());
    if (is_error(result)) return result;
    return install({start, end - start}, page, view, start - offset_in_page);
}

// They are never moved to make room for a neighbour, as the kernel goes on using them.
void LargePages::adopt(u64 start, u64 end) {
    const std::lock_guard guard(mutex_);
    set_backing({start, ceiling(end)}, Backing::Anonymous, read_write);
    set_guest(start, end, {.present = true, .protection = read_write});
}

void LargePages::follow_stack(u64 start, u64 end) {
    const std::lock_guard guard(mutex_);
    if (floor(start) < floor(end)) {
        // If the page size is only pretended, the kernel has yet to add the rest of the page.
        u8 byte = 0;
        std::ignore = direct::try_copy(&byte, reinterpret_cast<void*>(floor(start)), 1);
        const Range grown{host_at(start).backing == Backing::Unmapped ? floor(start) : ceiling(start), floor(end)};
        if (grown.size() != 0) set_backing(grown, Backing::Anonymous, host_at(end).protection);
    }
    set_guest(start, end, guest_at(end));
    settle(start, end);
}

}  // namespace transom::memory
