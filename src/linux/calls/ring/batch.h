// The entries that one io_uring_enter submits. Each gets what its system call would: -L, the host's layouts and
// constants, and open pages to write to. The kernel has read all that it needs of an entry, its paths and its vectors
// by the time that it has taken it. So an entry is changed in the guest's own queue, and changed back afterwards.
#pragma once

#include <sys/socket.h>

#include <vector>

#include "linux/calls/ring/ring_abi.h"
#include "linux/calls/syscall.h"
#include "linux/files/host_path.h"
#include "linux/task/rings.h"

namespace transom::os::ring {

// Whether the operation can work for a caller with that ABI.
bool is_offered(Operation operation, const KernelAbi& caller);

class Batch {
public:
    // Prepares up to `limit` of the entries that are waiting.
    Batch(const Call& call, const Ring& ring, u32 limit);

    u32 size() const { return size_; }
    // A signal must be delivered before the next entry can be prepared.
    bool is_cut_short() const { return is_cut_short_; }
    bool has_changes() const { return !changes_.empty(); }
    // Call when the kernel has taken so many.
    void restore(u32 taken) const;
    // Call before returning to the guest.
    void report_received_messages() const;

private:
    struct Change {
        u32 number;
        u64 address;
        Entry original;
        Entry changed;
        int opened;  // A descriptor that was made for it, or -1.
    };
    struct Reception {
        u64 guests_header;
        const msghdr* header;
    };
    // What an entry must complete with, if the kernel is not to carry it out.
    using Outcome = std::optional<i64>;

    std::optional<u64> address_of_entry(u32 position) const;
    void prepare_entry(u64 address);
    Entry entry_with_result(const Entry& original, i64 result) const;

    Outcome convert(Entry& entry);
    Outcome convert_path(u64& address, int folder, LastLink last_link, PathUse use);
    Outcome convert_two_paths(Entry& entry, LastLink last_link, PathUse first, PathUse second);
    Outcome convert_open(Entry& entry);
    Outcome convert_open_how(Entry& entry);
    Outcome convert_path_to_open(Entry& entry, u64 flags, CallId call, const Arguments& arguments);
    Outcome convert_address(u64& address, u64& size, PathUse use);
    Outcome convert_destination(Entry& entry);
    Outcome convert_vector(u64& address, u64 count, bool is_written);
    Outcome convert_message(Entry& entry);
    Outcome receive_narrow_message(Entry& entry, const msghdr& header);
    Outcome convert_epoll_event(Entry& entry);
    Outcome advise(const Entry& entry) const;
    Outcome open_for_kernel(u64 address, u64 size) const;
    u64 in_host_terms(ArgumentKind kind, u64 value) const;

    // These give the address of a copy that lasts as long as the batch.
    u64 keep_bytes(const void* bytes, size_t size);
    u64 keep_path(u64 guest_address, const HostPath& path);

    const Call& call_;
    const Ring ring_;
    u32 size_ = 0;
    bool is_cut_short_ = false;
    std::vector<Change> changes_;
    std::vector<Reception> receptions_;
    std::vector<std::vector<u8>> copies_;
};

}  // namespace transom::os::ring
