// ioctl for a 32-bit caller. A driver would misread a structure that has longs or pointers, so only the requests that
// are listed here, or in the file of its kind of device, reach it.
#include <fcntl.h>
#include <linux/major.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "linux/abi/guest_access.h"
#include "linux/calls/narrow/narrow_calls.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

enum class Form : u8 {
    Same,
    NamesLong,  // Only the request's number has a long in it.
    GivesLong,
    GivesTwoLongs,
    SetsInterface,  // An ifreq with no pointer,
    GetsInterface,
    ListsInterfaces,
};

// Requests by their type and number, without size and direction.
struct Row {
    u16 first;
    u16 last;
    Form form;
};

using enum Form;

// The first row that has a request counts.
constexpr Row rows[] = {
    {0x5401, 0x541d, Same},  // Terminals, but for serial_struct.
    {0x5420, 0x5460, Same},
    {0x54ca, 0x54ca, SetsInterface},  // TUNSETIFF, and the other requests of tun that take a number.
    {0x54cb, 0x54d1, Same},
    {0x2100, 0x2104, Same},  // A seccomp listener.
    {0x4b2f, 0x4b65, Same},  // The console's keyboard.
    {0x5600, 0x5608, Same},  // Virtual terminals.
    {0x8901, 0x8905, Same},  // Sockets.
    {0x8906, 0x8907, GivesTwoLongs},
    {0x894b, 0x894c, Same},
    {0x8912, 0x8912, ListsInterfaces},
    {0x8914, 0x8914, SetsInterface},
    {0x8916, 0x8916, SetsInterface},
    {0x891a, 0x891a, SetsInterface},
    {0x891c, 0x891c, SetsInterface},
    {0x8922, 0x8924, SetsInterface},
    {0x8910, 0x8943, GetsInterface},
    {0x8953, 0x8955, Same},
    {0x0001, 0x0002, Same},       // FIBMAP and FIGETBSZ.
    {0x6601, 0x6602, NamesLong},  // A file's flags and version.
    {0x7601, 0x7602, NamesLong},
    {0x660b, 0x660b, Same},  // FIEMAP.
    {0x581f, 0x5820, Same},  // fsxattr.
    {0x5877, 0x5879, Same},  // Freezing and trimming.
    {0x9409, 0x9409, Same},  // Cloning and sharing.
    {0x940d, 0x940d, Same},
    {0x9431, 0x9436, Same},
    {0x1260, 0x1260, GivesLong},  // Block devices.
    {0x1263, 0x1263, GivesLong},
    {0x1270, 0x1272, NamesLong},
    {0x125d, 0x1262, Same},
    {0x1267, 0x1268, Same},
    {0x1277, 0x1280, Same},
    {0x4c00, 0x4c01, Same},  // Loop devices, but for the older loop_info.
    {0x4c04, 0x4c0a, Same},
    {0x4c80, 0x4c82, Same},
    {0xaa00, 0xaa3f, Same},  // userfaultfd.
    {0x5200, 0x5207, Same},  // Random numbers.
    {0xb701, 0xb704, Same},  // Namespaces.
    {0x4801, 0x480c, Same},  // Raw HID devices.
    {0x6200, 0x6203, Same},  // The buffers and fences that graphics devices share.
    {0x3e03, 0x3e05, Same},
};

struct NarrowInterface {
    std::array<u8, 32> bytes;
};

i64 pass_interface(const NarrowCall& call, bool is_written) {
    ifreq wide{};
    if (const i64 error = copy_from_guest(&wide, call[2], sizeof(NarrowInterface))) return error;
    const ifreq given = wide;
    const i64 result = call.widened({call[0], call[1], address_of(wide)});
    const bool has_changed = std::memcmp(wide.ifr_name, given.ifr_name, IFNAMSIZ) != 0;
    return result >= 0 && (is_written || has_changed) && copy_to_guest(call[2], &wide, sizeof(NarrowInterface))
               ? -EFAULT
               : result;
}

i64 list_interfaces(const NarrowCall& call) {
    struct List {
        i32 size;
        u32 entries;
    };
    std::optional<List> list = read_guest<List>(call[2]);
    if (!list) return -EFAULT;
    ifconf wide{};
    if (const i64 error = call.widened({call[0], call[1], address_of(wide)})) return error;
    std::vector<ifreq> entries(wide.ifc_len / sizeof(ifreq));
    wide.ifc_req = entries.data();
    if (const i64 error = call.widened({call[0], call[1], address_of(wide)})) return error;
    size_t count = std::min(entries.size(), wide.ifc_len / sizeof(ifreq));
    if (list->entries != 0) count = std::min(count, std::max(list->size, 0) / sizeof(NarrowInterface));
    for (size_t i = 0; i < count && list->entries != 0; ++i) {
        if (copy_to_guest(list->entries + i * sizeof(NarrowInterface), &entries[i], sizeof(NarrowInterface)))
            return -EFAULT;
    }
    return write_guest<i32>(call[2], count * sizeof(NarrowInterface));
}

i64 take_longs(const NarrowCall& call, size_t count) {
    std::array<u64, 2> wide{};
    if (const i64 error = call.widened({call[0], call[1], address_of(wide)})) return error;
    const std::array narrow{static_cast<u32>(wide[0]), static_cast<u32>(wide[1])};
    return count == 1 && wide[0] >> 32 != 0 ? -EFBIG : copy_to_guest(call[2], &narrow, count * sizeof(u32));
}

}  // namespace

Device device_of(u64 descriptor) {
    struct statx status{};
    system_call(SYS_statx, descriptor, "", AT_EMPTY_PATH, STATX_TYPE, &status);
    return S_ISCHR(status.stx_mode) ? Device{status.stx_rdev_major, status.stx_rdev_minor} : Device{};
}

i64 control_device(const NarrowCall& call) {
    const u32 request = call[1];
    // Devices of several kinds share their numbers. These ones, which have no size, are for any descriptor.
    const bool is_terminals = request >= 0x5401 && request <= 0x5460;
    const Device device = is_terminals ? Device{} : device_of(call[0]);
    if (device.major == Device::sound) return control_sound(call);
    if (device.major == Device::graphics) return control_graphics(call);
    if (device.major == INPUT_MAJOR || device.is_uinput()) return control_input(call);

    const u16 number = request;
    const Row* const row =
        std::ranges::find_if(rows, [&](Row each) { return number >= each.first && number <= each.last; });
    if (row == std::end(rows)) {
        const i64 flags = call.widened(CallId::fcntl, {call[0], F_GETFD});
        return flags < 0 ? flags : -ENOTTY;
    }
    switch (row->form) {
        case Same: break;
        case NamesLong:
            if (_IOC_SIZE(request) != sizeof(u32)) break;
            return call.widened({call[0], request + (sizeof(u32) << _IOC_SIZESHIFT), call[2]});
        case GivesLong: return take_longs(call, 1);
        // With a size, it is the newer request for two 64-bit numbers.
        case GivesTwoLongs: return _IOC_SIZE(request) == 0 ? take_longs(call, 2) : call.as_usual();
        case SetsInterface: return pass_interface(call, false);
        case GetsInterface: return pass_interface(call, true);
        case ListsInterfaces: return list_interfaces(call);
    }
    return call.as_usual();
}

}  // namespace transom::os
