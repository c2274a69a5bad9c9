#include "memory/address_space.h"

#include <gtest/gtest.h>
#include <sys/shm.h>

#include <mutex>
#include <random>

#include "linux/files/proc_text.h"
#include "support/scratch_folder.h"
#include "support/system/pages.h"
#include "support/system/system_call.h"

namespace transom::memory {
namespace {

constexpr u64 page = guest_page_size;
constexpr int rw = PROT_READ | PROT_WRITE;
constexpr int rx = PROT_READ | PROT_EXEC;
constexpr int rwx = rw | PROT_EXEC;
constexpr int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;

u8& byte_at(u64 address) { return *reinterpret_cast<u8*>(address); }

// Whether the kernel can store there.
bool accepts_stores(u64 address) { return system_call(SYS_getrandom, address, 1, 0) == 1; }

// Addresses that nothing else in the process will take.
u64 free_addresses(u64 size) { return Pages(size).start(); }

TEST(AddressSpace, NeverTouchesTheTranslatorsMappings) {
    AddressSpace memory(CodeModel::Fenced);
    const u64 base = free_addresses(4 * page);
    const Pages own = Pages::adopt(&byte_at(base + 2 * page), page);
    ASSERT_EQ(::mmap(own.data(), page, rw, anonymous | MAP_FIXED_NOREPLACE, -1, 0), own.data());
    own.data()[0] = 7;
    ASSERT_EQ(memory.mmap({base + page, page, rw, anonymous | MAP_FIXED}), base + page);
    byte_at(base + page) = 8;

    EXPECT_EQ(memory.mmap({base, 4 * page, rw, anonymous | MAP_FIXED}), -ENOMEM);
    EXPECT_EQ(byte_at(base + page), 8);
    EXPECT_FALSE(accepts_stores(base));
    EXPECT_EQ(memory.mmap({base, page, rw, anonymous | MAP_FIXED_NOREPLACE}), base);
    EXPECT_EQ(memory.mremap(base, page, page, MREMAP_MAYMOVE | MREMAP_FIXED, own.start()), -ENOMEM);
    EXPECT_EQ(memory.mremap(own.start(), page, 2 * page, MREMAP_MAYMOVE, 0), -EFAULT);
    EXPECT_EQ(memory.mprotect(own.start(), page, PROT_NONE), -ENOMEM);
    EXPECT_EQ(memory.madvise(base, 4 * page, MADV_DONTNEED), -ENOMEM);
    EXPECT_EQ(memory.mapped_size(base, 4 * page), 2 * page);
    EXPECT_EQ(memory.munmap(base, 4 * page), 0);
    EXPECT_EQ(own.data()[0], 7);
    EXPECT_TRUE(memory.layout().areas.empty());
}

// The same calls go to an address space and, at other addresses, straight to the kernel.
TEST(AddressSpace, AgreesWithTheKernel) {
    constexpr u64 pages = 24;
    AddressSpace memory(CodeModel::Fenced);
    const u64 ours = free_addresses(2 * pages * page);
    const u64 theirs = free_addresses(2 * pages * page);
    std::mt19937_64 random(1);
    for (int step = 0; step < 3000; step++) {
        const u64 at = random() % pages * page;
        const u64 size = (1 + random() % 5) * page - random() % 2;
        const int protection = std::array{PROT_NONE, PROT_READ, rw}[random() % 3];
        const int flags = anonymous | (random() % 4 != 0 ? MAP_FIXED : MAP_FIXED_NOREPLACE);
        const auto from = [](u64 base, i64 result) { return result > 0 ? result - base : result; };
        const auto expect = [&](i64 result, auto... call) {
            EXPECT_EQ(from(ours, result), from(theirs, system_call(call...))) << "step " << step;
        };
        const u64 to = random() % pages * page;
        constexpr int move = MREMAP_MAYMOVE | MREMAP_FIXED;
        switch (random() % 5) {
            case 0:
                expect(memory.mmap({ours + at, size, protection, flags}), SYS_mmap, theirs + at, size, protection,
                       flags, -1, 0);
                break;
            case 1: expect(memory.munmap(ours + at, size), SYS_munmap, theirs + at, size); break;
            case 2:
                expect(memory.mprotect(ours + at, size, protection), SYS_mprotect, theirs + at, size, protection);
                break;
            case 3:
                expect(memory.madvise(ours + at, size, MADV_DONTNEED), SYS_madvise, theirs + at, size, MADV_DONTNEED);
                break;
            default:
                // Kernels differ in what a failed move leaves at its target.
                if (!memory.mapping_at(ours + at).present) break;
                expect(memory.mremap(ours + at, page, size, move, ours + to), SYS_mremap, theirs + at, page, size, move,
                       theirs + to);
        }
        u64 total = 0;
        for (u64 offset = 0; offset < 2 * pages * page; offset += page) {
            const Mapping mapping = memory.mapping_at(ours + offset);
            ASSERT_EQ(mapping.present, system_call(SYS_msync, theirs + offset, page, MS_ASYNC) == 0) << step;
            ASSERT_EQ(mapping.writable(), accepts_stores(theirs + offset)) << step;
            ASSERT_EQ(mapping.writable(), accepts_stores(ours + offset)) << step;
            total += mapping.present * page;
        }
        ASSERT_EQ(memory.layout().usage.total, total);
    }
    system_call(SYS_munmap, theirs, 2 * pages * page);
}

TEST(AddressSpace, LimitsCountOnlyWhatIsNew) {
    AddressSpace memory(CodeModel::Fenced);
    const Limits limits{.address_space = 8 * page, .data = 2 * page};
    const u64 base = memory.mmap({0, 8 * page}, limits);
    EXPECT_EQ(memory.mmap({0, page}, limits), -ENOMEM);
    EXPECT_EQ(memory.mmap({base, page, rw, anonymous | MAP_FIXED}, limits), base);
    EXPECT_EQ(memory.mprotect(base, 3 * page, rw, limits), -ENOMEM);
    EXPECT_EQ(memory.mprotect(base, 2 * page, rw, limits), 0);
    EXPECT_EQ(memory.munmap(base + 2 * page, 6 * page), 0);
    EXPECT_EQ(memory.mremap(base, 2 * page, 3 * page, MREMAP_MAYMOVE, 0, limits), -ENOMEM);
    EXPECT_GT(memory.mmap({0, 6 * page, rw, MAP_SHARED | MAP_ANONYMOUS}, limits), 0);
}

TEST(AddressSpace, FollowsAStackThatTheKernelGrows) {
    AddressSpace memory(CodeModel::Fenced);
    const u64 top = free_addresses(1024 * page) + 1024 * page;
    ASSERT_EQ(memory.mmap({top - page, page, rw, anonymous | MAP_FIXED | MAP_GROWSDOWN}), top - page);
    ASSERT_TRUE(accepts_stores(top - 37 * page));
    EXPECT_EQ(memory.mprotect(top - page, page, rwx | PROT_GROWSDOWN), 0);
    EXPECT_TRUE(memory.mapping_at(top - 37 * page).executable());
    ASSERT_TRUE(accepts_stores(top - 40 * page));
    EXPECT_TRUE(memory.mapping_at(top - 40 * page).executable());
    EXPECT_EQ(memory.layout().usage.stack, 40 * page);
}

TEST(AddressSpace, BreakStopsAtOtherMappings) {
    AddressSpace memory(CodeModel::Fenced);
    const u64 start = free_addresses(8 * page);
    memory.start_heap(start);
    memory.mmap({start + 4 * page, page, rw, anonymous | MAP_FIXED});
    EXPECT_EQ(memory.brk(0), start);
    EXPECT_EQ(memory.brk(start + page + 1), start + page + 1);
    EXPECT_TRUE(accepts_stores(start + page));
    EXPECT_EQ(memory.brk(start + 6 * page), start + page + 1);
    EXPECT_EQ(memory.brk(start + 1), start + 1);
    EXPECT_FALSE(accepts_stores(start + page));
}

TEST(AddressSpace, DetachesWhatIsLeftOfASegment) {
    AddressSpace memory(CodeModel::Fenced);
    const int id = shmget(IPC_PRIVATE, 3 * page, 0600);
    const u64 base = memory.shmat(id, 0, SHM_EXEC);
    shmctl(id, IPC_RMID, nullptr);
    EXPECT_EQ(memory.mapping_at(base + 2 * page).protection, rwx);
    memory.mmap({base + page, page, rw, anonymous | MAP_FIXED});
    EXPECT_EQ(memory.shmdt(base), 0);
    EXPECT_EQ(memory.layout().usage.total, page);
    EXPECT_EQ(memory.shmdt(base), -EINVAL);
}

using Changes = std::vector<std::pair<u64, u64>>;

class WatchedSpace final : public CodeObserver {
public:
    explicit WatchedSpace(CodeModel model) : memory(model) { memory.set_observer(this); }

    void code_changed(u64 start, u64 end) override { changes_.emplace_back(start, end); }
    void repair() override { changes_.emplace_back(0, address_limit); }
    Changes take_changes() { return std::exchange(changes_, {}); }
    Changes fence() {
        memory.synchronize_code();
        return take_changes();
    }
    CodePage watch(u64 address, u64 code_size = 0) {
        const std::lock_guard guard(memory);
        const CodePage watched = memory.watch_code(address);
        memory.note_code(address, code_size != 0 ? code_size : page - address % page);
        return watched;
    }

    AddressSpace memory;

private:
    Changes changes_;
};

TEST(CodeWatcher, KnowsCodeByContentIfItIsProtectedBeforeItRuns) {
    constexpr u64 large = 64 * page;
    WatchedSpace space(CodeModel::Coherent);
    const auto is_kept_after = [&](u64 size, bool runs_first) {
        const u64 code = space.memory.mmap({0, size, rwx});
        if (runs_first) space.watch(code);
        space.memory.mprotect(code, size, rx);
        const bool is_kept = space.watch(code).file != 0;
        space.memory.mprotect(code, size, rwx);
        space.memory.mprotect(code, size, rx);
        EXPECT_EQ(space.watch(code).file, 0U);
        space.memory.munmap(code, size);
        return is_kept;
    };
    EXPECT_TRUE(is_kept_after(large, false));
    EXPECT_FALSE(is_kept_after(large, true));
    EXPECT_FALSE(is_kept_after(4 * page, false));
}

TEST(CodeWatcher, NamesTheFileOnlyWhileItCannotChange) {
    const ScratchFolder folder;
    const std::string path = folder.write("/library", std::string(3 * page, 'x'));
    WatchedSpace space(CodeModel::Coherent);
    const u64 code = space.memory.mmap({0, 2 * page, rx, MAP_PRIVATE, File::open(path).descriptor(), page});
    EXPECT_NE(space.watch(code).file, 0U);
    EXPECT_EQ(space.watch(code + page).file_base, code - page);

    const std::string maps = File::open("/proc/self/maps").read_all();
    const std::vector<os::HostMapping> mappings = os::parse_host_mappings(maps);
    EXPECT_TRUE(std::any_of(mappings.begin(), mappings.end(), [&](const os::HostMapping& mapping) {
        return mapping.start == code && mapping.offset == page && mapping.name == path;
    }));

    space.memory.mprotect(code, page, rwx);
    EXPECT_EQ(space.take_changes(), (Changes{{code, code + page}}));
    EXPECT_EQ(space.watch(code).file, 0U);
    space.memory.file_became_writable(File::open(path, O_WRONLY).descriptor());
    EXPECT_EQ(space.watch(code + page).kind, CodePage::Kind::Volatile);
}

TEST(CodeWatcher, AFenceReportsOnlyWhatDiffers) {
    WatchedSpace space(CodeModel::Fenced);
    const u64 code = space.memory.mmap({0, 2 * page, rwx});
    EXPECT_EQ(space.watch(code).kind, CodePage::Kind::Watched);
    EXPECT_EQ(space.fence(), Changes{});
    byte_at(code + 9) = byte_at(code + 12) = byte_at(code + page - 1) = byte_at(code + page) = 1;
    EXPECT_EQ(space.fence(), (Changes{{code + 8, code + 16}, {code + page - 4, code + page}}));

    byte_at(code) = 1;
    space.watch(code);
    byte_at(code) = 0;
    EXPECT_EQ(space.fence(), (Changes{{code, code + 4}})) << "a translation saw the byte while it differed";
}

TEST(CodeWatcher, AFenceLooksOnlyAtLinesThatWereReadAsCode) {
    WatchedSpace space(CodeModel::Fenced);
    const u64 code = space.memory.mmap({0, page, rwx}), last_line = code + page - 64;
    space.watch(code + 126, 4);
    space.watch(last_line, 1);
    for (const u64 offset : {63, 64, 127, 128, 191, 192, 1000, 4031, 4095}) byte_at(code + offset) = 1;
    EXPECT_EQ(space.fence(), (Changes{{code + 64, code + 68},
                                      {code + 124, code + 132},
                                      {code + 188, code + 192},
                                      {code + page - 4, code + page}}));

    space.watch(code + 1000, 4);
    EXPECT_EQ(space.fence(), Changes{}) << "it changed before it was read";
    byte_at(code + 1000) = 0;
    EXPECT_EQ(space.fence(), (Changes{{code + 1000, code + 1004}}));
}

TEST(CodeWatcher, QuietPagesAreClosedUntilTheNextStore) {
    WatchedSpace space(CodeModel::Fenced);
    const u64 code = space.memory.mmap({0, page, rwx});
    space.watch(code);
    for (int fence = 0; fence < 1000; fence++) space.fence();
    EXPECT_FALSE(accepts_stores(code));
    EXPECT_TRUE(space.memory.admit_store(code + 4));
    byte_at(code + 4) = 1;
    EXPECT_EQ(space.fence(), (Changes{{code + 4, code + 8}}));
}

TEST(CodeWatcher, AStoreDiscardsCoherentCode) {
    WatchedSpace space(CodeModel::Coherent);
    const u64 code = space.memory.mmap({0, page, rwx});
    EXPECT_EQ(space.watch(code).kind, CodePage::Kind::Watched);
    EXPECT_FALSE(accepts_stores(code));
    EXPECT_TRUE(space.memory.admit_store(code));
    EXPECT_EQ(space.take_changes(), (Changes{{code, code + page}}));
    EXPECT_TRUE(accepts_stores(code));

    int faults = 0;
    while (faults < 100 && space.watch(code).kind == CodePage::Kind::Watched) faults += space.memory.admit_store(code);
    EXPECT_LT(faults, 100) << "a page that keeps faulting becomes volatile";
    space.memory.mprotect(code, page, rx);
    EXPECT_FALSE(space.memory.admit_store(code));
}

TEST(CodeWatcher, PagesThatTheKernelWritesStayOpen) {
    WatchedSpace space(CodeModel::Coherent);
    const u64 code = space.memory.mmap({0, 2 * page, rwx});
    space.watch(code);
    space.watch(code + page);
    space.memory.prepare_write(code - 8, 16);
    EXPECT_EQ(space.take_changes(), (Changes{{code, code + page}}));
    EXPECT_EQ(space.watch(code).kind, CodePage::Kind::Volatile);
    EXPECT_TRUE(accepts_stores(code));
    EXPECT_TRUE(space.memory.open_code());
    EXPECT_TRUE(accepts_stores(code + page));
    EXPECT_FALSE(space.memory.open_code());
}

}  // namespace
}  // namespace transom::memory
