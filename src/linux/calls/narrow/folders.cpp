// Folders for a 32-bit caller. In ext4 a position is a hash, of which such a caller gets only the upper half.
#include <dirent.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <vector>

#include "linux/abi/guest_access.h"
#include "linux/calls/narrow/narrow_calls.h"
#include "support/bits.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr u64 largest_batch = 32 << 10;
constexpr size_t name_offset = offsetof(dirent64, d_name);

// Until then, no seek needs to ask what its file is.
constinit std::atomic<bool> has_shown_hashes = false;

bool has_hashed_positions(u64 descriptor) {
    const File folder(system_call(SYS_openat, descriptor, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    return folder && system_call(SYS_lseek, folder.descriptor(), 0, SEEK_END) == INT64_MAX;
}

// The older record is shorter, and has its type in the last byte. Gives false if the inode's number does not fit.
bool append_older(std::vector<u8>& records, const u8* record, u32 position) {
    constexpr size_t older_name_offset = 10;
    const u64 inode = read_unaligned<u64>(record);
    const std::string_view name(reinterpret_cast<const char*>(record + name_offset));
    if (inode >> 32 != 0) return false;
    const size_t start = records.size(), size = align_up(older_name_offset + name.size() + 2, sizeof(u32));
    records.resize(start + size);
    write_unaligned(&records[start], std::array{static_cast<u32>(inode), position});
    write_unaligned<u16>(&records[start + 2 * sizeof(u32)], size);
    std::ranges::copy(name, &records[start + older_name_offset]);
    records.back() = record[offsetof(dirent64, d_type)];
    return true;
}

}  // namespace

i64 read_folder(const NarrowCall& call) {
    std::vector<u8> wide(std::min(call[2], largest_batch)), older;
    const i64 size = call.widened(CallId::getdents64, {call[0], to_register(wide.data()), wide.size()});
    if (size <= 0) return size;
    wide.resize(size);
    std::optional<bool> is_hashed;
    for (size_t offset = 0; offset < wide.size();
         offset += read_unaligned<u16>(&wide[offset + offsetof(dirent64, d_reclen)])) {
        u8* const place = &wide[offset + offsetof(dirent64, d_off)];
        u64 position = read_unaligned<u64>(place);
        if (position >> 32 != 0 && !is_hashed) is_hashed = has_hashed_positions(call[0]);
        if (is_hashed == true) {
            write_unaligned(place, position >>= 32);
            has_shown_hashes = true;
        }
        if (call.request.id == CallId::getdents && !append_older(older, &wide[offset], position)) return -EOVERFLOW;
    }
    const std::vector<u8>& records = call.request.id == CallId::getdents ? older : wide;
    return copy_to_guest(call[1], records.data(), records.size()) ? -EFAULT : std::ssize(records);
}

i64 seek(const NarrowCall& call) {
    if (!has_shown_hashes || !has_hashed_positions(call[0])) return call.as_usual();
    const bool is_long = call.request.id == CallId::llseek;
    const u64 half = call[is_long ? 2 : 1];
    const i64 whole =
        call.widened(CallId::lseek, {call[0], half == INT_MAX ? INT64_MAX : half << 32, call[is_long ? 4 : 2]});
    if (whole < 0) return whole;
    return is_long ? write_guest(call[3], whole >> 32) : whole >> 32;
}

}  // namespace transom::os
