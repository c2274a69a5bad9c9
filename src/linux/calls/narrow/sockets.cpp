// Messages and socket options for a 32-bit caller.
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <climits>

#include "linux/abi/guest_access.h"
#include "linux/calls/marshaller.h"
#include "linux/calls/narrow/narrow_calls.h"
#include "support/bits.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// SOL_SOCKET, which the marshaller has yet to convert.
constexpr int socket_level = 1;
// The options and control messages that have times in longs.
constexpr int receive_timeout = 20, send_timeout = 21;
constexpr std::array stamps{29, 35, 37};
// More than the kernel takes or gives for one message.
constexpr u32 largest_control = 1 << 20;

struct NarrowMessage {
    u32 name, name_size, pieces, piece_count, control, control_size, flags;
};

template <typename Word>
struct ControlHeader {
    Word length;
    int level;
    int type;
};

template <typename Word, typename Visitor>
bool for_each_control(std::span<const u8> bytes, Visitor visit) {
    while (bytes.size() >= sizeof(ControlHeader<Word>)) {
        const auto header = read_unaligned<ControlHeader<Word>>(bytes.data());
        if (header.length < sizeof header || header.length > bytes.size()) return false;
        visit(header.level, header.type, bytes.first(header.length).subspan(sizeof header));
        bytes = bytes.subspan(std::min<size_t>(align_up(header.length, sizeof(Word)), bytes.size()));
    }
    return true;
}

template <typename Word>
void append_control(std::vector<u8>& bytes, int level, int type, std::span<const u8> data) {
    const size_t start = bytes.size();
    const ControlHeader<Word> header{static_cast<Word>(sizeof header + data.size()), level, type};
    bytes.resize(start + align_up(header.length, sizeof(Word)));
    write_unaligned(&bytes[start], header);
    std::ranges::copy(data, bytes.data() + start + sizeof header);
}

std::vector<u8> with_short_longs(std::span<const u8> longs) {
    std::vector<u8> bytes;
    for (size_t at = 0; at + sizeof(i64) <= longs.size(); at += sizeof(i64))
        bytes.insert(bytes.end(), &longs[at], &longs[at] + sizeof(i32));
    return bytes;
}

// One message in the host's form.
class WideMessage {
public:
    i64 read(u64 address, bool is_sent) {
        if (const i64 error = copy_from_guest(&given_, address_ = address, sizeof given_)) return error;
        if (given_.piece_count > IOV_MAX) return -EMSGSIZE;
        std::vector<u32> pieces(2 * size_t{given_.piece_count});
        if (const i64 error = copy_from_guest(pieces.data(), given_.pieces, pieces.size() * sizeof(u32))) return error;
        pieces_.assign(pieces.begin(), pieces.end());
        if (is_sent) return read_control();
        // A header is a third longer there, and times twice as long.
        if (given_.control != 0) control_.resize(2 * size_t{std::min(given_.control_size, largest_control)});
        return 0;
    }

    msghdr header() {
        return {reinterpret_cast<void*>(u64{given_.name}),
                given_.name_size,
                reinterpret_cast<iovec*>(pieces_.data()),
                given_.piece_count,
                control_.data(),
                control_.size()};
    }

    i64 write_received(const msghdr& header) {
        NarrowMessage message = given_;
        message.name_size = header.msg_namelen;
        message.flags = header.msg_flags;
        std::vector<u8> control;
        for_each_control<u64>({control_.data(), header.msg_controllen}, [&](int level, int type, auto data) {
            if (!append_received(control, level, type, data)) message.flags |= MSG_CTRUNC;
        });
        message.control_size = std::min<size_t>(control.size(), given_.control_size);
        if (const i64 error = copy_to_guest(given_.control, control.data(), message.control_size)) return error;
        return write_guest(address_, message);
    }

private:
    i64 read_control() {
        if (given_.control_size > largest_control) return -ENOBUFS;
        std::vector<u8> bytes(given_.control_size);
        if (const i64 error = copy_from_guest(bytes.data(), given_.control, bytes.size())) return error;
        const auto append = [&](int level, int type, auto data) { append_control<u64>(control_, level, type, data); };
        return for_each_control<u32>(bytes, append) && control_.empty() == bytes.empty() ? 0 : -EINVAL;
    }

    // Gives whether all of it has room. Descriptors that have none are closed, as the guest never learns of them.
    bool append_received(std::vector<u8>& control, int level, int type, std::span<const u8> data) const {
        const bool has_times = level == socket_level && std::ranges::count(stamps, type) != 0;
        const std::vector<u8> times = has_times ? with_short_longs(data) : std::vector<u8>();
        if (has_times) data = times;
        const i64 room = i64{given_.control_size} - std::ssize(control) - i64{sizeof(ControlHeader<u32>)};
        size_t kept = std::clamp<i64>(room, 0, std::ssize(data));
        const bool has_descriptors = level == socket_level && type == SCM_RIGHTS;
        if (has_descriptors) {
            kept = align_down(kept, sizeof(int));
            for (size_t at = kept; at < data.size(); at += sizeof(int))
                system_call(SYS_close, read_unaligned<int>(&data[at]));
        }
        if (room >= 0 && (kept != 0 || !has_descriptors)) append_control<u32>(control, level, type, data.first(kept));
        return room >= std::ssize(data);
    }

    u64 address_ = 0;
    NarrowMessage given_{};
    std::vector<u64> pieces_;
    std::vector<u8> control_;
};

bool is_timeout(const NarrowCall& call) {
    return call[1] == socket_level && (call[2] == receive_timeout || call[2] == send_timeout);
}

// These have an interface's number, and then addresses that are aligned like a long.
bool is_group_request(const NarrowCall& call) {
    return (call[1] == SOL_IP || call[1] == SOL_IPV6) && call[2] >= MCAST_JOIN_GROUP &&
           call[2] <= MCAST_LEAVE_SOURCE_GROUP;
}

template <typename Value>
i64 set_option(const NarrowCall& call, const Value& value, size_t size = sizeof(Value)) {
    return call.widened({call[0], call[1], call[2], address_of(value), size});
}

}  // namespace

i64 pass_message(const NarrowCall& call) {
    const bool is_sent = call.request.id == CallId::sendmsg;
    WideMessage message;
    if (const i64 error = message.read(call[1], is_sent)) return error;
    msghdr header = message.header();
    const i64 size = call.widened({call[0], address_of(header), call[2]});
    return size >= 0 && !is_sent && message.write_received(header) ? -EFAULT : size;
}

i64 pass_messages(const NarrowCall& call) {
    constexpr u64 stride = sizeof(NarrowMessage) + sizeof(u32);
    const bool is_sent = call.request.id == CallId::sendmmsg;
    std::vector<WideMessage> messages(std::min<u64>(call[2], IOV_MAX));
    std::vector<mmsghdr> headers;
    for (WideMessage& message : messages) {
        const i64 error = message.read(call[1] + headers.size() * stride, is_sent);
        if (error && headers.empty()) return error;
        if (error) break;
        headers.push_back({message.header()});
    }
    Request timeout_alone = call.request;
    timeout_alone.arguments[1] = 0;
    const Marshaller timeout(timeout_alone);
    const i64 count = timeout.finish(
        call.widened({call[0], to_register(headers.data()), headers.size(), call[3], timeout.arguments()[4]}));
    for (i64 i = 0; i < count; ++i) {
        const bool is_written = (is_sent || messages[i].write_received(headers[i].msg_hdr) == 0) &&
                                write_guest(call[1] + i * stride + sizeof(NarrowMessage), headers[i].msg_len) == 0;
        if (!is_written) return i > 0 ? i : -EFAULT;
    }
    return count;
}

i64 set_socket_option(const NarrowCall& call) {
    const bool is_filter =
        call[1] == socket_level && (call[2] == SO_ATTACH_FILTER || call[2] == SO_ATTACH_REUSEPORT_CBPF);
    if (is_timeout(call) || is_filter) {
        std::array<i32, 2> pair{};
        if (static_cast<i32>(call[4]) < i32{sizeof pair}) return -EINVAL;
        if (const i64 error = copy_from_guest(&pair, call[3], sizeof pair)) return error;
        return set_option(call, std::array{i64{pair[0]}, is_filter ? i64{static_cast<u32>(pair[1])} : i64{pair[1]}});
    }
    if (call[1] == SOL_IP || call[1] == SOL_IPV6) {
        if (call[2] == MCAST_MSFILTER) return -ENOPROTOOPT;
    }
    if (!is_group_request(call)) return call.as_usual();
    std::array<u8, sizeof(group_source_req)> request{};
    const u64 size = std::min<u64>(call[4], request.size() - sizeof(u32));
    if (const i64 error = copy_from_guest(&request[sizeof(u32)], call[3], size)) return error;
    std::copy_n(&request[sizeof(u32)], sizeof(u32), request.begin());
    return set_option(call, request, size + sizeof(u32));
}

i64 get_socket_option(const NarrowCall& call) {
    if ((call[1] == SOL_IP || call[1] == SOL_IPV6) && call[2] == MCAST_MSFILTER) return -ENOPROTOOPT;
    if (!is_timeout(call)) return call.as_usual();
    const std::optional<i32> room = read_guest<i32>(call[4]);
    if (!room || *room < 0) return room ? -EINVAL : -EFAULT;
    timeval time{};
    socklen_t size = sizeof time;
    if (const i64 error = call.widened({call[0], call[1], call[2], address_of(time), address_of(size)})) return error;
    const std::array pair{static_cast<i32>(time.tv_sec), static_cast<i32>(time.tv_usec)};
    size = std::min<u32>(*room, sizeof pair);
    return copy_to_guest(call[3], &pair, size) ? -EFAULT : write_guest(call[4], size);
}

}  // namespace transom::os
