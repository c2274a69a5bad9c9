#include "support/system/memory_cache.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#include <cerrno>

#include "support/hash.h"
#include "support/output.h"
#include "support/system/descriptor_limit.h"
#include "support/system/file.h"
#include "support/system/resource_limit.h"
#include "support/system/system_call.h"

namespace transom::memory_cache {
namespace {

constexpr std::string_view name = "transom-cache";
constexpr int seals = F_SEAL_SEAL | F_SEAL_SHRINK;
constexpr u64 magic = 0x3130'6d6f'736e'7274;

struct Header {
    u64 magic;
    u64 surroundings;
    i64 creator;
};

// Each mount namespace has mounts of its own, and each chroot a folder.
u64 own_surroundings() {
    struct statx root{};
    system_call(SYS_statx, AT_FDCWD, "/", 0, STATX_INO | STATX_MNT_ID, &root);
    return hash_numbers({root.stx_mnt_id, root.stx_dev_major, root.stx_dev_minor, root.stx_ino});
}

Header header_of(int file) {
    Header header{};
    system_call(SYS_pread64, file, &header, sizeof header, 0);
    return header;
}

bool has_seals(int file) {
    const i64 found = system_call(SYS_fcntl, file, F_GET_SEALS);
    return found >= 0 && (found & seals) == seals;
}

bool is_cache(int file) { return has_seals(file) && header_of(file).magic == magic; }

bool belongs_to_user(int file) {
    struct stat status{};
    uid_t real = 0, effective = 0, saved = 0;
    system_call(SYS_getresuid, &real, &effective, &saved);
    return system_call(SYS_fstat, file, &status) == 0 && real == status.st_uid && effective == real && saved == real;
}

bool may_share(int file) {
    return !getauxval(AT_SECURE) && belongs_to_user(file) && header_of(file).surroundings == own_surroundings();
}

int keep(const File& file) {
    const RaisedDescriptorLimit raised(descriptor + 1 - std::min<u64>(soft_limit_of(RLIMIT_NOFILE), descriptor + 1));
    File copy(system_call(SYS_fcntl, file.descriptor(), F_DUPFD_CLOEXEC, descriptor));
    if (copy.descriptor() != descriptor) return EMFILE;
    copy.release();
    was_opened = true;
    return 0;
}

}  // namespace

bool is_open() { return was_opened && has_seals(descriptor); }

void inherit() {
    if (!is_cache(descriptor)) return;
    was_opened = true;
    may_share(descriptor) ? keep_across_exec(false) : close();
}

// Only those who could change a process's code can see its descriptors.
bool borrow() {
    for (const i64 process : {system_call(SYS_getppid), i64{1}}) {
        const std::string path = "/proc/" + std::to_string(process) + "/fd/" + std::to_string(descriptor);
        // Opening anything else could have effects.
        if (read_link(path) != "/memfd:" + std::string(name) + " (deleted)") continue;
        const File file = File::open(path, O_RDWR | O_NONBLOCK | O_NOCTTY);
        if (is_cache(file.descriptor()) && may_share(file.descriptor())) return keep(file) == 0;
    }
    return false;
}

int create() {
    // Places in the file are far apart, so any limit on its size rules it out.
    if (!may_write_file_of(~u64{0})) return EFBIG;
    const File file(system_call(SYS_memfd_create, std::string(name).c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!file) return file.error();
    const Header header{magic, own_surroundings(), system_call(SYS_getpid)};
    if (!write_all(file.descriptor(), bytes_of(header))) return ENOMEM;
    system_call(SYS_fchmod, file.descriptor(), 0600);
    system_call(SYS_fcntl, file.descriptor(), F_ADD_SEALS, seals);
    return belongs_to_user(file.descriptor()) ? keep(file) : EPERM;
}

void close() {
    if (is_open()) system_call(SYS_close, descriptor);
}

bool was_created_here() { return is_open() && header_of(descriptor).creator == system_call(SYS_getpid); }

void close_if_anothers() {
    if (was_opened && !belongs_to_user(descriptor)) close();
}

void keep_across_exec(bool is_kept) {
    if (is_open()) system_call(SYS_fcntl, descriptor, F_SETFD, is_kept ? 0 : FD_CLOEXEC);
}

}  // namespace transom::memory_cache
