// DRM for a 32-bit caller. Its newer requests, and those of drivers, are made to be the same in both widths.
#include "linux/abi/guest_access.h"
#include "linux/calls/narrow/device_request.h"

namespace transom::os {
namespace {

constexpr DeviceStructure frame_buffer{"planes:17I modifiers:4Q"};

constexpr DeviceRow rows[] = {
    {0x6400, 0x6400, {"version:3i name_size:L name:P date_size:L date:P text_size:L text:P"}},
    {0x6401, 0x6401, {"size:L bus_id:P"}},
    {0x6405, 0x6405, {"client:2i counts:4L"}},
    {0x643a, 0x643a, {"type:I sequence:I data_or_time:2L"}},  // Waiting for a vertical blank.
    {0x64b8, 0x64b8, frame_buffer},
    {0x64ce, 0x64ce, frame_buffer},
    {0x6402, 0x6402},
    {0x6407, 0x640e},  // Versions, capabilities and buffers.
    {0x6411, 0x6411},
    {0x641e, 0x641f},  // The master.
    {0x642d, 0x642e},  // Sharing buffers.
    {0x643b, 0x643c},
    {0x6440, 0x64ff},  // Drivers, and mode setting.
};

bool is_driven_by_i915(const NarrowCall& call) {
    constexpr u32 get_version = 0xc0406400;
    std::array<char, 8> name{};
    std::array<u64, 8> version{0, 0, name.size() - 1, address_of(name)};
    return call.widened({call[0], get_version, address_of(version)}) == 0 && std::string_view(name.data()) == "i915";
}

}  // namespace

i64 control_graphics(const NarrowCall& call) {
    constexpr u32 get_i915_parameter = 0xc0086446;
    if (call[1] == get_i915_parameter && is_driven_by_i915(call)) {
        return DeviceRequest(call, {"parameter:i value:P"}).carry_out();
    }
    return control_by_rows(call, rows);
}

}  // namespace transom::os
