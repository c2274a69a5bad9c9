// What a 32-bit caller needs beyond the marshaller: structures that point to others or vary in size, and state that the
// host's kernel keeps only in its own width.
#pragma once

#include "linux/calls/syscall.h"

namespace transom::os {

struct NarrowCall {
    Task& task;
    const Request& request;
    i64 (*carry_out)(Task&, const Request&);  // As for any other caller.

    u64 operator[](size_t index) const { return request.arguments[index]; }
    i64 as_usual() const { return carry_out(task, request); }
    // With arguments that are already in the generic 64-bit ABI's terms.
    i64 widened(const Arguments& arguments) const { return widened(request.id, arguments); }
    i64 widened(CallId id, const Arguments& arguments) const {
        return carry_out(task, {generic_kernel, id, arguments});
    }
};

i64 carry_out_narrow(const NarrowCall& call);

// folders.cpp
i64 read_folder(const NarrowCall& call);
i64 seek(const NarrowCall& call);

// sockets.cpp
i64 pass_message(const NarrowCall& call);
i64 pass_messages(const NarrowCall& call);
i64 set_socket_option(const NarrowCall& call);
i64 get_socket_option(const NarrowCall& call);

// ioctls.cpp
struct Device {
    static constexpr unsigned sound = 116, graphics = 226;

    unsigned major = 0;
    unsigned minor = 0;

    bool is_uinput() const { return major == 10 && minor == 223; }
};
// Zeros, unless it is a character device.
Device device_of(u64 descriptor);
i64 control_device(const NarrowCall& call);

// graphics.cpp, input.cpp and sound.cpp
i64 control_graphics(const NarrowCall& call);
i64 control_input(const NarrowCall& call);
i64 read_maybe_events(const NarrowCall& call);
i64 write_maybe_events(const NarrowCall& call);
i64 control_sound(const NarrowCall& call);
bool maps_sound_positions(u64 descriptor, u64 offset);

}  // namespace transom::os
