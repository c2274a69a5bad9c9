#include "linux/calls/proc_calls.h"

#include <dirent.h>
#include <linux/magic.h>
#include <sys/statfs.h>

#include <atomic>

#include "linux/abi/guest_access.h"
#include "linux/abi/structure_description.h"
#include "linux/calls/other_process_calls.h"
#include "linux/files/map_files.h"
#include "support/bits.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constinit std::atomic<bool> has_opened_memory = false;
constinit std::atomic<bool> has_opened_map_files = false;

// Empty unless the descriptor is for a file of that name in /proc.
std::string folder_if_named(int descriptor, std::string_view name) {
    struct statfs status{};
    if (system_call(SYS_fstatfs, descriptor, &status) != 0 || status.f_type != PROC_SUPER_MAGIC) return {};
    const std::string path = path_of_descriptor(descriptor);
    const size_t name_start = path.rfind('/') + 1;
    return path.substr(name_start) == name ? path.substr(0, name_start) : "";
}

[[gnu::noinline]] void announce_if_to_memory(const Call& call, u64 size) {
    const std::string folder = folder_if_named(call.integer(0), "mem");
    if (folder.empty()) return;
    const bool has_offset = call.id != CallId::write && call.id != CallId::writev && call[3] != ~u64{0};
    const u64 start = has_offset ? call[3] : system_call(SYS_lseek, call[0], 0, SEEK_CUR) - size;
    announce_write(folder, start, size);
}

void append_record(std::vector<u8>& records, const std::string& name, u64 inode, u64 next_position) {
    const size_t start = records.size();
    const size_t size = align_up(offsetof(dirent64, d_name) + name.size() + 1, sizeof(u64));
    records.resize(start + size);
    u8* const record = &records[start];
    write_unaligned<u64>(record + offsetof(dirent64, d_ino), inode);
    write_unaligned<u64>(record + offsetof(dirent64, d_off), next_position);
    write_unaligned<u16>(record + offsetof(dirent64, d_reclen), size);
    record[offsetof(dirent64, d_type)] = name.starts_with('.') ? DT_DIR : DT_LNK;
    std::ranges::copy(name, record + offsetof(dirent64, d_name));
}

// The descriptor's position counts the names that have been given, as it does in the kernel.
i64 list_map_files(const Call& call, std::vector<MappedFile> files) {
    files.insert(files.begin(), {{".", "."}, {"..", ".."}});
    std::vector<u8> records;
    u64 position = system_call(SYS_lseek, call[0], 0, SEEK_CUR);
    for (; position < files.size(); ++position) {
        struct stat status{};
        system_call(SYS_newfstatat, call[0], files[position].host_name.c_str(), &status, AT_SYMLINK_NOFOLLOW);
        const size_t used = records.size();
        append_record(records, files[position].name, std::max<u64>(status.st_ino, 1), position + 1);
        if (records.size() <= static_cast<u32>(call[2])) continue;
        if (used == 0) return -EINVAL;
        records.resize(used);
        break;
    }
    if (const i64 error = copy_to_guest(call[1], records.data(), records.size())) return error;
    system_call(SYS_lseek, call[0], position, SEEK_SET);
    return std::ssize(records);
}

// A view is a memory file, and few other files are read-only and have no name.
bool may_describe_view(const Call& call) {
    constexpr u32 mode_of_view = S_IFREG | 0444;
    if (call.id == CallId::statx) {
        return read_guest<u32>(call[4] + offsetof(struct statx, stx_nlink)) == 0U &&
               read_guest<u16>(call[4] + offsetof(struct statx, stx_mode)) == mode_of_view;
    }
    const u64 status = call[call.id == CallId::fstat ? 1 : 2];
    // The C library's structure is not the kernel's on every host.
    constexpr size_t links = field_index(Structure::Stat, "st_nlink"), mode = field_index(Structure::Stat, "st_mode");
    const std::span<const Field> fields = host::kernel.layout_of(Structure::Stat).fields;
    return read_guest<u32>(status + fields[links].offset) == 0U &&
           read_guest<u32>(status + fields[mode].offset) == mode_of_view;
}

std::string path_behind(int folder, u64 guest_path) {
    const std::string path = read_guest_string(guest_path, PATH_MAX).value_or("");
    const File file = path.empty() ? File() : File::open(path, O_PATH, folder);
    return path_behind_link(path_of_descriptor(path.empty() ? folder : file.descriptor()));
}

[[gnu::noinline]] void describe_real_file(const Call& call) {
    const bool has_path = call.id != CallId::fstat;
    const std::string path = path_behind(call.integer(0), has_path ? call[1] : 0);
    if (path.empty()) return;
    const u64 from_top = to_register(AT_FDCWD), name = to_register(path.c_str());
    if (call.id == CallId::statx) {
        call.to_host({from_top, name, 0, call[3], call[4]});
    } else {
        call.to_host(CallId::newfstatat, {from_top, name, call[has_path ? 2 : 1], 0});
    }
}

}  // namespace

void note_opened(ProcFile file) {
    if (file == ProcFile::Mem || file == ProcFile::OthersMem) has_opened_memory = true;
    if (file == ProcFile::MapFiles) has_opened_map_files = true;
}

i64 write_to_file(const Call& call) {
    // As a tail call, since each return after the kernel has run is mispredicted.
    if (!has_opened_memory.load(std::memory_order_relaxed)) return forward(call);
    const i64 size = forward(call);
    if (size > 0) announce_if_to_memory(call, size);
    return size;
}

i64 sys_getdents64(const Call& call) {
    const bool is_map_files = has_opened_map_files && !folder_if_named(call.integer(0), "map_files").empty();
    auto files = is_map_files ? mapped_files_in("", call.integer(0)) : std::nullopt;
    return files ? list_map_files(call, std::move(*files)) : forward(call);
}

i64 describe_file(const Call& call) {
    const i64 result = call.id == CallId::fstat ? forward(call) : forward_paths(call);
    if (result == 0 && may_describe_view(call)) describe_real_file(call);
    return result;
}

i64 describe_file_system(const Call& call) {
    const bool has_path = call.id == CallId::statfs;
    const i64 result = has_path ? forward_paths(call) : forward(call);
    if (result != 0 || read_guest<u32>(call[1] + offsetof(struct statfs, f_type)) != u32{TMPFS_MAGIC}) return result;
    const std::string path = has_path ? path_behind(AT_FDCWD, call[0]) : path_behind(call.integer(0), 0);
    if (!path.empty()) call.to_host(CallId::statfs, {to_register(path.c_str()), call[1]});
    return result;
}

}  // namespace transom::os
