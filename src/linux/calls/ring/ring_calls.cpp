#include "linux/calls/ring/ring_calls.h"

#include <mutex>

#include "linux/abi/buffers.h"
#include "linux/abi/guest_access.h"
#include "linux/calls/ring/batch.h"
#include "linux/calls/signal_calls.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using namespace ring;

constexpr u64 unknown_ring = ~u64{0};
constinit std::atomic<u64> last_made_up_id = u64{1} << 63;

u64 id_of_descriptor(int descriptor) {
    struct stat status{};
    const bool may_be_ring = system_call(SYS_fstat, descriptor, &status) == 0 && status.st_size == 0;
    return may_be_ring && status.st_ino != 0 ? status.st_ino : unknown_ring;
}

u64 id_of(const Call& call, bool is_index) {
    if (!is_index) return id_of_descriptor(call.integer(0));
    const RegisteredRings& registered = call.task.registered_rings;
    const auto index = static_cast<u32>(call[0]);
    return index < registered.size() && registered[index] != 0 ? registered[index] : unknown_ring;
}

std::optional<Ring> find_ring(Process& process, u64 id) {
    const std::lock_guard lock(process.task_lock);
    const Ring* const found = process.rings.find(id);
    return found ? std::optional(*found) : std::nullopt;
}

// One lives on while it has its first descriptor or the guest may still use its queue.
void forget_dead_rings(Process& process) {
    std::vector<Ring> rings;
    {
        const std::lock_guard lock(process.task_lock);
        rings.assign(process.rings.begin(), process.rings.end());
    }
    // Looking only when there is no vacancy, and then seldom, keeps the cost for each ring constant.
    if (std::ranges::count(rings, u64{0}, &Ring::id) != 0 || !std::has_single_bit(rings.size())) return;
    for (const Ring& ring : rings) {
        if (id_of_descriptor(ring.descriptor) == ring.id || process.memory.mapping_at(ring.queue).present) continue;
        const std::lock_guard lock(process.task_lock);
        if (Ring* const dead = process.rings.find(ring.id)) dead->id = 0;
    }
}

void say_that_poller_sleeps(const Ring& ring) {
    if (!(ring.flags & kernel_polls) || ring.queue == 0) return;
    const u64 flags = ring.queue + ring.flags_offset;
    u128 found = 0, expected = 0;
    do {
        expected = found;
        if (!try_compare_exchange(reinterpret_cast<void*>(flags), sizeof(u32), found, expected | needs_wakeup)) return;
    } while (found != expected);
}

// Needs the task lock. Whatever ring had its queue there before has been unmapped.
void place_queue(Rings& rings, Ring& ring, u64 address) {
    for (Ring& other : rings) {
        if (other.queue == address) other.queue = 0;
    }
    ring.queue = address;
    say_that_poller_sleeps(ring);
}

void record(Process& process, Ring ring, const Parameters& given) {
    const bool has_memory = ring.flags & is_in_users_memory;
    ring.entry_count = given.entry_count;
    ring.head_offset = given.head_offset;
    ring.tail_offset = given.tail_offset;
    ring.flags_offset = given.flags_offset;
    ring.order_offset = given.order_offset;
    ring.entries = has_memory ? given.users_entries : 0;
    const std::lock_guard lock(process.task_lock);
    place_queue(process.rings, ring, has_memory ? given.users_queue : 0);
    process.rings.add(ring);
}

// The host judges the request for a polling thread, on a ring that never starts.
i64 refusal_of_poller(u32 entry_count, Parameters given) {
    given.flags = (given.flags | starts_disabled) & ~(is_in_users_memory | has_no_descriptor | shares_workers);
    given.users_entries = given.users_queue = 0;
    const File trial(system_call(SYS_io_uring_setup, entry_count, &given));
    return trial ? 0 : -trial.error();
}

i64 wait_for_events(const Call& call, Arguments arguments) {
    const u64 flags = arguments[3];
    if (!(flags & gets_events) || (flags & has_registered_argument)) return call.to_host(arguments);
    const u64 mask = flags & has_extended_argument ? read_guest<u64>(call[4]).value_or(0) : call[4];
    return wait_under_mask(call, arguments, mask);
}

// A wait may be long, and meanwhile other threads use the queue. So changed entries are submitted by a call of their
// own. So are any that come with a signal mask, since only a call that submits nothing tells of an interruption.
i64 submit_and_wait(const Call& call, const Ring& ring) {
    const bool stands_for_poller = ring.flags & kernel_polls;
    const Batch batch(call, ring, stands_for_poller ? ring.entry_count : static_cast<u32>(call[1]));
    if (batch.is_cut_short() && batch.size() == 0) return call_postponed;
    Arguments arguments = call.arguments;
    const bool may_have_mask = call[4] != 0 && (call[3] & gets_events);
    if (!batch.has_changes() && !batch.is_cut_short() && !stands_for_poller && !may_have_mask) return forward(call);

    i64 taken = 0;
    // A polling thread carries on after a bad entry.
    for (i64 more = 1; taken < batch.size() && more > 0 && (taken == 0 || stands_for_poller);) {
        more = system_call(SYS_io_uring_enter, call[0], batch.size() - taken, 0, call[3] & is_named_by_index, 0, 0);
        if (more > 0 || taken == 0) taken += more;
    }
    batch.restore(std::max<i64>(taken, 0));
    if (taken < 0) return taken;
    const i64 submitted = stands_for_poller ? static_cast<u32>(call[1]) : taken;
    arguments[1] = 0;
    const bool waits = (call[3] & gets_events) && (stands_for_poller || taken == static_cast<u32>(call[1]));
    const i64 waited = waits || taken == 0 ? wait_for_events(call, arguments) : 0;
    batch.report_received_messages();
    return submitted > 0 ? submitted : waited;
}

// The kernel writes to registered buffers at any time, and by a way of its own.
i64 register_buffers(const Call& call, u64 address, u32 count, const std::function<i64(u64)>& register_vector) {
    constexpr u32 most_buffers = 1 << 14;
    const auto pieces = address && count <= most_buffers ? read_vector(call.caller, address, count) : std::nullopt;
    if (!pieces || pieces->empty()) return register_vector(address);
    for (const iovec& piece : *pieces) call.task.process.memory.keep_open(to_register(piece.iov_base), piece.iov_len);
    return register_vector(to_register(pieces->data()));
}

i64 register_described_buffers(const Call& call, bool is_update) {
    struct Description {
        u32 count, flags;
        u64 unused, vector, tags;
    };
    struct Update {
        u32 offset, unused;
        u64 vector, tags;
        u32 count, reserved;
    };
    const auto pass = [&](auto given) {
        if (!given || call[3] != sizeof *given) return forward(call);
        return register_buffers(call, given->vector, given->count, [&](u64 vector) {
            given->vector = vector;
            return call.to_host({call[0], call[1], address_of(*given), call[3]});
        });
    };
    return is_update ? pass(read_guest<Update>(call[2])) : pass(read_guest<Description>(call[2]));
}

i64 register_indexes(const Call& call) {
    struct Pairing {
        u32 index, unused;
        u64 descriptor;
    };
    const i64 count = forward(call);
    RegisteredRings& registered = call.task.registered_rings;
    for (i64 i = 0; i < count; ++i) {
        const std::optional<Pairing> pairing = read_guest<Pairing>(call[2] + i * sizeof(Pairing));
        if (pairing && pairing->index < registered.size())
            registered[pairing->index] = id_of_descriptor(static_cast<int>(pairing->descriptor));
    }
    return count;
}

i64 list_operations(const Call& call) {
    constexpr u64 count_offset = 1, header_size = 16, record_size = 8, flags_offset = 2;
    const i64 result = forward(call);
    const u8 count = result == 0 ? read_guest<u8>(call[2] + count_offset).value_or(0) : 0;
    for (u8 number = 0; number < count; ++number) {
        if (!is_offered(Operation{number}, call.caller))
            write_guest<u16>(call[2] + header_size + number * record_size + flags_offset, 0);
    }
    return result;
}

i64 resize(const Call& call) {
    const i64 result = forward(call);
    const std::optional<Parameters> given = read_guest<Parameters>(call[2]);
    const std::optional<Ring> ring = find_ring(call.task.process, id_of(call, call[1] & registers_by_index));
    if (result == 0 && given && ring) record(call.task.process, *ring, *given);
    return result;
}

}  // namespace

i64 sys_io_uring_setup(const Call& call) {
    Process& process = call.task.process;
    // Results carry the host's error numbers. And a larger host page cannot be lent for as long as an operation takes.
    if (host::kernel.has_own(ArgumentKind::Error) || process.memory.large_pages()) return refuse(call);
    std::optional<Parameters> given = read_guest<Parameters>(call[1]);
    if (!given) return forward(call);
    const u32 flags = given->flags;
    if (flags & ~known_setup_flags) return -EINVAL;
    if (flags & kernel_polls) {
        if (const i64 refusal = refusal_of_poller(call[0], *given)) return refusal;
        given->flags &= ~(kernel_polls | poller_has_processor | has_one_issuer);
    }
    process.share_memory();
    forget_dead_rings(process);
    const i64 result = call.to_host({call[0], address_of(*given)});
    if (result < 0) return result;

    const bool is_index = flags & has_no_descriptor;
    File file(is_index ? -1 : result);
    given->flags = flags;
    if (const i64 error = write_guest(call[1], *given)) return error;
    const u64 id = is_index ? ++last_made_up_id : id_of_descriptor(file.descriptor());
    if (is_index && result < std::ssize(call.task.registered_rings)) call.task.registered_rings[result] = id;
    record(process, {id, file.release(), flags, given->features}, *given);
    return result;
}

i64 sys_io_uring_enter(const Call& call) {
    const bool may_submit = static_cast<u32>(call[1]) != 0 || (call[3] & (wakes_poller | waits_for_room));
    const auto ring =
        may_submit ? find_ring(call.task.process, id_of(call, call[3] & is_named_by_index)) : std::nullopt;
    return ring && ring->queue != 0 && ring->entries != 0 ? submit_and_wait(call, *ring)
                                                          : wait_for_events(call, call.arguments);
}

i64 sys_io_uring_register(const Call& call) {
    switch (Registration{static_cast<u32>(call[1]) & ~registers_by_index}) {
        case Registration::Buffers:
            return register_buffers(call, call[2], call[3],
                                    [&](u64 vector) { return call.to_host({call[0], call[1], vector, call[3]}); });
        case Registration::TaggedBuffers: return register_described_buffers(call, false);
        case Registration::BufferUpdate: return register_described_buffers(call, true);
        case Registration::RingIndexes: return register_indexes(call);
        case Registration::Probe: return list_operations(call);
        case Registration::Resize: return resize(call);
        case Registration::BufferRing: call.task.process.memory.keep_writable_code_open(); break;
    }
    return forward(call);
}

void note_ring_mapping(const Call& call, u64 address) {
    if (call[5] != queue_offset && call[5] != entries_offset) return;
    Process& process = call.task.process;
    const u64 id = id_of_descriptor(call.integer(4));
    const std::lock_guard lock(process.task_lock);
    Ring* const ring = process.rings.find(id);
    if (ring && call[5] == entries_offset) ring->entries = address;
    if (ring && call[5] == queue_offset) place_queue(process.rings, *ring, address);
}

}  // namespace transom::os
