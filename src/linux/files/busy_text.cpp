#include "linux/files/busy_text.h"

#include <linux/magic.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <limits>

#include "linux/files/own_descriptors.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr i64 marked_byte = std::numeric_limits<i64>::max();

// Looking for the mark takes a thread, which most files can be spared. One that runs without permission to execute
// has had its mode changed since it was last written.
bool may_be_running(const struct stat& status) {
    const bool is_executable = status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH);
    const bool may_have_been =
        status.st_ctim.tv_sec != status.st_mtim.tv_sec || status.st_ctim.tv_nsec != status.st_mtim.tv_nsec;
    return S_ISREG(status.st_mode) && status.st_size > 0 && (is_executable || may_have_been);
}

bool has_mark(int folder, const std::string& path) {
    // The thread's own table would be the wrong one for a path through /proc/thread-self.
    const std::string own_folder = "/proc/thread-self";
    const std::string reachable =
        path.starts_with(own_folder + '/') ? "/proc/" + read_link(own_folder) + path.substr(own_folder.size()) : path;
    struct flock lock = lock_on_marked_byte(F_WRLCK);
    run_with_own_descriptors(folder, [&] {
        File file = File::open(reachable, O_RDONLY | O_NONBLOCK | O_NOCTTY, folder);
        if (file.error() == EACCES) file = File::open(reachable, O_WRONLY | O_NONBLOCK | O_NOCTTY, folder);
        system_call(SYS_fcntl, file.descriptor(), F_OFD_GETLK, &lock);
    });
    return is_mark(lock);
}

// Elsewhere, as on NFS, a lease is refused for other reasons too.
bool has_plain_leases(const File& file) {
    constexpr std::array<u32, 7> local{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,    F2FS_SUPER_MAGIC,
                                       TMPFS_MAGIC,      RAMFS_MAGIC,     OVERLAYFS_SUPER_MAGIC};
    struct statfs status{};
    system_call(SYS_fstatfs, file.descriptor(), &status);
    return std::ranges::count(local, static_cast<u32>(status.f_type)) > 0;
}

}  // namespace

struct flock lock_on_marked_byte(short type) {
    return {.l_type = type, .l_whence = SEEK_SET, .l_start = marked_byte, .l_len = 1};
}

bool is_mark(const struct flock& lock) { return lock.l_type == F_RDLCK && lock.l_start == marked_byte; }

struct flock without_marked_byte(int descriptor, struct flock lock) {
    struct stat status{};
    system_call(SYS_fstat, descriptor, &status);
    const i64 position = system_call(SYS_lseek, descriptor, 0, SEEK_CUR);
    const i64 origin = lock.l_whence == SEEK_END ? status.st_size : lock.l_whence == SEEK_CUR ? position : 0;
    lock.l_len = static_cast<i64>(u64{marked_byte} - origin - lock.l_start);
    return lock;
}

void mark_as_running(const File& program) {
    const struct flock lock = lock_on_marked_byte(F_RDLCK);
    system_call(SYS_fcntl, program.descriptor(), F_OFD_SETLK, &lock);
}

i64 refusal_to_write(int folder, const std::string& path, int at_flags) {
    struct stat status;
    if (system_call(SYS_newfstatat, folder, path.c_str(), &status, at_flags) != 0) return 0;
    if (!may_be_running(status) || !has_mark(folder, path)) return 0;
    const i64 error = system_call(SYS_faccessat2, folder, path.c_str(), W_OK, AT_EACCESS);
    return error == -EACCES || error == -EROFS || error == -EPERM ? error : -ETXTBSY;
}

i64 refusal_to_write(const File& file) {
    return file ? refusal_to_write(AT_FDCWD, "/proc/thread-self/fd/" + std::to_string(file.descriptor()), 0) : 0;
}

bool is_open_for_writing(const File& file) {
    // Since Linux 6.8, an exec opens the file before it finds that it cannot read its arguments.
    constexpr u64 bad_address = ~u64{0} << 12;
    if (system_call(SYS_execveat, file.descriptor(), "", bad_address, nullptr, AT_EMPTY_PATH) == -ETXTBSY) return true;

    // The file's owner can also ask for a lease. A writer that came meanwhile would raise SIGIO, which kills.
    if (!has_plain_leases(file)) return false;
    system_call(SYS_fcntl, file.descriptor(), F_SETSIG, SIGURG);
    const i64 result = system_call(SYS_fcntl, file.descriptor(), F_SETLEASE, F_RDLCK);
    if (result == 0) system_call(SYS_fcntl, file.descriptor(), F_SETLEASE, F_UNLCK);
    return result == -EAGAIN;
}

}  // namespace transom::os
