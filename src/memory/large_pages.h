// Mappings of 4 KiB pages on a host whose own pages are larger. Every call to the host's kernel is aligned to those.
//
// A call first records what the guest now has in each of its pages. Then each host page that it touched is settled,
// which means given the backing and protection that its guest pages need:
//
// - Mostly they agree, or those that differ are lenient, and the host page allows all that any of them does.
// - Otherwise the host page is guarded: it allows only what all its strict pages do. When that first refuses a proper
//   access it gets a twin, a second mapping that allows everything, and such accesses are redirected there.
// - Where no one mapping can back all of its guest pages, the host page is displaced: it allows nothing, and all
//   accesses are redirected.
//
// Every file or shared mapping also has a view among the translator's own mappings. It stands in for the descriptor,
// which cannot be kept: private pages are copied from it, and shared ones are duplicated from it or redirected to it.
//
// All public members take a lock of their own. It comes after the address space's, and is never held while waiting for
// a task, so running guest code may take it.
#pragma once

#include <bit>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "memory/host_memory.h"
#include "memory/range_map.h"
#include "memory/redirections.h"
#include "memory/spare_mappings.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/system/mutex.h"
#include "support/system/pages.h"

namespace transom::memory {

class LargePages final : public HostMemory, AccessDetour, Repairable {
public:
    // The size may be larger than the host's really is. Guarded accesses come here for as long as this object lives.
    explicit LargePages(u64 page_size);
    ~LargePages() override;

    u64 page_size() const override { return page_size_; }
    LargePages* large_pages() override { return this; }

    i64 mmap(MapRequest request) override;
    i64 munmap(u64 start, u64 end, Strictness strictness) override;
    i64 mprotect(u64 start, u64 end, int protection) override {
        return protect(start, end, protection, Strictness::Lenient);
    }
    i64 mremap(u64 address, u64 old_size, u64 new_size, u64 flags, u64 new_address) override;
    i64 madvise(u64 start, u64 end, int advice) override;
    i64 msync(u64 start, u64 end, int flags) override;
    i64 mincore(u64 start, u64 end, u64 answers) override;
    i64 mlock2(u64 start, u64 end, int flags) override;
    i64 shmat(int id, u64 address, u64 size, int flags) override;
    i64 shmdt(u64 address) override;
    i64 remap_file_pages(u64 start, u64 end, u64 first_page, int flags) override;
    bool protect_code(u64 page, int protection) override;

    // Each call claims the host pages that it needs.
    i64 claim_gap(u64 /*start*/, u64 /*end*/) override { return 0; }
    void release_gap(u64 /*start*/, u64 /*end*/) override {}

    void adopt(u64 start, u64 end) override;
    void follow_stack(u64 start, u64 end) override;
    void follow_fork_advice(u64 start, u64 end, int advice) override;

    // What the kernel would meet in a buffer.
    struct Obstacles {
        u64 permitted_size = 0;  // Up to the first page that the guest may not access so.
        bool is_guarded = false;
        bool is_displaced = false;
    };
    Obstacles examine(u64 address, u64 size, int access);
    // Where all of a displaced buffer is to be found, or 0 if it is in pieces.
    u64 find_whole(u64 address, u64 size, int access);

    // Makes guarded host pages allow the kernel an access. Until they are taken back, they allow it to everybody.
    void lend(u64 address, u64 size, int access);
    void take_back(u64 address, u64 size, int access);
    bool is_lent_for_writing(u64 address);
    // Counts the times that a host page came to refuse what a guest page allows, if only for a moment.
    u64 restrictions() const { return restrictions_; }
    // The kernel knows a futex by its memory or address, and converting a page changes those. Its waiters are woken.
    void begin_futex_call(u64 word);
    void end_futex_call(u64 word);

    Origin origin_at(u64 address) override;
    std::vector<Origin> origins() override;
    u64 guest_address_of(u64 address) override;

    void recover_lock() override { const std::lock_guard guard(mutex_); }
    // Twins are shared memory, so they are given up first. The lock is held from one call to the other.
    void begin_fork() override;
    void end_fork(bool is_child) override;

private:
    struct View {
        Pages pages;
        u64 memory = 0;  // The same for a view and its duplicates.
        bool is_segment = false;
        bool is_writable = false;
    };

    // One use of a view. It lives as long as any guest page refers to it.
    struct Source {
        std::shared_ptr<View> view;
        u64 base = 0;  // The guest address at which the view would start.
        u64 mapped_bytes = 0;

        u64 in_view(u64 address) const { return view->pages.start() + (address - base); }
    };

    // All zero for a lenient hole.
    struct GuestPage {
        u64 present : 1 = 0;
        u64 protection : 2 = 0;
        u64 strict : 1 = 0;
        u64 shared : 1 = 0;
        u64 source_address : 59 = 0;

        Source* source() const { return reinterpret_cast<Source*>(u64{source_address}); }
    };

    struct GuestRun {
        u64 start = 0;
        u64 end = 0;
        GuestPage page;
    };

    // What is mapped at a host page.
    enum class Backing : u8 {
        Unmapped,
        Vacant,  // A placeholder with no contents.
        Anonymous,
        PrivateFile,
        Shared,     // The same memory as in a view.
        Twinned,    // The private pages, which are in the page's annex too.
        Displaced,  // A placeholder. The private pages are in the annex alone.
    };

    struct HostPage {
        Backing backing = Backing::Unmapped;
        u8 protection = PROT_NONE;
        bool is_guarded = false;
        bool is_displaced = false;
        u32 unused = 0;

        bool has_annex() const { return backing == Backing::Twinned || backing == Backing::Displaced; }
    };

    // What the guest pages of one host page ask of it.
    struct Needs {
        bool has_private = false;
        bool has_shared = false;
        bool is_displaced = false;
        int wanted = PROT_NONE;
        int allowed = PROT_READ | PROT_WRITE;
    };

    struct Loan {
        u32 readers = 0;
        u32 writers = 0;
    };

    struct Range {
        u64 start = 0;
        u64 end = 0;
        u64 size() const { return end - start; }
    };

    u64 floor(u64 address) const { return align_down(address, page_size_); }
    u64 ceiling(u64 address) const { return align_up(address, page_size_); }
    bool lines_up(const Source& source) const { return source.base % page_size_ == 0; }

    // The records, in large_pages.cpp.
    GuestPage guest_at(u64 address) const { return std::bit_cast<GuestPage>(guest_pages_.get(address)); }
    HostPage host_at(u64 address) const { return std::bit_cast<HostPage>(host_pages_.get(address)); }
    std::vector<GuestRun> guest_runs(u64 start, u64 end) const;
    // Whole host pages that hold the range, in runs that can be treated alike. One that holds other things too is
    // a run of its own.
    std::vector<Range> host_runs(u64 start, u64 end) const;
    bool has_pages(u64 start, u64 end) const;
    // The host pages that hold part of the range and nothing else.
    Range exclusive_part(u64 start, u64 end) const;
    void set_guest(u64 start, u64 end, GuestPage page);
    void set_host(Range range, HostPage page);
    void set_backing(Range range, Backing backing, int protection);

    // Host pages, in large_pages.cpp.
    i64 call_host(i64 number, Range range, u64 third = 0, u64 fourth = 0, u64 fifth = 0, u64 sixth = 0) const;
    // For steps that cannot be undone, and that fail only when the kernel has run out of mappings or memory.
    void must_call_host(i64 number, Range range, u64 third = 0, u64 fourth = 0, u64 fifth = 0) const;
    Pages must_reserve(u64 size) const;
    void must_settle(u64 page);
    Pages reserve(u64 size, Pages::Placement placement = Pages::Placement::Apart) const;
    Range annex_of(u64 page);
    void blank(Range range) const;
    Needs needs_of(u64 page) const;
    i64 settle(u64 start, u64 end);
    i64 settle_run(Range run);
    void vacate(Range run);
    void share(Range run);
    void convert(u64 page, Backing backing);
    void wake_waiters(u64 page, u64 holder) const;
    void publish(Range run, HostPage host);
    // Where the translator can access a private guest page, until the next settling.
    u8* contents(u64 address, int access);
    void count_loan(u64 address, u64 size, int access, int change);

    void repair() override;

    // Steps of the calls, in large_page_calls.cpp.
    i64 open_view(const MapRequest& request, View& view);
    i64 choose_address(const MapRequest& request, u64 offset_in_page);
    i64 claim(u64 start, u64 end);
    i64 install(const MapRequest& request, GuestPage page, std::shared_ptr<View> view = {}, u64 base = 0);
    i64 protect(u64 start, u64 end, int protection, Strictness at_least);
    void refill(u64 start, u64 end);
    i64 unmap(u64 start, u64 end, Strictness strictness);
    i64 discard(const GuestRun& run, int advice);
    i64 remove(const GuestRun& run);
    i64 grow_view(std::shared_ptr<View>& view, const GuestRun& run, u64 more, u64& base) const;
    i64 move(const GuestRun& run, u64 distance, bool keeps_source);
    i64 move_host_pages(Range range, u64 distance, bool keeps_source);

    // Guarded accesses, in large_pages.cpp.
    u64 locate(u64 address, u64 size, bool writes) override;
    bool copy(void* to, const void* from, size_t size) override;
    bool fill(void* to, u64 pattern, size_t size) override;
    bool compare_exchange(void* address, size_t size, u128& expected, u128 desired) override;
    void make_reachable(u64 address, u64 size, int access);

    const u64 page_size_;
    Mutex mutex_{this};
    mutable SpareMappings spare_mappings_;
    u64 view_count_ = 0;
    std::atomic<u64> restrictions_ = 0;
    RangeMap guest_pages_;
    RangeMap host_pages_;
    // Room for the annexes of neighbouring host pages. None is ever another page's, so a stale redirection only faults.
    std::map<u64, Pages> annex_blocks_;
    std::set<u64> twinned_pages_;
    std::map<u64, Loan> loans_;
    Roster<u64> futex_words_;
    Redirections redirections_;
};

}  // namespace transom::memory
