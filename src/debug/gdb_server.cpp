#include "debug/gdb_server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <sys/un.h>

#include <cerrno>
#include <charconv>

#include "debug/gdb_session.h"
#include "linux/host/host.h"
#include "support/system/system_call.h"

namespace transom::debug {
namespace {

constexpr u64 stack_size = 256 << 10;
constexpr int enabled = 1;

template <typename Address>
File accept_one(int family, const Address& address) {
    const File listener(system_call(SYS_socket, family, SOCK_STREAM, 0));
    system_call(SYS_setsockopt, listener.descriptor(), SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
    if (const i64 error = system_call(SYS_bind, listener.descriptor(), &address, sizeof address)) return File(error);
    system_call(SYS_listen, listener.descriptor(), 1);
    return File(system_call(SYS_accept4, listener.descriptor(), nullptr, nullptr, 0));
}

File accept_at_port(const std::string& digits) {
    u16 port = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), port);
    if (port == 0) return File(-EINVAL);
    File connection = accept_one(AF_INET, sockaddr_in{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}});
    system_call(SYS_setsockopt, connection.descriptor(), IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
    return connection;
}

File accept_at_path(const std::string& path) {
    sockaddr_un address{AF_UNIX};
    if (path.size() >= sizeof address.sun_path) return File(-ENAMETOOLONG);
    path.copy(address.sun_path, path.size());
    File connection = accept_one(AF_UNIX, address);
    if (connection) system_call(SYS_unlinkat, AT_FDCWD, path.c_str(), 0);
    return connection;
}

[[noreturn]] void serve(void* argument) {
    auto* const session = static_cast<GdbSession*>(argument);
    // Copies of the guest's pipes would keep them open.
    const unsigned own = session->descriptor();
    if (own > 0) system_call(SYS_close_range, 0, own - 1, 0);
    system_call(SYS_close_range, own + 1, ~0U, 0);
    session->run();
    delete session;
    for (;;) system_call(SYS_exit, 0);
}

}  // namespace

int start_gdb_server(const std::string& place, Debugger& debugger, os::Process& process) {
    const bool is_port = place.find_first_not_of("0123456789") == std::string::npos;
    const File connection = is_port ? accept_at_port(place) : accept_at_path(place);
    if (!connection) return connection.error();
    Pages stack(stack_size);
    if (!stack) return ENOMEM;
    debugger.control(process);

    os::SignalSet mask = 0;
    system_call(SYS_rt_sigprocmask, SIG_SETMASK, &os::all_signals, &mask, sizeof mask);
    const u64 top = reinterpret_cast<u64>(stack.release()) + stack_size;
    const i64 thread = os::host::clone_and_call(
        SYS_clone, os::host::clone_arguments(CLONE_VM | CLONE_SIGHAND | CLONE_THREAD, top, 0, 0), serve,
        new GdbSession(File(connection.descriptor()), debugger, process));
    system_call(SYS_rt_sigprocmask, SIG_SETMASK, &mask, nullptr, sizeof mask);
    return static_cast<int>(std::max<i64>(-thread, 0));
}

}  // namespace transom::debug
