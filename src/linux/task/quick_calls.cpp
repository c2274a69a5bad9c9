#include "linux/task/quick_calls.h"

#include <algorithm>
#include <ctime>

#include "guest/guest.h"
#include "linux/abi/guest_access.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr i64 declined = engine::QuickCalls::declined;

// The C library reaches the host's vDSO and, for these clocks, never fails and so never writes errno.
constexpr bool is_fast_clock(int clock) { return clock >= CLOCK_REALTIME && clock <= CLOCK_BOOTTIME; }

timespec read_fast_clock(int clock) {
    timespec now;
    clock_gettime(clock, &now);
    return now;
}

// One word at a time, since a wider load would wait for the stores that made them.
i64 store_time(u64 address, i64 seconds, i64 fraction) {
    return write_guest(address, seconds) == 0 && write_guest(address + sizeof seconds, fraction) == 0 ? 0 : declined;
}

// Null if the call must take the usual way.
Task* unobserved_caller(void* state) {
    Task& task = *static_cast<Task*>(engine::Cpu::owner(state));
    const Settings& settings = task.process.settings;
    return !settings.observer && !settings.trace_calls && task.abi.is_own_kind_of_call(state) ? &task : nullptr;
}

template <long Number>
u64 ask_host(void* state, u64 /*unused*/, u64 /*unused*/, u64 /*unused*/, u64 /*unused*/) {
    Task* const task = unobserved_caller(state);
    return task && !task->signals.attention() && !task->is_supervised() ? system_call(Number) : declined;
}

// On Linux neither a filter nor a tracer would see these.
template <i64 (*Function)(u64, u64)>
[[gnu::flatten]] u64 answer_vdso(void* state, u64 first, u64 second, u64 pc, u64 /*unused*/) {
    // A pointer with a tag would cost a fault.
    constexpr unsigned lowest_tag_bit = 48;
    const Task* const task = unobserved_caller(state);
    const bool is_plain = task && task->process.vdso.contains(pc) && (first | second) >> lowest_tag_bit == 0;
    return is_plain ? Function(first, second) : declined;
}

// 32-bit x86 leaves the arguments above the return address.
i64 read_clock_for_narrow(u64 stack_pointer, u64 /*unused*/) {
    const auto arguments = read_guest<std::array<u32, 2>>(static_cast<u32>(stack_pointer + sizeof(u32)));
    return arguments ? read_clock((*arguments)[0], (*arguments)[1]) : declined;
}

struct QuickCall {
    constexpr QuickCall(CallId call, decltype(ir::Helper::function) function)
        : id(call), helper{"quick_call", function, ir::Helper::Reach::PlainState} {}

    CallId id;
    ir::Helper helper;
};

constexpr std::array<QuickCall, 10> wide_calls{{
    {CallId::vdso_clock_gettime, answer_vdso<read_clock>},
    {CallId::vdso_gettimeofday, answer_vdso<read_time_of_day>},
    {CallId::vdso_time, answer_vdso<read_seconds>},
    {CallId::getpid, ask_host<SYS_getpid>},
    {CallId::getppid, ask_host<SYS_getppid>},
    {CallId::gettid, ask_host<SYS_gettid>},
    {CallId::getuid, ask_host<SYS_getuid>},
    {CallId::geteuid, ask_host<SYS_geteuid>},
    {CallId::getgid, ask_host<SYS_getgid>},
    {CallId::getegid, ask_host<SYS_getegid>},
}};

constexpr std::array<QuickCall, 1> narrow_calls{{{CallId::vdso_clock_gettime64, answer_vdso<read_clock_for_narrow>}}};

}  // namespace

i64 read_clock(u64 clock, u64 time) {
    if (!is_fast_clock(static_cast<int>(clock))) return declined;
    const timespec now = read_fast_clock(static_cast<int>(clock));
    return store_time(time, now.tv_sec, now.tv_nsec);
}

i64 read_time_of_day(u64 time, u64 zone) {
    if (time == 0 || zone != 0) return declined;
    const timespec now = read_fast_clock(CLOCK_REALTIME);
    return store_time(time, now.tv_sec, now.tv_nsec / 1000);
}

// Linux answers from the coarse clock, which file times also come from.
i64 read_seconds(u64 seconds, u64 /*unused*/) {
    const i64 now = read_fast_clock(CLOCK_REALTIME_COARSE).tv_sec;
    return seconds == 0 || write_guest(seconds, now) == 0 ? now : declined;
}

engine::QuickCalls quick_calls_of(const Abi& abi) {
    std::vector<u128> storage(abi.guest().layout().size / sizeof(u128) + 1);
    const std::span blank_state(reinterpret_cast<u64*>(storage.data()), 2 * storage.size());
    const auto offset_of = [&](const u64* place) {
        return static_cast<u32>((place - blank_state.data()) * sizeof(u64));
    };
    const CallRegisters registers = abi.call_registers(blank_state.data());
    engine::QuickCalls quick{.number_offset = offset_of(registers.number),
                             .argument_offsets = {offset_of(registers.arguments[0]), offset_of(registers.arguments[1])},
                             .result_offset = offset_of(registers.result)};
    const KernelAbi& kernel = abi.traits.kernel;
    if (kernel.is_narrow()) {
        constexpr u64 mark = 1;
        abi.set_stack_pointer(blank_state.data(), mark);
        quick.argument_offsets.fill(offset_of(&*std::ranges::find(blank_state, mark)));
    }
    using Calls = std::span<const QuickCall>;
    for (const QuickCall& call : kernel.is_narrow() ? Calls(narrow_calls) : Calls(wide_calls)) {
        if (const i64 number = kernel.number_of(call.id); number >= 0)
            quick.calls.push_back({static_cast<u64>(number), &call.helper});
    }
    return quick;
}

}  // namespace transom::os
