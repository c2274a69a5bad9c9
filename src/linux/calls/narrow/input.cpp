// Input devices and uinput for a 32-bit caller. An event starts with two longs, so reads and writes are converted too.
#include <linux/input.h>
#include <linux/major.h>
#include <poll.h>

#include "linux/abi/guest_access.h"
#include "linux/calls/narrow/device_request.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr DeviceRow rows[] = {
    {0x4580, 0x4580, {"effect:10I custom_data:P"}},  // Force feedback.
    {0x4500, 0x45ff},
    {0x6a00, 0x6aff},  // Joysticks.
    {0x55c8, 0x55c9, {"request:2I effect:10I custom_data:P old_effect:10I old_custom_data:P"}},
    {0x5500, 0x55cb},  // uinput.
};

struct NarrowEvent {
    u32 seconds;
    u32 microseconds;
    u16 type;
    u16 code;
    i32 value;
};

bool carries_events(Device device) {
    constexpr unsigned first_event_minor = 64;
    return device.is_uinput() || (device.major == INPUT_MAJOR && device.minor >= first_event_minor);
}

// A joystick's node may have as high a number as an event node, but it lacks this request.
bool is_event_device(const NarrowCall& call) {
    constexpr u32 get_version = 0x80044501;
    const Device device = device_of(call[0]);
    int version = 0;
    return carries_events(device) &&
           (device.is_uinput() || call.widened(CallId::ioctl, {call[0], get_version, address_of(version)}) == 0);
}

i64 give_events(u64 address, std::span<const input_event> events) {
    for (size_t i = 0; i < events.size(); ++i) {
        const input_event& wide = events[i];
        const NarrowEvent narrow{static_cast<u32>(wide.input_event_sec), static_cast<u32>(wide.input_event_usec),
                                 wide.type, wide.code, wide.value};
        if (const i64 error = write_guest(address + i * sizeof narrow, narrow)) return error;
    }
    return static_cast<i64>(events.size() * sizeof(NarrowEvent));
}

// The caller's buffer has room for more of its own events than of the host's.
void add_waiting_events(const NarrowCall& call, std::vector<input_event>& events) {
    const size_t count = events.size(), room = std::min<u64>(call[2] / sizeof(NarrowEvent), 2 * count + 1) - count;
    pollfd waiting{static_cast<int>(call[0]), POLLIN};
    const timespec at_once{};
    if (room == 0 || system_call(SYS_ppoll, &waiting, 1, &at_once) != 1) return;
    events.resize(count + room);
    const i64 size = system_call(SYS_read, call[0], &events[count], room * sizeof(input_event));
    events.resize(count + std::max<i64>(size, 0) / sizeof(input_event));
}

}  // namespace

i64 control_input(const NarrowCall& call) {
    constexpr u32 set_physical_name = 0x4004556c, pointer_size_step = 4 << 16;
    if (call[1] == set_physical_name) return call.widened({call[0], call[1] + pointer_size_step, call[2]});
    return control_by_rows(call, rows);
}

// Asking what every descriptor is would slow all reads down. So it is asked only after a read that a device of this
// kind could have answered: with whole events, or by refusing a buffer that is too small for one.
i64 read_maybe_events(const NarrowCall& call) {
    const i64 size = call.as_usual();
    const bool is_too_small = size == -EINVAL && call[2] >= sizeof(NarrowEvent) && call[2] < sizeof(input_event);
    const bool is_whole = size > 0 && size % sizeof(input_event) == 0;
    if (!(is_too_small || is_whole) || !is_event_device(call)) return size;
    std::vector<input_event> events(is_whole ? size / sizeof(input_event) : 1);
    const i64 result = is_whole ? copy_from_guest(events.data(), call[1], size)
                                : call.widened({call[0], address_of(events[0]), sizeof(input_event)});
    if (result < 0) return result;
    add_waiting_events(call, events);
    return give_events(call[1], events);
}

i64 write_maybe_events(const NarrowCall& call) {
    const bool is_whole = call[2] != 0 && call[2] % sizeof(NarrowEvent) == 0;
    const std::optional<NarrowEvent> first = is_whole ? read_guest<NarrowEvent>(call[1]) : std::nullopt;
    if (!first || first->type > EV_MAX || !is_event_device(call)) return call.as_usual();
    constexpr u64 most_at_once = 1 << 16;
    std::vector<input_event> events(std::min(most_at_once, call[2] / sizeof(NarrowEvent)));
    for (size_t i = 0; i < events.size(); ++i) {
        const std::optional<NarrowEvent> narrow = read_guest<NarrowEvent>(call[1] + i * sizeof(NarrowEvent));
        if (!narrow) return -EFAULT;
        events[i] = {{narrow->seconds, narrow->microseconds}, narrow->type, narrow->code, narrow->value};
    }
    const i64 size = call.widened({call[0], address_of(events[0]), events.size() * sizeof(input_event)});
    return size < 0 ? size : static_cast<i64>(size / sizeof(input_event) * sizeof(NarrowEvent));
}

}  // namespace transom::os
