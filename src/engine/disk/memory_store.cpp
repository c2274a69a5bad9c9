#include "engine/disk/memory_store.h"

#include <linux/falloc.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <charconv>

#include "engine/disk/disk_image.h"
#include "support/bits.h"
#include "support/hash.h"
#include "support/system/memory_cache.h"
#include "support/system/system_call.h"

namespace transom::engine {
namespace {

using memory_cache::descriptor;

// A slot's first room holds its label and its receipt.
constexpr u64 room_size = DiskImage::largest_size;
constexpr u64 rooms_in_slot = 64;
constexpr u64 slot_size = rooms_in_slot * room_size;
constexpr u64 slot_count = u64{1} << 26;
constexpr u64 share_of_memory = 8;

struct Label {
    u64 key = 0;
    u64 room = 0;  // Its offset in the file; 0 if there is no image.
    u64 size = 0;
    u64 version = 0;
    u64 checksum = 0;  // A read may meet a write.

    u64 sum() const { return hash_numbers({key, room, size, version}); }
};

// Where the other parts of the first room are.
constexpr u64 last_use_offset = 64, receipt_offset = 128;

u64 slot_of(u64 key) { return (1 + key % slot_count) * slot_size; }

template <typename Record>
Record read_record(u64 offset) {
    Record record{};
    system_call(SYS_pread64, descriptor, &record, sizeof record, offset);
    return record;
}

// Writing past the guest's limit would send it a signal.
bool write_bytes(u64 offset, const void* bytes, u64 size) {
    return may_write_file_of(offset + size) &&
           system_call(SYS_pwrite64, descriptor, bytes, size, offset) == static_cast<i64>(size);
}

template <typename Record>
bool write_record(u64 offset, const Record& record) {
    return write_bytes(offset, &record, sizeof record);
}

Label label_of(u64 slot) {
    const auto label = read_record<Label>(slot);
    return label.checksum == label.sum() ? label : Label{};
}

bool try_lock(int file, int command, short kind, u64 room) {
    const flock range{.l_type = kind, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(room), .l_len = 1};
    return system_call(SYS_fcntl, file, command, &range) == 0;
}

// All processes share one open file, so a writer takes the kind of lock that belongs to its process instead.
class Claim {
public:
    // Fails if the room is in use or current. It cannot become current without this lock.
    explicit Claim(u64 room) : room_(room), is_locked_(try_lock(descriptor, F_SETLK, F_WRLCK, room)) {}
    Claim(const Claim&) = delete;
    ~Claim() {
        if (is_locked_) try_lock(descriptor, F_SETLK, F_UNLCK, room_);
    }

    bool empty_room() const {
        constexpr int punch = FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE;
        return is_locked_ && label_of(align_down(room_, slot_size)).room != room_ &&
               system_call(SYS_fallocate, descriptor, punch, room_, room_size) == 0;
    }

private:
    u64 room_;
    bool is_locked_;
};

// Visits the start of each piece of that size in which something has been written.
template <typename Visitor>
void for_each_written(u64 start, u64 end, u64 piece_size, Visitor visit) {
    for (i64 data = 0; (data = system_call(SYS_lseek, descriptor, start, SEEK_DATA)) >= 0;) {
        const u64 piece = align_down(data, piece_size);
        if (piece >= end) return;
        visit(piece);
        start = piece + piece_size;
    }
}

void free_unused_rooms(u64 slot) {
    for_each_written(slot + room_size, slot + slot_size, room_size, [](u64 room) { Claim(room).empty_room(); });
}

struct Item {
    u64 slot;
    i64 last_use;
};

std::vector<Item> list_slots() {
    std::vector<Item> items;
    for_each_written(slot_size, ~u64{0}, slot_size,
                     [&](u64 slot) { items.push_back({slot, read_record<i64>(slot + last_use_offset)}); });
    return items;
}

u64 bytes_in_use() {
    constexpr u64 block_size = 512;
    struct stat status{};
    system_call(SYS_fstat, descriptor, &status);
    return status.st_blocks * block_size;
}

struct DatedReceipt {
    std::array<u64, 2> receipt;
    i64 time;
};

}  // namespace

u64 MemoryStore::bounded(u64 size_limit) {
    struct sysinfo machine{};
    system_call(SYS_sysinfo, &machine);
    u64 memory = u64{machine.totalram} * machine.mem_unit;
    for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        const std::string text = File::open(path).read_all();
        u64 limit = memory;
        std::from_chars(text.data(), text.data() + text.size(), limit);
        memory = std::min(memory, limit);
    }
    return std::min(size_limit, memory / share_of_memory);
}

// Without /proc the lock is on the shared open file, and so the image is never freed.
CacheStore::Image MemoryStore::open_image(u64 key) const {
    const u64 slot = slot_of(key);
    const Label label = label_of(slot);
    if (label.key != key || label.room == 0) return {};
    File file = File::open("/proc/thread-self/fd/" + std::to_string(descriptor));
    if (!file) file = File(system_call(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, 0));
    const bool is_held = try_lock(file.descriptor(), F_OFD_SETLK, F_RDLCK, label.room);
    if (!is_held || label_of(slot).checksum != label.checksum) return {};
    write_record(slot + last_use_offset, present_time());
    return {std::move(file), label.room, label.size, label.version};
}

bool MemoryStore::write_image(u64 key, u64 size_limit, const std::function<bool(const Writer&)>& fill) const {
    // Images that are in use cannot be freed, so the limit must hold before the new one is written.
    size_limit = bounded(size_limit);
    const u64 most = std::min(room_size, size_limit - std::min(size_limit, bytes_in_use()));
    const u64 slot = slot_of(key);
    for (u64 room = slot + room_size; room < slot + slot_size; room += room_size) {
        const Claim claim(room);
        if (!claim.empty_room()) continue;
        Label label{.key = key, .room = room, .version = random_number() | 1};
        const bool is_filled = fill([&](std::span<const u8> piece) {
            const u64 offset = std::exchange(label.size, label.size + piece.size());
            return label.size <= most && write_bytes(room + offset, piece.data(), piece.size());
        });
        label.checksum = label.sum();
        const bool is_written =
            is_filled && write_record(slot + last_use_offset, present_time()) && write_record(slot, label);
        free_unused_rooms(slot);
        return is_written;
    }
    return false;
}

CacheStore::Usage MemoryStore::usage() const {
    const auto has_image = [](const Item& item) { return label_of(item.slot).room != 0; };
    return {static_cast<u64>(std::ranges::count_if(list_slots(), has_image)), bytes_in_use()};
}

// A third is kept free for the next image.
void MemoryStore::trim(u64 size_limit) const {
    const u64 wanted = bounded(size_limit) / 3 * 2;
    if (bytes_in_use() <= wanted) return;
    std::vector<Item> items = list_slots();
    for (const Item& item : items) free_unused_rooms(item.slot);
    std::ranges::sort(items, {}, &Item::last_use);
    for (const Item& item : items) {
        if (bytes_in_use() <= wanted) return;
        write_record(item.slot, Label{});
        free_unused_rooms(item.slot);
    }
}

CacheStore::Receipt MemoryStore::load_receipt(u64 subject) const {
    const auto [receipt, time] = read_record<DatedReceipt>(slot_of(subject) + receipt_offset);
    return has_expired(time) ? Receipt{} : Receipt{receipt[0], receipt[1]};
}

void MemoryStore::store_receipt(u64 subject, const Receipt& receipt) const {
    write_record(slot_of(subject) + receipt_offset, DatedReceipt{{receipt.hash, receipt.checksum}, present_time()});
}

}  // namespace transom::engine
