#include "debug/gdb_session.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "linux/abi/conversion.h"
#include "linux/files/proc_text.h"
#include "support/system/system_call.h"

namespace transom::debug {
namespace {

using os::take_until;

constexpr const char* done = "OK";
constexpr const char* refused = "E01";
constexpr const char* unsupported = "";
constexpr size_t max_watchpoints = 64;

// The protocol has signal numbers of its own.
int gdb_signal(int hosts) {
    const auto signal =
        static_cast<int>(convert_constants(os::ArgumentKind::Signal, hosts, os::host::kernel, os::generic_kernel));
    constexpr std::array<u8, 33> older{0,  1,  2,  3,  4,  5,  6,  10, 8,  9,  30, 11, 31, 13, 14, 15, 143,
                                       20, 19, 17, 18, 21, 22, 16, 24, 25, 26, 27, 28, 23, 32, 12, 77};
    return signal < std::ssize(older) ? older[signal] : signal == os::signal_count ? 78 : signal + 12;
}

int linux_signal(u64 number) {
    int signal = os::signal_count;
    while (signal > 0 && static_cast<u64>(gdb_signal(signal)) != number) --signal;
    return signal;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool has_it = text.starts_with(prefix);
    text.remove_prefix(has_it ? prefix.size() : 0);
    return has_it;
}

// It may come after its process, as in "p1f.20". Gives 0 for any or all threads.
int take_thread(std::string_view text) {
    if (take_prefix(text, "p")) take_until(text, '.');
    return static_cast<int>(take_number(text).value_or(0));
}

}  // namespace

GdbSession::GdbSession(File socket, Debugger& debugger, os::Process& process)
    : connection_(std::move(socket)), debugger_(debugger), process_(process) {
    for (const auto& feature : debugger.format.features) {
        registers_.insert(registers_.end(), feature.registers.begin(), feature.registers.end());
    }
}

void GdbSession::run(bool follows_exec) {
    memory_ = File::open("/proc/thread-self/mem", O_RDWR);
    last_stop_ = describe(debugger_.attach());
    if (follows_exec) {
        names_processes_ = follows_execs_ = true;
        connection_.stop_acknowledging();
        last_stop_ = describe({Event::Kind::Step, thread_});
        connection_.send(last_stop_ + "exec:" + to_hex(process_.program.executable_path) + ";");
    }
    while (!is_over_) {
        const std::optional<std::string> packet = connection_.receive();
        if (!packet) break;
        connection_.send(packet->empty() ? refused : answer(*packet));
    }
    debugger_.detach();
}

std::string GdbSession::answer(std::string_view packet) {
    std::string_view arguments = packet.substr(1);
    switch (packet[0]) {
        case '?': return last_stop_;
        case 'g': return read_registers(registers_);
        case 'G': return write_registers(registers_, arguments);
        case 'p':
        case 'P': {
            const u64 number = take_number(arguments).value_or(~u64{0});
            if (number >= registers_.size()) return refused;
            const auto one = std::span(registers_).subspan(number, 1);
            return packet[0] == 'p' ? read_registers(one) : write_registers(one, arguments);
        }
        case 'm': return read_memory(arguments);
        case 'M': return write_memory(arguments);
        case 'Z':
        case 'z': return change_trap(arguments, packet[0] == 'Z');
        case 'c':
        case 'C': return resume(packet);
        case 's':
        case 'S': return resume(fmt::format("{}:{:x}", packet, thread_));
        case 'H': return select_thread(arguments);
        case 'T': return debugger_.registers(take_thread(arguments)) ? done : refused;
        case 'D': is_over_ = true; return done;
        case 'k': system_call(SYS_kill, system_call(SYS_getpid), SIGKILL); return done;
        default: return query(packet);
    }
}

std::string GdbSession::query(std::string_view packet) {
    if (take_prefix(packet, "vCont;")) return resume(packet);
    if (take_prefix(packet, "vFile:")) return files_.answer(packet);
    if (take_prefix(packet, "qXfer:")) return transfer(packet);
    if (take_prefix(packet, "qSupported")) return agree_on_features(packet);
    if (take_prefix(packet, "QCatchSyscalls:")) return catch_calls(packet);
    if (packet.starts_with("vKill")) {
        connection_.send(done);
        return answer("k");
    }
    if (packet == "vCont?") return "vCont;c;C;s;S";
    if (packet == "qC") return "QC" + name_of(thread_);
    if (packet.starts_with("qAttached")) return "0";
    if (packet == "qsThreadInfo") return "l";
    if (packet == "qfThreadInfo") {
        std::string list;
        for (const int id : debugger_.threads()) list += (list.empty() ? 'm' : ',') + name_of(id);
        return list.empty() ? "l" : list;
    }
    if (packet != "QStartNoAckMode") return unsupported;
    connection_.stop_acknowledging();
    return done;
}

std::string GdbSession::agree_on_features(std::string_view offered) {
    names_processes_ = offered.find("multiprocess+") != std::string_view::npos;
    follows_execs_ = names_processes_ && offered.find("exec-events+") != std::string_view::npos;
    return fmt::format(
        "PacketSize={:x};QStartNoAckMode+;swbreak+;vContSupported+;QCatchSyscalls+;"
        "qXfer:features:read+;qXfer:auxv:read+;qXfer:exec-file:read+;qXfer:siginfo:read+{}{}",
        GdbConnection::max_packet_size, names_processes_ ? ";multiprocess+" : "",
        follows_execs_ ? ";exec-events+" : "");
}

std::string GdbSession::catch_calls(std::string_view arguments) {
    CaughtCalls calls;
    if (take_number(arguments) == 1) calls.emplace();
    while (const std::optional<u64> number = calls ? take_number(arguments) : std::nullopt) calls->insert(*number);
    debugger_.catch_calls(std::move(calls));
    return done;
}

std::string GdbSession::name_of(int thread) const {
    return names_processes_ ? fmt::format("p{:x}.{:x}", system_call(SYS_getpid), thread) : fmt::format("{:x}", thread);
}

std::string GdbSession::signal_info() const {
    const siginfo_t info = debugger_.signal_info(thread_);
    std::array<u8, sizeof info> bytes{};
    convert(os::Structure::Siginfo, os::host::kernel, reinterpret_cast<const u8*>(&info), process_.abi.traits.kernel,
            bytes.data());
    return {bytes.begin(), bytes.end()};
}

std::string GdbSession::transfer(std::string_view request) {
    const std::string_view object = take_until(request, ':');
    if (take_until(request, ':') != "read") return unsupported;
    take_until(request, ':');
    const os::Program& program = process_.program;
    std::string content;
    if (object == "features") content = target_description();
    if (object == "exec-file") content = program.executable_path;
    if (object == "siginfo") content = signal_info();
    if (object == "auxv") {
        content = program.auxiliary_bytes();
    }
    if (content.empty()) return unsupported;
    const std::optional<u64> offset = take_number(request);
    const std::optional<u64> size = take_number(request);
    if (!offset || !size || *offset > content.size()) return refused;
    return (*size < content.size() - *offset ? "m" : "l") + content.substr(*offset, *size);
}

std::string GdbSession::target_description() const {
    std::string text = fmt::format(R"(<?xml version="1.0"?><target version="1.0"><architecture>{}</architecture>)"
                                   "<osabi>GNU/Linux</osabi>",
                                   debugger_.format.architecture);
    for (const auto& feature : debugger_.format.features) {
        text += fmt::format(R"(<feature name="{}">{})", feature.name, feature.types);
        for (const Register& each : feature.registers) {
            text +=
                fmt::format(R"(<reg name="{}" bitsize="{}" type="{}"/>)", each.name, 8 * each.padded_size, each.type);
        }
        text += "</feature>";
    }
    return text + "</target>";
}

std::string GdbSession::select_thread(std::string_view arguments) {
    if (!take_prefix(arguments, "g")) return done;
    const int id = take_thread(arguments);
    if (id != 0 && !debugger_.registers(id)) return refused;
    if (id != 0) thread_ = id;
    return done;
}

std::string GdbSession::read_registers(std::span<const Register> registers) {
    const std::optional<std::string> image = debugger_.registers(thread_);
    if (!image) return refused;
    std::string bytes;
    for (const Register& each : registers)
        bytes.append(*image, each.offset, each.size).append(each.padded_size - each.size, '\0');
    return to_hex(bytes);
}

std::string GdbSession::write_registers(std::span<const Register> registers, std::string_view digits) {
    std::optional<std::string> image = debugger_.registers(thread_);
    const std::optional<std::string> bytes = from_hex(digits);
    if (!image || !bytes) return refused;
    size_t position = 0;
    for (const Register& each : registers) {
        if (position + each.padded_size > bytes->size()) return refused;
        image->replace(each.offset, each.size, *bytes, std::exchange(position, position + each.padded_size), each.size);
    }
    return debugger_.set_registers(thread_, *image) ? done : refused;
}

std::string GdbSession::read_memory(std::string_view arguments) {
    const u64 address = take_number(arguments).value_or(~u64{0});
    const u64 wanted = std::min(take_number(arguments).value_or(0), GdbConnection::max_packet_size / 2);
    std::string bytes(address < memory::address_limit ? process_.memory.mapped_size(address, wanted) : 0, '\0');
    const i64 size = system_call(SYS_pread64, memory_.descriptor(), bytes.data(), bytes.size(), address);
    return size > 0 ? to_hex(std::string_view(bytes).substr(0, size)) : refused;
}

std::string GdbSession::write_memory(std::string_view arguments) {
    const u64 address = take_number(arguments).value_or(~u64{0});
    const std::optional<u64> size = take_number(arguments);
    const std::optional<std::string> bytes = from_hex(arguments);
    if (!bytes || size != bytes->size() || address >= memory::address_limit) return refused;
    if (bytes->empty()) return done;
    if (process_.memory.mapped_size(address, bytes->size()) != size) return refused;
    const std::lock_guard lock(process_.memory);
    process_.engine.forget_code(address, address + bytes->size());
    const i64 written = system_call(SYS_pwrite64, memory_.descriptor(), bytes->data(), bytes->size(), address);
    return written == std::ssize(*bytes) ? done : refused;
}

// gdb takes all of them out at each stop and puts them back, so they are installed only on resuming.
std::string GdbSession::change_trap(std::string_view arguments, bool inserts) {
    enum Type : u8 { Software, Hardware, Write, Read, Access };
    const std::optional<u64> type = take_number(arguments);
    const std::optional<u64> address = take_number(arguments);
    const std::optional<u64> size = take_number(arguments);
    if (!type || !address || !size) return refused;
    if (*type > Access) return unsupported;
    if (*type <= Hardware) {
        traps_.breakpoints.erase(*address);
        if (inserts) traps_.breakpoints.insert(*address);
        return done;
    }
    const Watchpoint watchpoint{*address, *size, *type != Write, *type != Read};
    std::erase(traps_.watchpoints, watchpoint);
    if (inserts && traps_.watchpoints.size() == max_watchpoints) return refused;
    if (inserts) traps_.watchpoints.push_back(watchpoint);
    return done;
}

std::string GdbSession::resume(std::string_view actions) {
    std::vector<Resumption> resumptions;
    while (!actions.empty()) {
        std::string_view thread = take_until(actions, ';');
        std::string_view action = take_until(thread, ':');
        const bool has_signal = action.starts_with('C') || action.starts_with('S');
        if (!has_signal && action != "c" && action != "s") return refused;
        const bool steps = action[0] == 's' || action[0] == 'S';
        action.remove_prefix(1);
        resumptions.push_back({take_thread(thread), steps, linux_signal(take_number(action).value_or(0))});
    }
    debugger_.resume(resumptions, traps_);
    return last_stop_ = wait();
}

std::string GdbSession::wait() {
    for (;;) {
        const std::optional<Event> event = debugger_.next_event();
        if (event && event->kind != Event::Kind::Handover) return describe(*event);
        // The new translator takes the usual settings for granted.
        const bool can_follow = follows_execs_ && !connection_.acknowledges();
        if (event) debugger_.complete_handover(can_follow ? std::optional(descriptor()) : std::nullopt);
        if (connection_.is_interrupted()) return describe(debugger_.interrupt());
    }
}

std::string GdbSession::describe(const Event& event) {
    if (event.kind == Event::Kind::End) {
        is_over_ = true;
        const auto [kind, code] = event.ending;
        if (kind == os::Ending::Kind::Exec)
            connection_.send("O" + to_hex("The process executes another program, without gdb.\n"));
        return kind == os::Ending::Kind::Signal ? fmt::format("X{:02x}", gdb_signal(code))
                                                : fmt::format("W{:02x}", code & 0xff);
    }
    thread_ = event.thread;
    std::string reply = fmt::format("T{:02x}thread:{};", gdb_signal(event.signal), name_of(event.thread));
    if (event.kind == Event::Kind::CallEntry) reply += fmt::format("syscall_entry:{:x};", event.call_number);
    if (event.kind == Event::Kind::CallReturn) reply += fmt::format("syscall_return:{:x};", event.call_number);
    if (event.kind == Event::Kind::Breakpoint) reply += "swbreak:;";
    if (event.kind == Event::Kind::Watchpoint) {
        const Watchpoint& watched = event.watchpoint;
        reply += fmt::format("{}watch:{:x};", !watched.on_read ? "" : watched.on_write ? "a" : "r", watched.address);
    }
    return reply;
}

}  // namespace transom::debug
