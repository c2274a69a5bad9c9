// The framing of gdb's remote protocol, and the coding of what is in its packets.
#pragma once

#include <optional>
#include <string>

#include "support/hex.h"
#include "support/system/file.h"

namespace transom::debug {

class GdbConnection {
public:
    static constexpr size_t max_packet_size = 0x4000;

    explicit GdbConnection(File socket) : socket_(std::move(socket)) {}
    int descriptor() const { return socket_.descriptor(); }

    // Nothing once the connection has ended. A packet that is too long comes back empty; a damaged one is refused.
    std::optional<std::string> receive();
    void send(std::string_view packet);
    // Whether Ctrl-C has come or the connection has ended. Does not wait.
    bool is_interrupted();
    bool acknowledges() const { return acknowledges_; }
    void stop_acknowledging() { acknowledges_ = false; }

private:
    std::optional<char> next_byte();
    void write(std::string_view bytes);

    File socket_;
    std::string input_;
    size_t position_ = 0;
    bool acknowledges_ = true;
};

// Removes a hexadecimal number from the front, and the one separator after it.
std::optional<u64> take_number(std::string_view& text);

}  // namespace transom::debug
