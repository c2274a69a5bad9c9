// The guest's memory. A guest address is a host address, and the host's kernel backs every mapping; this class places
// them and records which are the guest's. Whatever else is mapped is the translator's: to the guest it is a hole that
// cannot be filled.
//
// The members named after system calls take their arguments and give their results. All public members take the lock,
// apart from those that CodeSource exempts.
#pragma once

#include <atomic>
#include <set>
#include <string>
#include <vector>

#include "memory/code_source.h"
#include "memory/code_watcher.h"
#include "memory/host_memory.h"
#include "memory/mapping_table.h"
#include "memory/placer.h"
#include "memory/writable_files.h"
#include "support/system/mutex.h"

namespace transom::memory {

// The soft RLIMIT_AS and RLIMIT_DATA of the calling process. They count the guest's mappings alone, so the host's must
// stay high. RLIMIT_STACK needs no emulation: the host's kernel grows the guest's stack.
struct Limits {
    u64 address_space = ~u64{0};
    u64 data = ~u64{0};
    bool reading_implies_executing = false;  // The calling task's personality has READ_IMPLIES_EXEC.
};

// The address space at one moment.
struct Layout {
    std::vector<Area> areas;
    Usage usage;
    u64 peak_total = 0;
    u64 heap_start = 0;
    u64 heap_end = 0;
};

class AddressSpace final : public CodeSource, Repairable {
public:
    // A larger page size than the host's is pretended.
    explicit AddressSpace(CodeModel model, u64 page_size = 0, AddressBounds bounds = {});
    // Unmaps all of the guest's memory.
    ~AddressSpace();

    const AddressPlan& plan() const { return plan_; }

    i64 mmap(MapRequest request, const Limits& limits = {});
    i64 munmap(u64 address, u64 size, Strictness strictness = Strictness::Strict);
    i64 mprotect(u64 address, u64 size, u64 protection, const Limits& limits = {});
    i64 mremap(u64 address, u64 old_size, u64 new_size, u64 flags, u64 new_address, const Limits& limits = {});
    i64 madvise(u64 address, u64 size, int advice);
    i64 shmat(int id, u64 address, int flags, const Limits& limits = {});
    i64 shmdt(u64 address);
    i64 remap_file_pages(u64 address, u64 size, u64 protection, u64 first_page, int flags);
    // Takes over a shared, writable mapping that the kernel has made for the guest, and moves it into the guest's
    // bounds.
    i64 adopt(u64 address, u64 size);
    // The kernel has removed the mapping that was adopted there.
    void disown(u64 address);
    u64 brk(u64 address, const Limits& limits = {});
    void start_heap(u64 address) { set_heap(address, address); }
    void set_heap(u64 start, u64 end);
    i64 mlockall(int flags);
    i64 munlockall();

    // How many bytes from `address` on are the guest's without a gap, up to `size`. Calls such as msync, mincore and
    // mlock go to the host for those, and fail with ENOMEM if that is not all.
    u64 mapped_size(u64 address, u64 size);
    Mapping mapping_at(u64 address);
    Layout layout();
    // The same without the areas.
    Layout totals();
    // Where another process finds the table, and the heap's start and end.
    std::array<u64, 3> addresses_for_others() const;

    // Call when a guest store raised SIGSEGV with SEGV_ACCERR. True if only the watch on code was in the way; the
    // instruction should then run again, by Cpu::step().
    bool admit_store(u64 address);
    // Call before the kernel or the translator writes guest memory. Takes no lock unless writable code is near.
    void prepare_write(u64 address, u64 size) {
        if (address < closable_end_ && (address >= closable_start_ || size > closable_start_ - address)) {
            alias_writable_code(address, size);
        }
    }
    bool has_writable_code() const { return closable_end_ != 0; }
    // For a system call that failed with EFAULT and may have written anywhere. True if it is worth another try.
    bool open_code();
    // The guest has got a descriptor for writing to a file, and so can change its private mappings.
    void file_became_writable(int descriptor);
    // The guest opened its own /proc/PID/mem for writing.
    void all_became_writable();

    // The kernel may write there at any later time, so the watch on code must never close those pages.
    void keep_open(u64 address, u64 size);
    // The same where only the kernel will know the address.
    void keep_writable_code_open();
    // Call before running guest code, if foreign_writes has news.
    void heed_foreign_writes();

    // Call before a range is registered with a userfaultfd, and after that has been undone.
    void set_fault_handler(u64 address, u64 size, bool has_one);
    // Call when code cannot be fetched. True if a handler may have supplied it since, for which this waits.
    bool bring_in_code(u64 address);

    // For what does not change the record of mappings.
    HostMemory& host() const { return host_; }
    LargePages* large_pages() const { return large_pages_; }
    // LargePages::lend(), having given up the write protection of any code in those host pages.
    void lend(u64 address, u64 size, int access);
    // Where the host's /proc shows the file that is mapped at this address.
    u64 address_in_file_mapping(u64 address) const;

    // Call in the child of a fork, while the lock is still held and after Engine::after_fork().
    void after_fork();

    // Gives all memory back to the host, with no record of it. For a fork that will run no guest code.
    void abandon_contents();

    // For --trace-ranges. The path must be absolute; flush before exit and exec.
    void start_trace(std::string path);
    void flush_trace();

    void lock() override { mutex_.lock(); }
    void unlock() override { mutex_.unlock(); }
    CodePage watch_code(u64 address) override;
    void note_code(u64 address, u64 size) override { watcher_.note_code(address, size); }
    void set_observer(CodeObserver* observer) override { watcher_.set_observer(observer); }
    bool is_ready_to_read(u64 address) override;
    bool has_fault_handlers() const override { return has_fault_handlers_; }
    void synchronize_code() override;

private:
    // A host call that the table may not know the result of.
    struct Change {
        enum Kind : u8 { Protecting, Replacing, Removing } kind = Protecting;
        u64 start = 0;
        u64 end = 0;
    };
    // Keeps one on record for repair() while this object lives.
    class ChangeUnderWay {
    public:
        ChangeUnderWay(AddressSpace& space, Change change);
        ChangeUnderWay(const ChangeUnderWay&) = delete;
        ~ChangeUnderWay();

    private:
        Change& record_;
    };

    void repair() override;
    void restore_protection(const Area& area);

    i64 map(MapRequest request, const Limits& limits);
    bool is_in_reach(u64 address, u64 size) const {
        return address <= plan_.ceiling && size <= plan_.ceiling - address;
    }
    i64 place(MapRequest request);
    i64 place_at_hint(const MapRequest& request);
    i64 place_low(MapRequest request);
    i64 move_to(const Area& source, u64 target, u64 new_size, u64 flags);
    i64 grow_or_move(const Area& source, u64 new_size, u64 flags, u64 hint);
    void attach_file(Area& area, const MapRequest& request);
    bool can_write_to(u64 file, bool is_code);
    i64 lock_pages(const Area& area, int flags);
    template <typename Call>
    i64 replace(u64 start, u64 end, Call call);
    i64 unmap(u64 start, u64 end, Strictness strictness = Strictness::Lenient);
    i64 protect(const Area& area, int protection, const Limits& limits);
    bool is_freshly_loaded_code(const Area& area) const;
    void record_move(const Area& from, u64 to, u64 new_size, bool keeps_source);
    void advise(Area area, int advice);
    void record(const Area& area);
    void alias(Area area);
    void alias_writable_code(u64 address, u64 size);
    void alias_writable_code_between(u64 start, u64 end);
    void record_new(const Area& area);
    bool fits(const Limits& limits, u64 more_total, u64 more_data);
    u64 end_of_mapped(u64 start, u64 end);
    void forget_written_pages(u64 place);
    void forget_brought_in(u64 start, u64 end);
    bool has_fault_handler_in(u64 start, u64 end);
    template <typename Call>
    i64 with_handler_free(u64 start, u64 end, Call call);
    void follow_stacks();
    void follow_stacks_into(u64 start, u64 end);

    Mutex mutex_{this};
    Change change_;
    const AddressPlan plan_;
    const std::unique_ptr<HostMemory> own_host_;
    HostMemory& host_ = *own_host_;
    LargePages* const large_pages_ = host_.large_pages();
    MappingTable table_;
    Placer placer_;
    CodeWatcher watcher_;
    WritableFiles writable_files_;
    std::vector<u64> stack_bottoms_;  // Of the mappings that the kernel may have grown since they were recorded.
    u64 heap_start_ = 0;
    u64 heap_end_ = 0;
    u64 peak_total_ = 0;
    bool all_aliased_ = false;
    bool keeps_writable_code_open_ = false;
    std::atomic<bool> has_fault_handlers_ = false;
    std::set<u64> brought_in_;  // The pages with a fault handler that are known to be there.
    bool has_fork_advice_ = false;
    int future_locking_ = 0;  // The flags of mlockall.
    // These enclose all writable code that has ever been mapped.
    std::atomic<u64> closable_start_ = address_limit;
    std::atomic<u64> closable_end_ = 0;
};

}  // namespace transom::memory
