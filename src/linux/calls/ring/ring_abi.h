// io_uring's structures and numbers, which are the same in every ABI. The system's headers may be older.
#pragma once

#include <array>

#include "support/types.h"

namespace transom::os::ring {

enum class Operation : u8 {
    Nothing = 0,
    ReadVector = 1,
    WriteVector = 2,
    SendMessage = 9,
    ReceiveMessage = 10,
    Accept = 13,
    Connect = 16,
    Open = 18,
    Close = 19,
    Status = 21,
    Read = 22,
    Advise = 25,
    Send = 26,
    Receive = 27,
    OpenHow = 28,
    ControlEpoll = 29,
    ProvideBuffers = 31,
    Rename = 35,
    Unlink = 36,
    MakeFolder = 37,
    MakeSymbolicLink = 38,
    Link = 39,
    SetAttribute = 42,
    GetOwnAttribute = 43,
    GetAttribute = 44,
    SendMessageInPlace = 48,
    WaitForChild = 50,
    Bind = 56,
    WaitForEpoll = 59,
    ReadFixedVector = 60,
    WriteFixedVector = 61,
    Pipe = 62,
    LastKnown = 64,
};

// Each operation gives its own meaning to most fields.
struct Entry {
    static constexpr u8 drains = 1 << 1, links = 1 << 2, links_hard = 1 << 3, selects_buffer = 1 << 5,
                        skips_success = 1 << 6;

    bool operator==(const Entry&) const = default;

    Operation operation = Operation::Nothing;
    u8 flags = 0;
    u16 priority = 0;
    i32 descriptor = 0;
    u64 second = 0;  // An offset, or another address.
    u64 address = 0;
    u32 length = 0;
    u32 options = 0;
    u64 user_data = 0;
    u16 buffer = 0;
    u16 personality = 0;
    u32 slot = 0;  // For a new file, among the registered ones.
    u64 third = 0;
    u64 unused = 0;
};
static_assert(sizeof(Entry) == 64);

// Flags of io_uring_setup.
constexpr u32 kernel_polls = 1 << 1, poller_has_processor = 1 << 2, shares_workers = 1 << 5, starts_disabled = 1 << 6,
              has_long_entries = 1 << 10, has_one_issuer = 1 << 12, is_in_users_memory = 1 << 14,
              has_no_descriptor = 1 << 15, has_no_order = 1 << 16;
// Later ones change how the queue is read.
constexpr u32 known_setup_flags = (1 << 19) - 1;
// The kernel that brought this feature also lets an empty operation have a chosen result.
constexpr u32 has_bundles = 1 << 14;

struct Parameters {
    u32 entry_count, completion_count, flags, poller_processor, poller_idle_time, features, other_ring;
    std::array<u32, 3> reserved;
    u32 head_offset, tail_offset, mask_offset, count_offset, flags_offset, dropped_offset, order_offset, unused;
    u64 users_entries;
    std::array<u32, 8> completion_offsets;
    u64 users_queue;
};
static_assert(sizeof(Parameters) == 120);

// Offsets for mmap.
constexpr u64 queue_offset = 0, entries_offset = 0x1000'0000;
// In the queue's flags.
constexpr u32 needs_wakeup = 1 << 0;

// Flags of io_uring_enter.
constexpr u32 gets_events = 1 << 0, wakes_poller = 1 << 1, waits_for_room = 1 << 2, has_extended_argument = 1 << 3,
              is_named_by_index = 1 << 4, has_registered_argument = 1 << 6;

enum class Registration : u32 {
    Buffers = 0,
    Probe = 8,
    TaggedBuffers = 15,
    BufferUpdate = 16,
    RingIndexes = 20,
    BufferRing = 22,
    Resize = 33,
};
constexpr u32 registers_by_index = 1U << 31;

}  // namespace transom::os::ring
