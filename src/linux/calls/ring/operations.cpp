// What each of io_uring's operations needs before the host's kernel may see it.
#include <linux/openat2.h>
#include <netinet/in.h>
#include <sys/epoll.h>

#include <climits>
#include <cstdio>

#include "linux/abi/buffers.h"
#include "linux/abi/conversion.h"
#include "linux/abi/guest_access.h"
#include "linux/calls/file_calls.h"
#include "linux/calls/ring/batch.h"
#include "linux/calls/socket_calls.h"
#include "linux/files/hidden_descriptors.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os::ring {
namespace {

struct NarrowMessage {
    u32 name, name_size, pieces, piece_count, control, control_size, flags;
};

// The kernel writes to a header when its message arrives, whenever that is. So the wide ones are never freed, and are
// used in turn. It has no need of them by then, and a late write does no harm.
constinit std::array<msghdr, 1024> wide_headers{};
constinit std::atomic<u32> wide_headers_used = 0;
constexpr int not_yet_received = -1;

std::optional<msghdr> read_message(const KernelAbi& caller, u64 address) {
    if (!caller.is_narrow()) return read_guest<msghdr>(address);
    const std::optional<NarrowMessage> given = read_guest<NarrowMessage>(address);
    if (!given) return std::nullopt;
    msghdr header{};
    header.msg_name = reinterpret_cast<void*>(u64{given->name});
    header.msg_namelen = given->name_size;
    header.msg_iov = reinterpret_cast<iovec*>(u64{given->pieces});
    header.msg_iovlen = given->piece_count;
    header.msg_control = reinterpret_cast<void*>(u64{given->control});
    header.msg_controllen = given->control_size;
    return header;
}

// Of the sender's address, where the kind of socket settles that.
std::optional<u32> usual_name_size(int socket) {
    const auto option = [&](int name) {
        int value = -1;
        socklen_t size = sizeof value;
        system_call(SYS_getsockopt, socket, SOL_SOCKET, name, &value, &size);
        return value;
    };
    if (option(SO_TYPE) == SOCK_STREAM) return 0;
    if (option(SO_DOMAIN) == AF_INET) return sizeof(sockaddr_in);
    return option(SO_DOMAIN) == AF_INET6 ? std::optional<u32>(sizeof(sockaddr_in6)) : std::nullopt;
}

bool has_hosts_layout(const KernelAbi& caller, Structure structure) {
    return caller.layout_of(structure).size == host::kernel.layout_of(structure).size;
}

LastLink following_if(bool follows) { return follows ? LastLink::Follow : LastLink::Keep; }

}  // namespace

// Results reach the guest with no system call, so a structure in them cannot be converted.
bool is_offered(Operation operation, const KernelAbi& caller) {
    if (operation == Operation::WaitForEpoll) return has_hosts_layout(caller, Structure::EpollEvent);
    if (operation == Operation::WaitForChild) return !caller.is_narrow();
    return operation <= Operation::LastKnown;
}

Batch::Outcome Batch::convert(Entry& entry) {
    using enum Operation;
    using enum PathUse;
    // The kernel turns down an operation that it does not know in a way of its own.
    if (!is_offered(entry.operation, call_.caller)) entry.operation = Operation{0xff};
    const bool has_own_buffer = !(entry.flags & Entry::selects_buffer);
    switch (entry.operation) {
        case Read:
        case Receive: return open_for_kernel(entry.address, has_own_buffer ? entry.length : 0);
        case ProvideBuffers:
            return open_for_kernel(entry.address, u64{entry.length} * static_cast<u32>(entry.descriptor));
        case GetOwnAttribute: return open_for_kernel(entry.second, entry.length);
        case WaitForChild: return open_for_kernel(entry.second, sizeof(siginfo_t));
        case WaitForEpoll: return open_for_kernel(entry.address, entry.length * sizeof(epoll_event));
        case Accept:
            open_for_kernel(entry.second, sizeof(socklen_t));
            return open_for_kernel(entry.address, sizeof(sockaddr_storage));
        case Pipe:
            entry.options = in_host_terms(ArgumentKind::DescriptorFlags, entry.options);
            return open_for_kernel(entry.address, 2 * sizeof(int));

        case ReadVector:
        case ReadFixedVector: return convert_vector(entry.address, entry.length, has_own_buffer);
        case WriteVector:
        case WriteFixedVector: return convert_vector(entry.address, entry.length, false);
        case SendMessage:
        case SendMessageInPlace:
        case ReceiveMessage: return convert_message(entry);
        case Connect: return convert_address(entry.address, entry.second, Look);
        case Bind: return convert_address(entry.address, entry.second, Name);
        case Send: return convert_destination(entry);
        case ControlEpoll: return convert_epoll_event(entry);
        case Advise: return advise(entry);
        case Close:
            return may_have_hidden_descriptors() && is_hidden(entry.descriptor) ? Outcome(-EBADF) : std::nullopt;

        case Open: return convert_open(entry);
        case OpenHow: return convert_open_how(entry);
        case Status:
            open_for_kernel(entry.second, sizeof(struct statx));
            return convert_path(entry.address, entry.descriptor, following_if(!(entry.options & AT_SYMLINK_NOFOLLOW)),
                                Look);
        case Unlink: return convert_path(entry.address, entry.descriptor, LastLink::Keep, Remove);
        case MakeFolder: return convert_path(entry.address, entry.descriptor, LastLink::Keep, Name);
        case MakeSymbolicLink: return convert_path(entry.second, entry.descriptor, LastLink::Keep, Name);
        case Rename:
            return convert_two_paths(entry, LastLink::Keep, Remove, entry.options & RENAME_EXCHANGE ? Remove : Name);
        case Link: return convert_two_paths(entry, following_if(entry.options & AT_SYMLINK_FOLLOW), Change, Name);
        case SetAttribute: return convert_path(entry.third, AT_FDCWD, LastLink::Follow, Change);
        case GetAttribute:
            open_for_kernel(entry.second, entry.length);
            return convert_path(entry.third, AT_FDCWD, LastLink::Follow, Look);
        default: return std::nullopt;
    }
}

u64 Batch::in_host_terms(ArgumentKind kind, u64 value) const {
    return convert_constants(kind, value, call_.caller, host::kernel);
}

Batch::Outcome Batch::open_for_kernel(u64 address, u64 size) const {
    call_.task.process.memory.prepare_write(address, size);
    return std::nullopt;
}

Batch::Outcome Batch::convert_path(u64& address, int folder, LastLink last_link, PathUse use) {
    const Process& process = call_.task.process;
    const HostPath path(process.paths, process.program, folder, address, last_link, use);
    if (path.refusal()) return path.refusal();
    address = keep_path(address, path);
    return std::nullopt;
}

Batch::Outcome Batch::convert_two_paths(Entry& entry, LastLink last_link, PathUse first, PathUse second) {
    const Outcome refusal = convert_path(entry.address, entry.descriptor, last_link, first);
    return refusal ? refusal : convert_path(entry.second, static_cast<int>(entry.length), LastLink::Keep, second);
}

Batch::Outcome Batch::convert_open(Entry& entry) {
    entry.options = in_host_terms(ArgumentKind::OpenFlags, entry.options);
    const Arguments arguments{to_register(entry.descriptor), entry.address, entry.options, entry.length};
    return convert_path_to_open(entry, entry.options, CallId::openat, arguments);
}

Batch::Outcome Batch::convert_open_how(Entry& entry) {
    const Arguments arguments{to_register(entry.descriptor), entry.address, entry.second, entry.length};
    if (entry.length < sizeof(open_how) || entry.length > memory::guest_page_size) return std::nullopt;
    std::vector<u8> bytes(entry.length);
    if (copy_from_guest(bytes.data(), entry.second, bytes.size())) return std::nullopt;
    const auto how = read_unaligned<open_how>(bytes.data());
    const u64 flags = in_host_terms(ArgumentKind::OpenFlags, how.flags);
    write_unaligned(bytes.data(), flags);
    if (flags != how.flags) entry.second = keep_bytes(bytes.data(), bytes.size());
    if (how.resolve & (RESOLVE_BENEATH | RESOLVE_IN_ROOT)) return std::nullopt;
    return convert_path_to_open(entry, flags, CallId::openat2, arguments);
}

// A file of /proc that must be rewritten is opened at once, by the system call.
Batch::Outcome Batch::convert_path_to_open(Entry& entry, u64 flags, CallId call, const Arguments& arguments) {
    Process& process = call_.task.process;
    const HostPath path = path_to_open(process, entry.descriptor, entry.address, flags);
    const bool can_give_descriptor = entry.slot == 0 && (ring_.features & has_bundles);
    if (path.proc_file() != ProcFile::None && can_give_descriptor) return call_.redirect(call, arguments);
    if (const i64 refusal = refusal_to_open(path, entry.descriptor, flags)) return refusal;
    if ((flags & O_ACCMODE) != O_RDONLY && path.text())
        process.memory.file_became_writable(File::open(*path.text(), O_PATH, entry.descriptor).descriptor());
    entry.address = keep_path(entry.address, path);
    return std::nullopt;
}

Batch::Outcome Batch::convert_address(u64& address, u64& size, PathUse use) {
    const HostAddress host = resolve_address(call_, address, size, use);
    if (host.refusal) return host.refusal;
    if (host.is_guests_own()) return std::nullopt;
    address = keep_bytes(&host.address, sizeof host.address);
    size = host.size;
    return std::nullopt;
}

// The size of a destination shares its field with other things.
Batch::Outcome Batch::convert_destination(Entry& entry) {
    constexpr u32 size_bits = 0xffff;
    u64 size = entry.slot & size_bits;
    const Outcome refusal = convert_address(entry.second, size, PathUse::Look);
    entry.slot = (entry.slot & ~size_bits) | size;
    return refusal;
}

Batch::Outcome Batch::convert_vector(u64& address, u64 count, bool is_written) {
    const bool is_narrow = call_.caller.is_narrow();
    const bool may_meet_code = is_written && call_.task.process.memory.has_writable_code();
    if ((!is_narrow && !may_meet_code) || count == 0 || count > IOV_MAX) return std::nullopt;
    const std::optional<std::vector<iovec>> pieces = read_vector(call_.caller, address, count);
    if (!pieces) return is_narrow ? Outcome(-EFAULT) : std::nullopt;
    for (const iovec& piece : *pieces) open_for_kernel(to_register(piece.iov_base), is_written ? piece.iov_len : 0);
    if (is_narrow) address = keep_bytes(pieces->data(), count * sizeof(iovec));
    return std::nullopt;
}

Batch::Outcome Batch::convert_message(Entry& entry) {
    const bool is_narrow = call_.caller.is_narrow(), is_received = entry.operation == Operation::ReceiveMessage;
    std::optional<msghdr> header = read_message(call_.caller, entry.address);
    if (!header) return std::nullopt;
    // The kernel reads and writes these when it carries the operation out.
    if (is_narrow && header->msg_controllen != 0) return -EOPNOTSUPP;

    u64 pieces = to_register(header->msg_iov), name = to_register(header->msg_name), name_size = header->msg_namelen;
    if (const Outcome refusal = convert_vector(pieces, header->msg_iovlen, is_received)) return refusal;
    header->msg_iov = reinterpret_cast<iovec*>(pieces);
    if (is_received) {
        open_for_kernel(entry.address, call_.caller.layout_of(Structure::Message).size);
        open_for_kernel(name, name_size);
        open_for_kernel(to_register(header->msg_control), header->msg_controllen);
        return is_narrow ? receive_narrow_message(entry, *header) : std::nullopt;
    }
    if (const Outcome refusal = convert_address(name, name_size, PathUse::Look)) return refusal;
    if (!is_narrow && name == to_register(header->msg_name)) return std::nullopt;
    header->msg_name = reinterpret_cast<void*>(name);
    header->msg_namelen = name_size;
    entry.address = keep_bytes(&*header, sizeof *header);
    return std::nullopt;
}

// If the message comes after this call, the guest's header cannot be told of it. So it gets the usual values now.
Batch::Outcome Batch::receive_narrow_message(Entry& entry, const msghdr& header) {
    constexpr u16 is_repeated = 1 << 1;
    msghdr& wide = wide_headers[wide_headers_used++ % wide_headers.size()];
    wide = header;
    wide.msg_flags = not_yet_received;
    // A repeated one reports in its buffers instead.
    if (!(entry.priority & is_repeated)) {
        write_guest<u32>(entry.address + offsetof(NarrowMessage, flags), 0);
        if (const std::optional<u32> size = header.msg_name ? usual_name_size(entry.descriptor) : std::nullopt)
            write_guest(entry.address + offsetof(NarrowMessage, name_size), *size);
        receptions_.push_back({entry.address, &wide});
    }
    entry.address = to_register(&wide);
    return std::nullopt;
}

void Batch::report_received_messages() const {
    for (const auto& [address, header] : receptions_) {
        if (header->msg_flags == not_yet_received) continue;
        write_guest<u32>(address + offsetof(NarrowMessage, flags), header->msg_flags);
        if (header->msg_name) write_guest<u32>(address + offsetof(NarrowMessage, name_size), header->msg_namelen);
    }
}

Batch::Outcome Batch::convert_epoll_event(Entry& entry) {
    constexpr Structure event = Structure::EpollEvent;
    std::array<u8, largest_structure> given{}, converted{};
    if (has_hosts_layout(call_.caller, event) ||
        copy_from_guest(given.data(), entry.address, call_.caller.layout_of(event).size)) {
        return std::nullopt;
    }
    os::convert(event, call_.caller, given.data(), host::kernel, converted.data());
    entry.address = keep_bytes(converted.data(), host::kernel.layout_of(event).size);
    return std::nullopt;
}

// Advice can discard code or change what a fork copies, so the address space must give it.
Batch::Outcome Batch::advise(const Entry& entry) const {
    const u64 size = entry.second != 0 ? entry.second : entry.length;
    return call_.redirect(CallId::madvise, {entry.address, size, entry.options});
}

}  // namespace transom::os::ring
