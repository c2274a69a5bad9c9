#include "debug/gdb_server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sched.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>

#include "debug/gdb_session.h"
#include "linux/host/host.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

namespace transom::debug {
namespace {

constexpr u64 stack_size = 256 << 10;
constexpr int enabled = 1;

bool is_port(const std::string& place) { return place.find_first_not_of("0123456789") == std::string::npos; }

template <typename Address>
File listen_at(int family, const Address& address) {
    File listener(system_call(SYS_socket, family, SOCK_STREAM, 0));
    system_call(SYS_setsockopt, listener.descriptor(), SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
    if (const i64 error = system_call(SYS_bind, listener.descriptor(), &address, sizeof address)) return File(error);
    system_call(SYS_listen, listener.descriptor(), 1);
    return listener;
}

File listen_at_port(const std::string& digits) {
    u16 port = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), port);
    return port == 0 ? File(-EINVAL) : listen_at(AF_INET, sockaddr_in{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}});
}

// As by a guest that ended before gdb came. A listener would refuse this kind of socket, and not take it for gdb.
bool is_left_behind(const sockaddr_un& address) {
    const File probe(system_call(SYS_socket, AF_UNIX, SOCK_DGRAM, 0));
    struct stat status{};
    return lstat(address.sun_path, &status) == 0 && S_ISSOCK(status.st_mode) &&
           system_call(SYS_connect, probe.descriptor(), &address, sizeof address) == -ECONNREFUSED;
}

File listen_at_path(const std::string& path) {
    sockaddr_un address{AF_UNIX};
    if (path.size() >= sizeof address.sun_path) return File(-ENAMETOOLONG);
    path.copy(address.sun_path, path.size());
    if (is_left_behind(address)) unlink(address.sun_path);
    return listen_at(AF_UNIX, address);
}

bool has_caller(int listener, timespec* patience) {
    pollfd watched{listener, POLLIN, 0};
    return system_call(SYS_ppoll, &watched, 1, patience, nullptr, 0) > 0;
}

struct Server {
    std::string place;
    int listener;  // Without a place, it is the connection.
    Debugger& debugger;
    os::Process& process;

    // Empty if the guest ends first. Its last thread may leave by `exit`, which would not end this one.
    File connect() const {
        if (place.empty()) return File(listener);
        const File closing(listener);
        bool is_called = false;
        while (!is_called && !debugger.has_ended()) {
            timespec short_while{.tv_nsec = 100'000'000};
            is_called = has_caller(listener, &short_while);
        }
        File connection(is_called ? system_call(SYS_accept4, listener, nullptr, nullptr, 0) : -1);
        system_call(SYS_setsockopt, connection.descriptor(), IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
        if (!is_port(place)) system_call(SYS_unlinkat, AT_FDCWD, place.c_str(), 0);
        return connection;
    }
};

[[noreturn]] void serve(void* argument) {
    const Server& server = *static_cast<Server*>(argument);
    // Copies of the guest's pipes would keep them open.
    if (server.listener > 0) system_call(SYS_close_range, 0, server.listener - 1, 0);
    system_call(SYS_close_range, server.listener + 1, ~0U, 0);
    if (File connection = server.connect()) {
        GdbSession(std::move(connection), server.debugger, server.process).run(server.place.empty());
    } else {
        server.debugger.detach();
    }
    delete &server;
    for (;;) system_call(SYS_exit, 0);
}

}  // namespace

int start_gdb_server(const GdbPlace& place, Debugger& debugger, os::Process& process) {
    const bool is_connected = place.connection >= 0;
    const File listener = is_connected          ? File(place.connection)
                          : is_port(place.name) ? listen_at_port(place.name)
                                                : listen_at_path(place.name);
    if (!listener) return listener.error();
    while (!is_connected && place.suspends && !has_caller(listener.descriptor(), nullptr)) continue;
    Pages stack(stack_size);
    if (!stack) return ENOMEM;
    debugger.control(process, place.suspends);

    const os::SignalSet mask = change_signal_mask(SIG_SETMASK, os::all_signals);
    const u64 top = reinterpret_cast<u64>(stack.release()) + stack_size;
    const i64 thread = os::host::clone_and_call(
        SYS_clone, os::host::clone_arguments(CLONE_VM | CLONE_SIGHAND | CLONE_THREAD, top, 0, 0), serve,
        new Server{place.name, listener.descriptor(), debugger, process});
    change_signal_mask(SIG_SETMASK, mask);
    return static_cast<int>(std::max<i64>(-thread, 0));
}

}  // namespace transom::debug
