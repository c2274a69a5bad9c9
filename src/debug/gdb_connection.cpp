#include "debug/gdb_connection.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <charconv>
#include <numeric>

#include "support/system/system_call.h"

namespace transom::debug {
namespace {

constexpr char control_c = 3;

std::string checksum_of(std::string_view bytes) {
    return fmt::format("{:02x}", std::accumulate(bytes.begin(), bytes.end(), 0U) & 0xff);
}

}  // namespace

std::optional<char> GdbConnection::next_byte() {
    if (position_ == input_.size()) {
        input_.resize(max_packet_size);
        input_.resize(std::max<i64>(system_call(SYS_read, descriptor(), input_.data(), input_.size()), 0));
        position_ = 0;
        if (input_.empty()) return std::nullopt;
    }
    return input_[position_++];
}

std::optional<std::string> GdbConnection::receive() {
    std::optional<std::string> packet;
    while (const std::optional<char> byte = next_byte()) {
        if (byte == '$') {
            packet.emplace();
        } else if (packet && byte != '#') {
            if (packet->size() <= max_packet_size) packet->push_back(*byte);
        } else if (packet) {
            const std::string sum{next_byte().value_or(0), next_byte().value_or(0)};
            const bool is_too_long = packet->size() > max_packet_size;
            const bool is_sound = is_too_long || from_hex(sum) == from_hex(checksum_of(*packet));
            if (acknowledges_) write(is_sound ? "+" : "-");
            if (is_sound) return is_too_long ? "" : *packet;
            packet.reset();
        }
    }
    return std::nullopt;
}

bool GdbConnection::is_interrupted() {
    pollfd watched{descriptor(), POLLIN, 0};
    for (timespec now{}; position_ < input_.size() || system_call(SYS_ppoll, &watched, 1, &now, nullptr, 0) > 0;) {
        if (next_byte().value_or(control_c) == control_c) return true;
    }
    return false;
}

// The stream is reliable, so nothing is ever sent again.
void GdbConnection::send(std::string_view packet) {
    std::string escaped;
    for (const char byte : packet) {
        const bool is_special = byte == '$' || byte == '#' || byte == '}' || byte == '*';
        if (is_special) escaped += '}';
        escaped += static_cast<char>(is_special ? byte ^ 0x20 : byte);
    }
    write("$" + escaped + "#" + checksum_of(escaped));
}

void GdbConnection::write(std::string_view bytes) {
    system_call(SYS_sendto, descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL, nullptr, 0);
}

std::optional<u64> take_number(std::string_view& text) {
    u64 number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, 16);
    if (error != std::errc{}) return std::nullopt;
    text.remove_prefix(std::min<size_t>(end - text.data() + 1, text.size()));
    return number;
}

}  // namespace transom::debug
