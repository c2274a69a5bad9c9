// The records of guest and host pages, and how host pages follow the guest's. The calls are in large_page_calls.cpp.
#include "memory/large_pages.h"

#include <linux/futex.h>

#include <algorithm>
#include <climits>
#include <mutex>

#include "memory/mapping_table.h"
#include "support/check.h"
#include "support/refusal.h"
#include "support/system/system_call.h"

namespace transom::memory {
namespace {

constexpr int read_write = PROT_READ | PROT_WRITE;
constexpr int fixed_anonymous = MAP_FIXED | MAP_ANONYMOUS;
constexpr int move_over = MREMAP_MAYMOVE | MREMAP_FIXED;
constexpr u64 no_descriptor = -1;
constexpr u64 annex_block_size = 1 << 20;

[[noreturn]] void give_up_on_page() { give_up_for_lack_of(host_page_size(), "dividing a host page among the guest's"); }

// The end of a range that the guest has named, and which may wrap around.
u64 end_of(u64 address, u64 size) {
    return address < address_limit ? address + std::min(size, address_limit) : address;
}

}  // namespace

LargePages::LargePages(u64 page_size) : page_size_(page_size) { set_access_detour(this); }

LargePages::~LargePages() { set_access_detour(nullptr); }

std::vector<LargePages::GuestRun> LargePages::guest_runs(u64 start, u64 end) const {
    std::vector<GuestRun> runs;
    for (; start < end; start = runs.back().end) {
        const RangeMap::Range range = guest_pages_.find(start);
        runs.push_back({start, std::min(range.end, end), std::bit_cast<GuestPage>(range.value)});
    }
    return runs;
}

std::vector<LargePages::Range> LargePages::host_runs(u64 start, u64 end) const {
    std::vector<Range> runs;
    for (u64 next = floor(start); next < end; next = runs.back().end) {
        const u64 alike = std::min({floor(guest_pages_.find(next).end), host_pages_.find(next).end, floor(end)});
        const bool stands_alone = next < start || alike == next || host_at(next).has_annex();
        runs.push_back({next, stands_alone ? next + page_size_ : alike});
    }
    return runs;
}

bool LargePages::has_pages(u64 start, u64 end) const {
    return std::ranges::any_of(guest_runs(start, end), [](const GuestRun& run) { return run.page.present != 0; });
}

LargePages::Range LargePages::exclusive_part(u64 start, u64 end) const {
    const u64 first = has_pages(floor(start), start) ? ceiling(start) : floor(start);
    return {first, std::max(first, has_pages(end, ceiling(end)) ? floor(end) : ceiling(end))};
}

void LargePages::set_guest(u64 start, u64 end, GuestPage page) {
    if (page.source()) page.source()->mapped_bytes += end - start;
    for (const GuestRun& old : guest_runs(start, end)) {
        Source* const source = old.page.source();
        if (!source) continue;
        source->mapped_bytes -= old.end - old.start;
        if (source->mapped_bytes == 0) delete source;
    }
    guest_pages_.set(start, end, std::bit_cast<RangeMap::Value>(page));
}

void LargePages::set_host(Range range, HostPage page) {
    host_pages_.set(range.start, range.end, std::bit_cast<RangeMap::Value>(page));
}

// Records that host pages were replaced, and lets go of what belonged to the old ones.
void LargePages::set_backing(Range range, Backing backing, int protection) {
    for (const Range& run : host_runs(range.start, range.end)) {
        const HostPage old = host_at(run.start);
        if (old.is_guarded) publish(run, {});
        if (old.has_annex()) blank(annex_of(run.start));
        if (old.backing == Backing::Twinned) twinned_pages_.erase(run.start);
    }
    if (backing == Backing::Twinned) twinned_pages_.insert(range.start);
    set_host(range, {backing, static_cast<u8>(protection)});
}

i64 LargePages::call_host(i64 number, Range range, u64 third, u64 fourth, u64 fifth, u64 sixth) const {
    // A host with smaller pages than we pretend would not object.
    const u64 others = number == SYS_mremap ? third | fifth : number == SYS_mmap ? sixth : 0;
    check((range.start | range.end | others) % page_size_ == 0, "a call to the host is not aligned to its pages");
    return system_call(number, range.start, range.size(), third, fourth, fifth, sixth);
}

void LargePages::must_call_host(i64 number, Range range, u64 third, u64 fourth, u64 fifth) const {
    while (is_error(call_host(number, range, third, fourth, fifth))) {
        if (!spare_mappings_.give_up()) give_up_on_page();
    }
}

Pages LargePages::must_reserve(u64 size) const {
    for (;;) {
        if (Pages pages = reserve(size)) return pages;
        if (!spare_mappings_.give_up()) give_up_on_page();
    }
}

void LargePages::must_settle(u64 page) {
    while (settle(page, page + page_size_) != 0) {
        if (!spare_mappings_.give_up()) give_up_on_page();
    }
}

Pages LargePages::reserve(u64 size, Pages::Placement placement) const {
    Pages wider(size + page_size_ - host_page_size(), PROT_NONE, placement);
    if (!wider || wider.size() == size) return wider;
    const u64 before = ceiling(wider.start()) - wider.start();
    const u64 after = wider.size() - size - before;
    u8* const data = wider.release();
    if (before != 0) Pages::adopt(data, before);
    if (after != 0) Pages::adopt(data + before + size, after);
    return Pages::adopt(data + before, size);
}

LargePages::Range LargePages::annex_of(u64 page) {
    Pages& block = annex_blocks_[page / annex_block_size];
    if (!block) block = must_reserve(annex_block_size);
    const u64 start = block.start() + page % annex_block_size;
    return {start, start + page_size_};
}

void LargePages::blank(Range range) const {
    must_call_host(SYS_mmap, range, PROT_NONE, MAP_PRIVATE | MAP_NORESERVE | fixed_anonymous, no_descriptor);
}

LargePages::Needs LargePages::needs_of(u64 page) const {
    Needs needs;
    const Source* shared = nullptr;
    for (const GuestRun& run : guest_runs(page, page + page_size_)) {
        needs.wanted |= run.page.protection;
        if (run.page.strict) needs.allowed &= run.page.protection;
        needs.has_private |= run.page.present && !run.page.shared;
        if (!run.page.shared) continue;
        const Source& source = *run.page.source();
        needs.is_displaced |= !lines_up(source) ||
                              (shared && (shared->view->memory != source.view->memory || shared->base != source.base));
        shared = &source;
    }
    needs.has_shared = shared != nullptr;
    needs.is_displaced |= needs.has_shared && needs.has_private;
    needs.allowed &= needs.is_displaced ? PROT_NONE : needs.wanted;
    return needs;
}

i64 LargePages::settle(u64 start, u64 end) {
    i64 error = 0;
    for (const Range& run : host_runs(start, end)) error = std::min(error, settle_run(run));
    return error;
}

i64 LargePages::settle_run(Range run) {
    const Needs needs = needs_of(run.start);
    const Backing backing = host_at(run.start).backing;
    const bool is_guarded = needs.is_displaced || needs.allowed != needs.wanted;
    if (!needs.has_private && !needs.has_shared) {
        vacate(run);
        return 0;
    }
    if (needs.is_displaced && needs.has_private) {
        if (backing != Backing::Displaced) convert(run.start, Backing::Displaced);
    } else if (needs.has_private) {
        const bool needs_no_annex = backing == Backing::Displaced || (backing == Backing::Twinned && !is_guarded);
        if (needs_no_annex) convert(run.start, Backing::Anonymous);
    } else if (needs.is_displaced && backing != Backing::Vacant) {
        blank(run);
        set_backing(run, Backing::Vacant, PROT_NONE);
    } else if (!needs.is_displaced && backing != Backing::Shared) {
        share(run);
    }

    const auto loan = is_guarded && !needs.is_displaced ? loans_.find(run.start) : loans_.end();
    const int lent = loan == loans_.end() ? PROT_NONE : loan->second.writers != 0 ? read_write : PROT_READ;
    const HostPage old = host_at(run.start);
    const HostPage host{old.backing, static_cast<u8>(needs.allowed | (lent & needs.wanted)), is_guarded,
                        needs.is_displaced};
    if ((old.protection & needs.wanted & ~host.protection) != 0) ++restrictions_;
    if (host.protection != old.protection) {
        if (const i64 error = call_host(SYS_mprotect, run, host.protection)) return error;
    }
    if (is_guarded || old.is_guarded) publish(run, host);
    set_host(run, host);
    return 0;
}

void LargePages::vacate(Range run) {
    if (host_at(run.start).backing != Backing::Unmapped) must_call_host(SYS_munmap, run);
    set_backing(run, Backing::Unmapped, PROT_NONE);
    set_guest(run.start, run.end, {});
    loans_.erase(loans_.lower_bound(run.start), loans_.lower_bound(run.end));
}

// New mappings are made ready elsewhere, so that other tasks never meet them with too much protection.
void LargePages::share(Range run) {
    const auto runs = guest_runs(run.start, run.start + page_size_);
    const Source& source =
        *std::ranges::find_if(runs, [](const GuestRun& one) { return one.page.shared; })->page.source();
    const u64 in_view = source.in_view(run.start);
    const u64 ready = reinterpret_cast<u64>(must_reserve(run.size()).release());
    must_call_host(SYS_mremap, {in_view, in_view}, run.size(), move_over, ready);
    must_call_host(SYS_mprotect, {ready, ready + run.size()}, PROT_NONE);
    must_call_host(SYS_mremap, {ready, ready + run.size()}, run.size(), move_over, run.start);
    set_backing(run, Backing::Shared, PROT_NONE);
}

// Gives the private pages a new home. Other tasks fault meanwhile, wait for the lock and try again.
void LargePages::convert(u64 page, Backing backing) {
    const Range place{page, page + page_size_};
    const HostPage old = host_at(page);
    ++restrictions_;
    const u64 start = reinterpret_cast<u64>(must_reserve(page_size_).release());
    const Range fresh{start, start + page_size_};
    const int sharing = backing == Backing::Twinned ? MAP_SHARED : MAP_PRIVATE;
    must_call_host(SYS_mmap, fresh, read_write, sharing | fixed_anonymous, no_descriptor);

    if (old.backing != Backing::Vacant && old.backing != Backing::Shared) {
        const u64 holder = old.has_annex() ? annex_of(page).start : page;
        if (old.backing == Backing::Twinned) must_call_host(SYS_mprotect, place, PROT_NONE);
        wake_waiters(page, holder);
        must_call_host(SYS_mprotect, {holder, holder + page_size_}, PROT_READ);
        for (u64 offset = 0; offset < page_size_; offset += guest_page_size) {
            if (!guest_at(page + offset).present) continue;
            // Pages past the end of a file cannot be read, and stay zero.
            std::ignore = direct::try_copy(reinterpret_cast<void*>(start + offset),
                                           reinterpret_cast<void*>(holder + offset), guest_page_size);
        }
    }
    blank(place);
    set_backing(place, backing, PROT_NONE);

    if (backing != Backing::Anonymous) {
        const Range moved = backing == Backing::Twinned ? Range{start, start} : fresh;
        must_call_host(SYS_mremap, moved, page_size_, move_over, annex_of(page).start);
    }
    if (backing == Backing::Displaced) return;
    must_call_host(SYS_mprotect, fresh, PROT_NONE);
    must_call_host(SYS_mremap, fresh, page_size_, move_over, page);
}

void LargePages::wake_waiters(u64 page, u64 holder) const {
    futex_words_.for_each([&](u64 word) {
        if (floor(word) != page) return;
        // The kernel finds no futex in anonymous memory that it cannot write.
        must_call_host(SYS_mprotect, {holder, holder + page_size_}, read_write);
        system_call(SYS_futex, holder + (word - page), FUTEX_WAKE, INT_MAX);
        system_call(SYS_futex, holder + (word - page), FUTEX_WAKE_PRIVATE, INT_MAX);
        system_call(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
    });
}

void LargePages::publish(Range run, HostPage host) {
    const u64 annex = host.has_annex() ? annex_of(run.start).start : 0;
    for (u64 address = run.start; address < run.end; address += guest_page_size) {
        const GuestPage page = host.is_guarded ? guest_at(address) : GuestPage();
        if (page.shared) {
            redirections_.set(address, page.source()->in_view(address), page.protection);
        } else {
            redirections_.set(address, annex + address % page_size_, annex ? page.protection : PROT_NONE);
        }
    }
}

u8* LargePages::contents(u64 address, int access) {
    const u64 page = floor(address);
    const HostPage host = host_at(page);
    const bool is_at_hand = host.backing == Backing::Anonymous && (host.protection & access) != 0;
    if (is_at_hand) return reinterpret_cast<u8*>(address);
    if (!host.has_annex()) convert(page, Backing::Displaced);
    return reinterpret_cast<u8*>(annex_of(page).start + (address - page));
}

u64 LargePages::locate(u64 address, u64 size, bool writes) {
    const int access = writes ? PROT_WRITE : PROT_READ;
    const u64 first = redirections_.locate(address, access);
    if (address % guest_page_size + size <= guest_page_size) return first;
    return redirections_.locate(address + size - 1, access) == first + size - 1 ? first : address;
}

// Each access is tried without the lock first. That fails if a twin is missing or a page is being converted.
bool LargePages::copy(void* to, const void* from, size_t size) {
    const auto attempt = [&] { return redirections_.copy(to_register(to), to_register(from), size); };
    if (attempt()) return true;
    const std::lock_guard guard(mutex_);
    make_reachable(to_register(to), size, PROT_WRITE);
    make_reachable(to_register(from), size, PROT_READ);
    return attempt();
}

bool LargePages::fill(void* to, u64 pattern, size_t size) {
    if (redirections_.fill(to_register(to), pattern, size)) return true;
    const std::lock_guard guard(mutex_);
    make_reachable(to_register(to), size, PROT_WRITE);
    return redirections_.fill(to_register(to), pattern, size);
}

bool LargePages::compare_exchange(void* address, size_t size, u128& expected, u128 desired) {
    if (redirections_.compare_exchange(to_register(address), size, expected, desired)) return true;
    const std::lock_guard guard(mutex_);
    make_reachable(to_register(address), size, PROT_WRITE);
    return redirections_.compare_exchange(to_register(address), size, expected, desired);
}

void LargePages::make_reachable(u64 address, u64 size, int access) {
    for (const GuestRun& run : guest_runs(address, end_of(address, size))) {
        if (run.page.shared || (run.page.protection & access) == 0) continue;
        // Only the ends of a run can share a host page with another.
        for (const u64 page : {floor(run.start), floor(run.end - 1)}) {
            const HostPage host = host_at(page);
            if (!host.is_guarded || host.has_annex() || (host.protection & access) != 0) continue;
            convert(page, Backing::Twinned);
            must_settle(page);
        }
    }
}

LargePages::Obstacles LargePages::examine(u64 address, u64 size, int access) {
    const std::lock_guard guard(mutex_);
    Obstacles obstacles;
    const u64 end = end_of(address, size);
    u64 next = address;
    while (next < end) {
        const HostPage host = host_at(next);
        if ((guest_at(next).protection & access) == 0) break;
        obstacles.is_guarded |= host.is_guarded;
        obstacles.is_displaced |= host.is_displaced;
        next = std::min({host_pages_.find(next).end, guest_pages_.find(next).end, end});
    }
    obstacles.permitted_size = next - address;
    return obstacles;
}

u64 LargePages::find_whole(u64 address, u64 size, int access) {
    const u64 first = redirections_.locate(address, access);
    for (u64 page = align_down(address, guest_page_size); page < address + size; page += guest_page_size) {
        if (redirections_.locate(page, access) != first + (page - address)) return 0;
    }
    return first;
}

void LargePages::lend(u64 address, u64 size, int access) { count_loan(address, size, access, 1); }

void LargePages::take_back(u64 address, u64 size, int access) { count_loan(address, size, access, -1); }

void LargePages::count_loan(u64 address, u64 size, int access, int change) {
    const std::lock_guard guard(mutex_);
    const auto count = [&](u64 page) {
        Loan& loan = loans_[page];
        u32& borrowers = access == PROT_WRITE ? loan.writers : loan.readers;
        // The loan is gone if its page was unmapped meanwhile.
        if (change > 0 || borrowers != 0) borrowers += change;
        if (loan.readers == 0 && loan.writers == 0) loans_.erase(page);
        if (host_at(page).is_guarded) settle(page, page + page_size_);
    };
    for (u64 page = floor(address); page < address + size; page += page_size_) {
        if (host_at(page).is_guarded || loans_.contains(page)) count(page);
    }
}

bool LargePages::is_lent_for_writing(u64 address) {
    const std::lock_guard guard(mutex_);
    const auto loan = loans_.find(floor(address));
    return loan != loans_.end() && loan->second.writers != 0;
}

void LargePages::begin_futex_call(u64 word) {
    const std::lock_guard guard(mutex_);
    futex_words_.add(word);
}

void LargePages::end_futex_call(u64 word) {
    const std::lock_guard guard(mutex_);
    futex_words_.remove(word);
}

LargePages::Origin LargePages::origin_at(u64 address) {
    const std::lock_guard guard(mutex_);
    const RangeMap::Range run = guest_pages_.find(address);
    const Source* const source = guest_at(address).source();
    return {run.start, run.end, source ? source->in_view(run.start) : 0};
}

std::vector<LargePages::Origin> LargePages::origins() {
    const std::lock_guard guard(mutex_);
    std::vector<Origin> origins;
    for (const GuestRun& run : guest_runs(0, address_limit)) {
        if (!run.page.present) continue;
        const u64 in_view = run.page.source() ? run.page.source()->in_view(run.start) : 0;
        if (!origins.empty() && origins.back().end == run.start) {
            Origin& last = origins.back();
            if (in_view == (last.in_view ? last.in_view + (last.end - last.start) : 0)) {
                last.end = run.end;
                continue;
            }
        }
        origins.push_back({run.start, run.end, in_view});
    }
    return origins;
}

u64 LargePages::guest_address_of(u64 address) {
    for (const Origin& origin : origins()) {
        if (origin.in_view && address - origin.in_view < origin.end - origin.start) {
            return origin.start + (address - origin.in_view);
        }
    }
    return address;
}

// A call that loses its loan fails with EFAULT, sees that there was a restriction, and is made again.
void LargePages::repair() {
    guest_pages_.repair();
    host_pages_.repair();
    abandon(loans_);
    abandon(twinned_pages_);
    for (const Range& run : host_runs(0, address_limit)) {
        const Backing backing = host_at(run.start).backing;
        if (backing == Backing::Twinned) twinned_pages_.insert(run.start);
        if (backing != Backing::Unmapped) call_host(SYS_mprotect, run, host_at(run.start).protection);
    }
    settle(0, address_limit);
}

void LargePages::begin_fork() {
    mutex_.lock();
    while (!twinned_pages_.empty()) {
        const u64 page = *twinned_pages_.begin();
        convert(page, Backing::Anonymous);
        must_settle(page);
    }
}

void LargePages::end_fork(bool is_child) {
    if (is_child) {
        futex_words_.clear();
        for (const auto& [page, loan] : std::exchange(loans_, {})) settle(page, page + page_size_);
    }
    mutex_.unlock();
}

}  // namespace transom::memory
