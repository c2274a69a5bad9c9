#include "linux/calls/other_process_calls.h"

#include <sys/uio.h>

#include <chrono>

#include "linux/abi/buffers.h"
#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"
#include "linux/files/other_guest.h"
#include "linux/task/host_signals.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using memory::Area;

// A task that has a processor answers within microseconds, and any other meets the nudge before it goes on.
constexpr std::chrono::milliseconds patience{100};

// A guest process, as the target of writes.
class Target {
public:
    explicit Target(const std::string& folder) : guest_(OtherGuest::at(folder, O_RDWR)) {
        if (auto outline = guest_ ? guest_->outline() : std::nullopt) areas_ = std::move(outline->layout.areas);
    }

    int memory_descriptor() const { return guest_ ? guest_->memory_descriptor() : -1; }

    bool is_writable(u64 address) const {
        const auto area = first_reaching(address);
        return area != areas_.end() && area->start <= address && area->mapping.writable();
    }

    void note_write(u64 start, u64 end) {
        for (auto area = first_reaching(start); guest_ && area != areas_.end() && area->start < end; ++area) {
            if (!area->mapping.may_be_taken_for_code()) continue;
            guest_->post_write(std::max(start, area->start), std::min(end, area->end));
            has_posted_ = true;
        }
    }

    // A task looks for news on its way into guest code, so only those that are there already need a nudge.
    void wait_until_heeded() const {
        if (!has_posted_ || !guest_) return;
        const std::vector<int> threads = guest_->running_threads();
        if (threads.empty() || std::ranges::count(threads, system_call(SYS_gettid)) != 0) return;
        siginfo_t nudge{};
        nudge.si_signo = SIGSEGV;
        nudge.si_code = nudge_code;
        for (const int thread : threads) system_call(SYS_rt_sigqueueinfo, thread, nudge.si_signo, &nudge);
        const auto deadline = std::chrono::steady_clock::now() + patience;
        while (guest_->has_unread_news() && std::chrono::steady_clock::now() < deadline) system_call(SYS_sched_yield);
    }

private:
    std::vector<Area>::const_iterator first_reaching(u64 address) const {
        return std::ranges::upper_bound(areas_, address, {}, &Area::end);
    }

    std::optional<OtherGuest> guest_;
    std::vector<Area> areas_;
    bool has_posted_ = false;
};

// The bytes that a vector describes, as one run.
class Pieces {
public:
    Pieces(u64 address, u64 count)
        : pieces_(read_vector(host::kernel, address, count).value_or(std::vector<iovec>())) {}

    // The rest of the piece in which that offset lies. Empty at the end.
    Extent from(u64 offset) const {
        for (const iovec& piece : pieces_) {
            const u64 start = to_register(piece.iov_base);
            if (offset < piece.iov_len) return {start + offset, start + piece.iov_len};
            offset -= piece.iov_len;
        }
        return {};
    }

private:
    std::vector<iovec> pieces_;
};

// The memory file writes even to pages that the watch on code has closed. Gives the new count of bytes written.
u64 write_past_closed_pages(const Call& call, const Target& target, const Pieces& remote, u64 done) {
    const Pieces local(call[1], call[2]);
    for (;;) {
        const Extent from = local.from(done), to = remote.from(done);
        const u64 rest_of_page = memory::guest_page_size - to.start % memory::guest_page_size;
        const u64 size = std::min({from.end - from.start, to.end - to.start, rest_of_page});
        if (size == 0 || !target.is_writable(to.start)) return done;
        const i64 written = system_call(SYS_pwrite64, target.memory_descriptor(), from.start, size, to.start);
        if (written <= 0) return done;
        done += written;
    }
}

}  // namespace

void announce_write(const std::string& folder, u64 address, u64 size) {
    Target target(folder);
    target.note_write(address, address + size);
    target.wait_until_heeded();
}

i64 sys_process_vm_writev(const Call& call) {
    const i64 result = forward(call);
    if (result <= 0 && result != -EFAULT) return result;
    Target target("/proc/" + std::to_string(call.integer(0)) + '/');
    const Pieces remote(call[3], std::min<u64>(call[4], IOV_MAX));
    const u64 done = write_past_closed_pages(call, target, remote, std::max<i64>(result, 0));
    for (u64 offset = 0; offset < done;) {
        const Extent piece = remote.from(offset);
        const u64 size = std::min(piece.end - piece.start, done - offset);
        if (size == 0) break;
        target.note_write(piece.start, piece.start + size);
        offset += size;
    }
    target.wait_until_heeded();
    return done > 0 ? static_cast<i64>(done) : result;
}

}  // namespace transom::os
