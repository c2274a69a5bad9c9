// fcntl, whose record locks must be blind to the mark on a running program.
#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"
#include "linux/files/busy_text.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

i64 find_guests_lock(const Call& call) {
    const std::optional<struct flock> asked = read_guest<struct flock>(call[2]);
    if (!asked) return forward(call);
    struct flock found = *asked;
    if (const i64 error = call.to_host({call[0], call[1], address_of(found)})) return error;
    if (is_mark(found)) {
        found = without_marked_byte(call.integer(0), *asked);
        if (system_call(SYS_fcntl, call[0], call[1], &found) != 0 || found.l_type == F_UNLCK || is_mark(found)) {
            found = *asked;
            found.l_type = F_UNLCK;
        }
    }
    return write_guest(call[2], found);
}

// A running program can be open for writing, as a memory file is.
i64 set_guests_lock(const Call& call) {
    const std::optional<struct flock> asked = read_guest<struct flock>(call[2]);
    if (!asked || asked->l_type != F_WRLCK || asked->l_len != 0) return forward(call);
    struct flock found = lock_on_marked_byte(F_WRLCK);
    system_call(SYS_fcntl, call[0], F_OFD_GETLK, &found);
    if (!is_mark(found)) return forward(call);
    const struct flock shortened = without_marked_byte(call.integer(0), *asked);
    return call.to_host({call[0], call[1], address_of(shortened)});
}

}  // namespace

i64 sys_fcntl(const Call& call) {
    switch (call.integer(1)) {
        case F_GETLK:
        case F_OFD_GETLK: return find_guests_lock(call);
        case F_SETLK:
        case F_SETLKW:
        case F_OFD_SETLK:
        case F_OFD_SETLKW: return set_guests_lock(call);
        default: return forward(call);
    }
}

}  // namespace transom::os
