#include "linux/task/quick_calls.h"

#include "guest/guest.h"
#include "linux/abi/guest_access.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// Nothing for whatever is unusual, which the call's handler then deals with.
using Answer = std::optional<i64>;

// One word at a time, since a wider load would wait for the stores that made them.
Answer store_time(u64 address, i64 seconds, i64 fraction) {
    if (write_guest(address, seconds) != 0 || write_guest(address + sizeof seconds, fraction) != 0) return std::nullopt;
    return 0;
}

template <long Number>
Answer ask_host(const Request& /*request*/) {
    return system_call(Number);
}

Answer get_clock(const Request& request) {
    const auto clock = static_cast<int>(request.arguments[0]);
    if (!is_fast_clock(clock)) return std::nullopt;
    const timespec now = read_fast_clock(clock);
    return store_time(request.arguments[1], now.tv_sec, now.tv_nsec);
}

Answer get_time_of_day(const Request& request) {
    if (request.arguments[0] == 0 || request.arguments[1] != 0) return std::nullopt;
    const timespec now = read_fast_clock(CLOCK_REALTIME);
    return store_time(request.arguments[0], now.tv_sec, now.tv_nsec / 1000);
}

Answer get_seconds(const Request& request) {
    const i64 seconds = read_fast_clock(CLOCK_REALTIME_COARSE).tv_sec;
    if (request.arguments[0] != 0 && write_guest(request.arguments[0], seconds) != 0) return std::nullopt;
    return seconds;
}

struct QuickCall {
    CallId id;
    Answer (*answer)(const Request& request);
    bool suits_narrow_guests = false;
};

constexpr std::array<QuickCall, 11> quick_calls{{
    {CallId::vdso_clock_gettime, get_clock},
    {CallId::vdso_clock_gettime64, get_clock, true},
    {CallId::vdso_gettimeofday, get_time_of_day},
    {CallId::vdso_time, get_seconds},
    {CallId::getpid, ask_host<SYS_getpid>},
    {CallId::getppid, ask_host<SYS_getppid>},
    {CallId::gettid, ask_host<SYS_gettid>},
    {CallId::getuid, ask_host<SYS_getuid>},
    {CallId::geteuid, ask_host<SYS_geteuid>},
    {CallId::getgid, ask_host<SYS_getgid>},
    {CallId::getegid, ask_host<SYS_getegid>},
}};

bool is_watched(Task& task) {
    const Settings& settings = task.process.settings;
    return task.signals.attention() || task.is_supervised() || settings.observer || settings.trace_calls;
}

u64 try_call(void* state, u64 /*unused*/, u64 /*unused*/, u64 /*unused*/, u64 /*unused*/) {
    Task& task = *static_cast<Task*>(engine::Cpu::owner(state));
    if (is_watched(task)) return 0;
    const Request request = task.abi.read_call(state);
    const auto* const call = std::ranges::find(quick_calls, request.id, &QuickCall::id);
    if (call == quick_calls.end() || (request.kernel.is_narrow() && !call->suits_narrow_guests)) return 0;
    if (call_info(request.id).is_for_vdso && !task.process.vdso.contains(task.abi.pc(state))) return 0;
    const Answer answer = call->answer(request);
    if (answer) task.abi.finish_call(state, *answer);
    return answer ? 1 : 0;
}

constexpr ir::Helper helper{"quick_call", try_call, ir::Helper::Reach::Slots};

}  // namespace

engine::QuickCalls quick_calls_of(const Abi& abi) {
    std::vector<u128> blank_state(abi.guest().layout().size / sizeof(u128) + 1);
    const u64 number = reinterpret_cast<u64>(abi.call_registers(blank_state.data()).number);
    engine::QuickCalls calls{&helper, static_cast<u32>(number - reinterpret_cast<u64>(blank_state.data()))};
    for (const QuickCall& call : quick_calls) calls.numbers.push_back(abi.traits.kernel.number_of(call.id));
    return calls;
}

}  // namespace transom::os
