// ALSA for a 32-bit caller: streams, mixers, timers, the sequencer and MIDI ports.
//
// A stream counts frames up to a boundary, which is the largest power of two times its buffer's size that a long holds.
// The caller's boundary thus divides the kernel's, and a position is narrowed by taking its remainder.
#include <atomic>
#include <climits>

#include "linux/abi/guest_access.h"
#include "linux/calls/narrow/device_request.h"

namespace transom::os {
namespace {

#define STATUS(time) \
    "times:4" time " appl_ptr:L hw_ptr:L delay:l counts:3L suspended:2I audio_times:4" time " accuracy:I "

constexpr std::string_view wide_status = "state:i " STATUS("l") "_:20B";
constexpr std::array statuses{DeviceStructure{"state:i " STATUS("l") "_:36B", wide_status},
                              DeviceStructure{"state:i _:i " STATUS("q") "_:20B", wide_status}};
constexpr std::string_view wide_pointers =
    "flags:I _:I state:2i hw_ptr:L time:2l suspended:i audio_time:2l _:L appl_ptr:L avail_min:L _:6L";
constexpr std::array pointers{
    DeviceStructure{"flags:I state:2i hw_ptr:L time:2l suspended:i audio_time:2l _:8L appl_ptr:L avail_min:L _:14L",
                    wide_pointers},
    DeviceStructure{"flags:I _:I state:2i hw_ptr:L _:I time:2q suspended:i _:I audio_time:2q _:Q appl_ptr:L "
                    "avail_min:L _:14L",
                    wide_pointers}};
constexpr DeviceStructure hardware{"masks:71I channels:3I others:18I frames:3I rest:39I fifo_size:L reserved:64B"};
constexpr DeviceStructure software{
    "mode:3I avail_min:L align:L start:L stop:L silence_start:L silence:L boundary:L protocol:2I reserved:56B"};
constexpr DeviceStructure planes{"result:l buffers:P frames:L"};

constexpr DeviceStructure integer_info{"id:16I type:i rest:3I limits:3l _:116B reserved:64B",
                                       "id:16I type:i rest:3I limits:3l _:104B reserved:64B"};
constexpr DeviceStructure integer_value{"id:16I indirect:I values:128l reserved:128B"};
constexpr DeviceStructure other_value{"id:16I indirect:I values:64Q reserved:128B",
                                      "id:16I indirect:I values:64Q _:64Q reserved:128B"};

constexpr DeviceStructure timer_status{"time:2l counts:4I reserved:64B"};
constexpr DeviceStructure midi_status{"stream:i time:2l counts:2L reserved:16B"};
constexpr DeviceStructure port{"address_and_name:17I capabilities:7I kernel:P flags:I reserved:60B"};

constexpr DeviceRow rows[] = {
    {0x4110, 0x4110, hardware},
    {0x4121, 0x4121, {"delay:l"}},
    {0x4132, 0x4132, {"channel:I offset:l place:2I"}},
    {0x4146, 0x4146, {"frames:L"}},
    {0x4149, 0x4149, {"frames:L"}},
    {0x4150, 0x4151, {"result:l buffer:P frames:L"}},
    {0x4100, 0x4104},
    {0x4112, 0x4112},
    {0x4122, 0x4122},
    {0x4140, 0x4148},
    {0x4160, 0x4161},
    {0x5510, 0x5510, {"range:4I ids:P reserved:50B"}},  // Mixers.
    {0x5500, 0x5501},
    {0x5514, 0x551c},
    {0x5520, 0x5544},
    {0x55d0, 0x55d1},
    {0x5403, 0x5403, {"id:7I names:144B resolutions:4L clients:I reserved:32B"}},  // Timers.
    {0x5404, 0x5404, {"id:5I period:2L reserved:32B"}},
    {0x5405, 0x5405, {"id:5I resolution:3L reserved:32B"}},
    {0x5411, 0x5411, {"card:2I names:144B resolutions:2L reserved:64B"}},
    {0x5414, 0x5414, timer_status},
    {0x5414, 0x5414, {"time:2q counts:4I reserved:64B"}},
    {0x5400, 0x5401},
    {0x5410, 0x5412},
    {0x54a0, 0x54a6},
    {0x5320, 0x5323, port},  // The sequencer.
    {0x5352, 0x5352, port},
    {0x5300, 0x5351},
    {0x5710, 0x5710, {"stream:i sizes:2L flags:2I reserved:12B"}},  // MIDI ports.
    {0x5720, 0x5720, midi_status},
    {0x5720, 0x5720, {"stream:i _:i time:2q counts:2L reserved:16B", midi_status.wide}},
    {0x5700, 0x5702},
    {0x5730, 0x5731},
};

#undef STATUS

// What the hardware parameters of a descriptor have fixed, which the kernel does not tell again.
struct Stream {
    u32 boundary = INT_MAX;
    u16 channels = 0;
    u16 descriptor = 0;
};

std::atomic<Stream>& note_for(u64 descriptor) {
    static constinit std::array<std::atomic<Stream>, 1024> notes{};
    return notes[descriptor % notes.size()];
}

Stream stream_of(u64 descriptor) {
    const Stream stream = note_for(descriptor);
    return stream.descriptor == static_cast<u16>(descriptor) ? stream : Stream{};
}

i64 set_hardware(const NarrowCall& call) {
    DeviceRequest request(call, hardware);
    if (const i64 error = request.carry_out()) return error;
    const u64 frames = std::max<u64>(request.get("frames"), 1);
    u64 boundary = frames;
    while (2 * boundary + frames <= INT_MAX) boundary *= 2;
    note_for(call[0]) = {static_cast<u32>(boundary), static_cast<u16>(request.get("channels")),
                         static_cast<u16>(call[0])};
    return 0;
}

// A threshold at the boundary or beyond means never.
i64 set_software(const NarrowCall& call) {
    DeviceRequest request(call, software);
    const u64 boundary = stream_of(call[0]).boundary, stop = request.get("stop"), silence = request.get("silence");
    if (stop >= boundary) request.set("stop", LONG_MAX);
    if (silence >= boundary) request.set("silence", LONG_MAX);
    if (const i64 error = request.make()) return error;
    request.set("stop", stop);
    request.set("silence", silence);
    request.set("boundary", boundary);
    return request.write_back();
}

i64 give_positions(DeviceRequest& request, u64 boundary) {
    if (const i64 error = request.make()) return error;
    for (const char* const name : {"hw_ptr", "appl_ptr"}) request.set(name, request.get(name) % boundary);
    return request.write_back();
}

// The caller's position is taken as the nearest one to the kernel's that has the same remainder.
i64 exchange_positions(const NarrowCall& call, const DeviceStructure& structure) {
    constexpr u64 keeps_position = 2, keeps_minimum = 4;
    const u64 boundary = stream_of(call[0]).boundary;
    DeviceRequest request(call, structure);
    if (!(request.get("flags") & keeps_position)) {
        DeviceRequest question(call, structure);
        question.set("flags", keeps_position | keeps_minimum);
        if (const i64 error = question.make()) return error;
        const u64 present = question.get("appl_ptr");
        const u64 ahead = (request.get("appl_ptr") + boundary - present % boundary) % boundary;
        const bool goes_back = ahead > boundary / 2 && present + ahead >= boundary;
        request.set("appl_ptr", present + ahead - (goes_back ? boundary : 0));
    }
    return give_positions(request, boundary);
}

i64 transfer_planes(const NarrowCall& call) {
    DeviceRequest request(call, planes);
    const u64 list = request.get("buffers");
    std::vector<u32> narrow(stream_of(call[0]).channels);
    if (narrow.empty()) return -EBADFD;
    if (const i64 error = copy_from_guest(narrow.data(), list, narrow.size() * sizeof(u32))) return error;
    // The kernel allows a stream this many channels here.
    std::array<u64, 128> wide{};
    std::copy_n(narrow.begin(), std::min(narrow.size(), wide.size()), wide.begin());
    request.set("buffers", address_of(wide));
    const i64 result = request.make();
    request.set("buffers", list);
    return result < 0 ? result : request.write_back();
}

// Whether a mixer's element is a switch or an integer, whose values are longs.
bool has_longs(u64 type) { return type == 1 || type == 2; }

bool describes_longs(u64 address) {
    constexpr u64 type_offset = 64;
    return has_longs(read_guest<u32>(address + type_offset).value_or(0));
}

// Only the answer tells the element's type. If that has longs, the question is put again.
i64 describe_element(const NarrowCall& call) {
    DeviceRequest again(call, integer_info);
    const i64 result = call.as_usual();
    return result >= 0 && describes_longs(call[2]) ? again.carry_out() : result;
}

i64 pass_element_value(const NarrowCall& call) {
    constexpr u32 get_info = 0xc1105511;
    std::array<u32, 68> info{};
    if (const i64 error = copy_from_guest(info.data(), call[2], 16 * sizeof(u32))) return error;
    if (const i64 error = call.widened({call[0], get_info, address_of(info)})) return error;
    return DeviceRequest(call, has_longs(info[16]) ? integer_value : other_value).carry_out();
}

}  // namespace

i64 control_sound(const NarrowCall& call) {
    const auto named_among = [&](const auto& structures) {
        const auto found =
            std::ranges::find_if(structures, [&](const auto& each) { return each.is_named_by(call[1]); });
        return found == structures.end() ? nullptr : &*found;
    };
    switch (static_cast<u16>(call[1])) {
        case 0x4111: return hardware.is_named_by(call[1]) ? set_hardware(call) : -ENOTTY;
        case 0x4113: return software.is_named_by(call[1]) ? set_software(call) : -ENOTTY;
        case 0x4120:
        case 0x4124: {
            const DeviceStructure* const structure = named_among(statuses);
            if (!structure) return -ENOTTY;
            DeviceRequest request(call, *structure);
            return give_positions(request, stream_of(call[0]).boundary);
        }
        case 0x4123: return named_among(pointers) ? exchange_positions(call, *named_among(pointers)) : -ENOTTY;
        case 0x4152:
        case 0x4153: return transfer_planes(call);
        case 0x5511: return describe_element(call);
        case 0x5517:
        case 0x5518: return describes_longs(call[2]) ? DeviceRequest(call, integer_info).carry_out() : call.as_usual();
        case 0x5512:
        case 0x5513: return pass_element_value(call);
        default: return control_by_rows(call, rows);
    }
}

// These two pages have longs. ALSA's library then asks for the positions by an ioctl.
bool maps_sound_positions(u64 descriptor, u64 offset) {
    constexpr u64 first = 0x8000'0000, last = 0x8300'0000, step = 0x100'0000;
    return offset >= first && offset <= last && offset % step == 0 && device_of(descriptor).major == Device::sound;
}

}  // namespace transom::os
