#include "support/system/twin_views.h"

#include <cerrno>

#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom {
namespace {

constexpr int for_running = PROT_READ | PROT_EXEC;
constexpr int for_writing = PROT_READ | PROT_WRITE;

i64 share_at(const Pages& place, int protection, int descriptor) {
    const int flags = MAP_SHARED | MAP_FIXED | MAP_NORESERVE | (descriptor < 0 ? MAP_ANONYMOUS : 0);
    return system_call(SYS_mmap, place.data(), place.size(), protection, flags, descriptor, 0);
}

// This way needs no descriptor, of which the guest may have left none. Moving no bytes makes a second view.
i64 share_anonymous_memory(const Pages& executable, const Pages& writable) {
    if (const i64 result = share_at(executable, for_running, -1); is_error(result)) return result;
    const i64 result =
        system_call(SYS_mremap, executable.data(), 0, writable.size(), MREMAP_MAYMOVE | MREMAP_FIXED, writable.data());
    return is_error(result) ? result : system_call(SYS_mprotect, writable.data(), writable.size(), for_writing);
}

// SELinux can forbid all anonymous code, and still allow this.
i64 share_file_in_memory(const Pages& executable, const Pages& writable) {
    if (!may_write_file_of(writable.size())) return -EFBIG;
    const File file(system_call(SYS_memfd_create, "transom", MFD_CLOEXEC));
    if (!file) return -file.error();
    if (const i64 error = system_call(SYS_ftruncate, file.descriptor(), writable.size())) return error;
    const i64 result = share_at(executable, for_running, file.descriptor());
    return is_error(result) ? result : share_at(writable, for_writing, file.descriptor());
}

}  // namespace

TwinViews::TwinViews(u64 size, Pages::Placement placement)
    : executable(size, PROT_NONE, placement), writable(size, PROT_NONE, placement) {
    i64 result = executable && writable ? share_anonymous_memory(executable, writable) : -ENOMEM;
    if (is_error(result) && result != -ENOMEM) result = share_file_in_memory(executable, writable);
    if (is_error(result)) error = static_cast<int>(-result);
}

}  // namespace transom
