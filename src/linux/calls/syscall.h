// System calls. One line of syscall_table.inc gives a call its numbers, its handler and the kinds of its arguments.
// The kinds drive -strace, path resolution under -L, and telling guest memory which pages the kernel will write.
#pragma once

#include <string_view>

#include "linux/host/host.h"
#include "support/types.h"

namespace transom::os {

class Task;

enum class ArgumentKind : u8 {
    None,
    Int,
    Size,
    Offset,
    Flags,
    Mode,
    Fd,
    Signal,
    OpenFlags,  // From here to AtFlags, constant_name() knows the values.
    Protection,
    MapFlags,
    Access,
    Advice,
    Clock,
    CloneFlags,
    EpollChange,
    Family,
    FileCommand,
    FutexOperation,
    IoRequest,
    MaskChange,
    MessageFlags,
    ProcessOption,
    Resource,
    SocketLevel,
    SocketType,
    WaitFlags,
    Whence,
    AtFlags,      // AT_SYMLINK_NOFOLLOW makes the call's Path a Link.
    FollowFlags,  // AT_SYMLINK_FOLLOW makes the call's first Link a Path.
    Folder,       // The descriptor that the next argument is relative to.
    Path,         // A final symbolic link is followed. This kind and the rest are pointers.
    Link,         // A final symbolic link is the subject.
    String,
    Strings,
    Address,
    Place,  // An address that matters as such: the call does not touch what is there.
    Futex,  // A word that the kernel may write, and knows by its address.
    InMessage,
    SignalSet,
    Limit,
    CloneBlock,
    InBuffer,  // The next argument is its length, as for the next three and all the Out kinds after the first.
    InVector,
    InMessages,
    SocketAddress,
    Time,  // A timespec, which some calls update.
    Out,   // A structure that the kernel may write.
    OutBuffer,
    OutData,  // A buffer that is not worth showing.
    OutArray,
    OutVector,
    OutMessage,
    OutMessages,
};

// For the kinds whose size is not known. Guessing too much costs a retranslation at worst.
constexpr u64 largest_structure = 1024;
constexpr u64 largest_element = 64;

enum class CallId : u16 {
    unknown,
#define SYSCALL(name, ...) name,
#include "linux/calls/syscall_table.inc"
#undef SYSCALL
};

struct CallInfo {
    std::array<char, 24> name;   // Not a pointer, which would need a relocation at every start.
    std::array<i16, 2> numbers;  // By dialect; negative where the call does not exist.
    std::array<ArgumentKind, 6> kinds;

    i64 number(Dialect dialect) const { return numbers[static_cast<size_t>(dialect)]; }
};

const CallInfo& call_info(CallId id);
CallId find_call(Dialect dialect, u64 number);

// A system call as the guest made it.
struct Request {
    CallId id = CallId::unknown;
    u64 number = 0;
    Arguments arguments{};
};

// What a handler receives. It returns the guest's result, a negative errno, or call_postponed.
struct Call {
    Task& task;
    CallId id;
    const Arguments& arguments;

    u64 operator[](size_t index) const { return arguments[index]; }
    int integer(size_t index) const { return static_cast<int>(arguments[index]); }

    // Makes this call, or another, on the host.
    i64 to_host(const Arguments& changed) const { return to_host(id, changed); }
    i64 to_host(CallId other, const Arguments& others) const;
    // Handles another call in this one's place.
    i64 redirect(CallId other, const Arguments& others) const;
};

#define SYSCALL(name, generic, x86, handler, ...) i64 handler(const Call& call);
#include "linux/calls/syscall_table.inc"
#undef SYSCALL

// Carries out the call at which the task has stopped.
void perform_system_call(Task& task);

template <typename T>
u64 address_of(const T& object) {
    return reinterpret_cast<u64>(&object);
}

}  // namespace transom::os
