// Pretends larger host pages, so these tests need a host with 4 KiB ones: its kernel is their model.
#include "memory/large_pages.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <numeric>
#include <random>

#include "linux/files/proc_text.h"
#include "linux/host/host.h"
#include "memory/address_space.h"
#include "support/check.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::memory {
namespace {

constexpr u64 page = guest_page_size;
constexpr int rw = PROT_READ | PROT_WRITE;
constexpr int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;

void* pointer(u64 address) { return reinterpret_cast<void*>(address); }

// Whether the kernel can store there.
bool accepts_stores(u64 address) { return system_call(SYS_getrandom, address, 1, 0) == 1; }

// Each word of its first pages differs from all others. The rest is long enough for any mapping to grow into.
File patterned_file(std::string_view magic = "") {
    File file(memfd_create("pattern", 0));
    std::vector<u32> words(64 * page / sizeof(u32));
    std::iota(words.begin(), words.end(), 1);
    std::ranges::copy(magic, reinterpret_cast<char*>(words.data()));
    EXPECT_GT(write(file.descriptor(), words.data(), words.size() * sizeof(u32)), 0);
    EXPECT_EQ(ftruncate(file.descriptor(), 64 << 20), 0);
    return file;
}

class LargeHostPages : public testing::TestWithParam<u64> {
protected:
    void SetUp() override {
        struct sigaction action{};
        action.sa_flags = SA_SIGINFO;
        action.sa_sigaction = [](int, siginfo_t*, void* context) {
            const u64 recovery = guarded_access_recovery(os::host::context_pc(context));
            check(recovery != 0, "a fault outside any guarded access");
            os::host::set_context_pc(context, recovery);
        };
        sigaction(SIGSEGV, &action, &previous_);
        if (host_page_size() != page) GTEST_SKIP() << "this host's own pages are large";
    }
    void TearDown() override { sigaction(SIGSEGV, &previous_, nullptr); }

    // Addresses that nothing else in the process will take.
    static u64 free_addresses(u64 size) { return align_up(Pages(size + 2 * GetParam()).start(), GetParam()); }

private:
    struct sigaction previous_{};
};

// Makes random calls and accesses, both in an address space and, at other addresses, with the kernel alone.
class Comparison {
public:
    static constexpr u64 span = 56 * page;

    Comparison(u64 page_size, u64 seed, u64 ours, u64 theirs)
        : memory_(CodeModel::Fenced, page_size), random_(seed), ours_(ours), theirs_(theirs) {}
    ~Comparison() { munmap(pointer(theirs_), span); }

    void step() {
        const u64 at = below(36) * page;
        const u64 size = (1 + below(below(3) == 0 ? 19 : 4)) * page;
        const int protection = std::array{PROT_NONE, PROT_READ, rw, rw}[below(4)];
        switch (below(9)) {
            case 0:
            case 1: map(at, size, protection); break;
            case 2: unmap(at, size); break;
            case 3: expect(memory_.mprotect(ours_ + at, size, protection), SYS_mprotect, at, size, protection); break;
            case 4: advise(at, size); break;
            case 5: remap(at, size); break;
            default:
                for (int i = 0; i < 8; i++)
                    store(at + below(size / page) * page + (below(2) ? page - below(9) : below(page)));
        }
        // Looking makes twins, and calls must work on pages that have none too.
        if (below(3) == 0) compare_all();
    }

private:
    u64 below(u64 limit) { return random_() % limit; }
    bool is_mapped(u64 offset) const { return msync(pointer(theirs_ + align_down(offset, page)), page, MS_ASYNC) == 0; }

    template <typename... Arguments>
    void expect(i64 result, i64 number, u64 at, Arguments... arguments) {
        const i64 expected = system_call(number, theirs_ + at, arguments...);
        EXPECT_EQ(result > 0 ? result - ours_ : result, expected > 0 ? expected - theirs_ : expected)
            << "call " << number;
    }

    void map(u64 at, u64 size, int protection) {
        const int kind =
            std::array{anonymous, anonymous, MAP_PRIVATE, MAP_SHARED, MAP_SHARED | MAP_ANONYMOUS}[below(5)];
        const int flags = kind | (below(4) != 0 ? MAP_FIXED : MAP_FIXED_NOREPLACE);
        const u64 offset = below(2) ? at : below(32) * page;
        const int our_file = (kind == MAP_SHARED ? our_file_ : constant_file_).descriptor();
        const int their_file = (kind == MAP_SHARED ? their_file_ : constant_file_).descriptor();
        expect(memory_.mmap({ours_ + at, size - 1, protection, flags, our_file, offset}), SYS_mmap, at, size - 1,
               protection, flags, their_file, offset);
    }

    void unmap(u64 at, u64 size) {
        const bool was_mapped = is_mapped(at);
        expect(memory_.munmap(ours_ + at, size), SYS_munmap, at, size);
        u8 byte = 0;
        EXPECT_FALSE(was_mapped && try_copy(&byte, pointer(ours_ + at), 1)) << "an unmapped page can be read";
    }

    void advise(u64 at, u64 size) {
        const Mapping mapping = memory_.mapping_at(ours_ + at);
        const bool removes = mapping.shared && mapping.writable() && below(2) == 0;
        const int advice = removes ? MADV_REMOVE : MADV_DONTNEED;
        if (removes) size = std::min(size, their_mapping(at).first);
        expect(memory_.madvise(ours_ + at, size, advice), SYS_madvise, at, size, advice);
    }

    // How much of one of the kernel's mappings follows, and whether that is anonymous and shared.
    std::pair<u64, bool> their_mapping(u64 at) const {
        const std::string maps = File::open("/proc/self/maps").read_all();
        for (const os::HostMapping& mapping : os::parse_host_mappings(maps)) {
            if (theirs_ + at - mapping.start < mapping.size) {
                return {mapping.end - theirs_ - at, mapping.name.starts_with("/dev/zero")};
            }
        }
        return {};
    }

    // Kernels differ on a source that is not one mapping.
    void remap(u64 at, u64 size) {
        const auto [available, is_bounded] = their_mapping(at);
        if (available == 0) return;
        u64 old_size = std::min(size, available);
        const u64 new_size = is_bounded || below(2) ? old_size : (1 + below(19)) * page;
        const u64 to = below(36) * page;
        int flags = below(3) != 0 ? MREMAP_MAYMOVE | MREMAP_FIXED : 0;
        if (flags != 0 && to < at + old_size && at < to + new_size) return;
        if (flags != 0 && below(4) == 0) {
            if (memory_.mapping_at(ours_ + at).shared) {
                old_size = 0;
            } else if (old_size == new_size) {
                flags |= MREMAP_DONTUNMAP;
            }
        }
        expect(memory_.mremap(ours_ + at, old_size, new_size, flags, ours_ + to), SYS_mremap, at, old_size, new_size,
               flags, theirs_ + to);
    }

    // Holes are left out, as some of them are lenient.
    void store(u64 at) {
        u64 value = random_();
        if (!is_mapped(at) || !is_mapped(at + sizeof value - 1)) return;
        if (below(2) == 0) {
            EXPECT_EQ(try_copy(pointer(ours_ + at), &value, sizeof value),
                      direct::try_copy(pointer(theirs_ + at), &value, sizeof value));
            return;
        }
        u64 old = 0;
        at = align_down(at, sizeof old);
        std::ignore = direct::try_copy(&old, pointer(theirs_ + at), sizeof old);
        u128 our_old = old;
        u128 their_old = old;
        EXPECT_EQ(try_compare_exchange(pointer(ours_ + at), sizeof old, our_old, value),
                  direct::try_compare_exchange(pointer(theirs_ + at), sizeof old, their_old, value));
    }

    void compare_all() {
        for (u64 at = 0; at < span; at += page) {
            ASSERT_EQ(memory_.mapping_at(ours_ + at).present, is_mapped(at)) << "page " << at / page;
            if (!is_mapped(at)) continue;
            std::array<u8, page> ours{};
            std::array<u8, page> theirs{};
            ASSERT_EQ(try_copy(&ours, pointer(ours_ + at), page),
                      direct::try_copy(&theirs, pointer(theirs_ + at), page))
                << "page " << at / page;
            ASSERT_EQ(std::memcmp(&ours, &theirs, page), 0) << "page " << at / page;
        }
        for (u64 at = 0; at < span; at += page) {
            std::array<u8, page> ours{};
            std::array<u8, page> theirs{};
            ASSERT_TRUE(our_file_.read_at(at, &ours, page) && their_file_.read_at(at, &theirs, page));
            ASSERT_EQ(std::memcmp(&ours, &theirs, page), 0) << "file page " << at / page;
        }
    }

    AddressSpace memory_;
    std::mt19937_64 random_;
    const u64 ours_;
    const u64 theirs_;
    const File constant_file_ = patterned_file();
    const File our_file_ = patterned_file();
    const File their_file_ = patterned_file();
};

TEST_P(LargeHostPages, AgreeWithTheKernel) {
    const char* const seeds = getenv("TRANSOM_PAGE_SEEDS");
    for (u64 seed = 0; seed < (seeds ? os::leading_number(seeds) : 8); seed++) {
        const u64 ours = free_addresses(Comparison::span);
        {
            Comparison comparison(GetParam(), seed, ours, free_addresses(Comparison::span));
            for (int step = 0; step < 400; step++) {
                comparison.step();
                ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
            }
        }
        for (u64 at = 0; at < Comparison::span; at += page) {
            ASSERT_NE(msync(pointer(ours + at), page, MS_ASYNC), 0) << "seed " << seed << " leaves a host page behind";
        }
    }
}

TEST_P(LargeHostPages, AreFreedByAdviceThatEndsInsideOne) {
    AddressSpace memory(CodeModel::Fenced, GetParam());
    const u64 size = 8 * GetParam();
    const u64 base = memory.mmap({0, size, rw, anonymous});
    std::memset(pointer(base), 1, size);
    ASSERT_EQ(memory.madvise(base + page, size - 2 * page, MADV_DONTNEED), 0);
    for (u64 at = GetParam(); at < size - GetParam(); at += GetParam()) {
        u8 is_resident = 1;
        ASSERT_EQ(mincore(pointer(base + at), 1, &is_resident), 0);
        EXPECT_EQ(is_resident, 0) << at;
    }
    const auto* const bytes = static_cast<const u8*>(pointer(base));
    EXPECT_EQ(std::count(bytes, bytes + size, 1), 2 * page);
}

TEST_P(LargeHostPages, NeverTakeTheTranslators) {
    AddressSpace memory(CodeModel::Fenced, GetParam());
    const u64 base = free_addresses(2 * GetParam());
    const Pages own = Pages::adopt(static_cast<u8*>(pointer(base + GetParam())), GetParam());
    ASSERT_EQ(::mmap(own.data(), own.size(), rw, anonymous | MAP_FIXED_NOREPLACE, -1, 0), own.data());
    own.data()[0] = 7;
    EXPECT_EQ(memory.mmap({own.start() - page, 2 * page, rw, anonymous | MAP_FIXED}), -ENOMEM);
    EXPECT_NE(msync(pointer(base), page, MS_ASYNC), 0);
    EXPECT_EQ(memory.mmap({own.start() - page, page, rw, anonymous | MAP_FIXED}), own.start() - page);
    EXPECT_EQ(memory.mremap(own.start() - page, page, 2 * page, 0, 0), -ENOMEM);
    EXPECT_EQ(own.data()[0], 7);
}

TEST_P(LargeHostPages, LeaveALoadedImageUnguarded) {
    AddressSpace memory(CodeModel::Coherent, GetParam());
    const File file = patterned_file("\177ELF");
    const u64 base = memory.mmap({0, 4 * page, PROT_READ, MAP_PRIVATE, file.descriptor()});
    memory.mmap({base + page, 3 * page, rw, MAP_PRIVATE | MAP_FIXED, file.descriptor(), 0});
    memory.mprotect(base + page, page, PROT_READ);
    EXPECT_TRUE(accepts_stores(base + 2 * page));
    memory.mprotect(base + 3 * page, page, PROT_READ);
    EXPECT_FALSE(accepts_stores(base + 3 * page)) << "this one is the program's own doing";
}

TEST_P(LargeHostPages, PlaceASharedFileWhereItLinesUp) {
    AddressSpace memory(CodeModel::Fenced, GetParam());
    const File file = patterned_file();
    const u64 address = memory.mmap({0, page, rw, MAP_SHARED, file.descriptor(), 3 * page});
    EXPECT_EQ(address % GetParam(), 3 * page);
    EXPECT_TRUE(accepts_stores(address));
}

TEST_P(LargeHostPages, ProtectCodeUnlessTheKernelMustWriteBesideIt) {
    AddressSpace memory(CodeModel::Coherent, GetParam());
    const u64 code = memory.mmap({0, 2 * page, rw | PROT_EXEC});
    const auto watch = [&] { return std::lock_guard(memory), memory.watch_code(code).kind; };
    const u8 byte = 1;
    EXPECT_EQ(watch(), CodePage::Kind::Watched);
    EXPECT_TRUE(try_copy(pointer(code + page), &byte, 1));
    EXPECT_FALSE(try_copy(pointer(code), &byte, 1));
    memory.lend(code + page, 1, PROT_WRITE);
    EXPECT_TRUE(accepts_stores(code + page));
    EXPECT_EQ(watch(), CodePage::Kind::Volatile);
}

INSTANTIATE_TEST_SUITE_P(, LargeHostPages, testing::Values(16 << 10, 64 << 10), testing::PrintToStringParamName());

}  // namespace
}  // namespace transom::memory
