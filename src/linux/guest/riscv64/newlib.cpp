// newlib's libgloss uses Linux's call numbers and a few of its own, but passes its own flags to the kernel.
#include <fcntl.h>

#include "linux/abi/layouts.h"
#include "linux/guest/riscv64/abi.h"

namespace transom::os::riscv64 {
namespace {

struct Flag {
    u64 in_newlib;
    u64 in_linux;
};

constexpr std::array<Flag, 12> open_flags{{{0x1, O_WRONLY},
                                           {0x2, O_RDWR},
                                           {0x8, O_APPEND},
                                           {0x200, O_CREAT},
                                           {0x400, O_TRUNC},
                                           {0x800, O_EXCL},
                                           {0x2000, O_SYNC},
                                           {0x4000, O_NONBLOCK},
                                           {0x8000, O_NOCTTY},
                                           {0x40000, O_CLOEXEC},
                                           {0x100000, O_NOFOLLOW},
                                           {0x200000, O_DIRECTORY}}};
constexpr std::array<Flag, 4> at_flags{
    {{0x1, AT_EACCESS}, {0x2, AT_SYMLINK_NOFOLLOW}, {0x8, AT_REMOVEDIR}, {0x10, AT_EMPTY_PATH}}};
constexpr int current_folder = -2;

u64 convert(u64 value, std::span<const Flag> flags) {
    u64 result = 0;
    for (const Flag& flag : flags) result |= value & flag.in_newlib ? flag.in_linux : 0;
    return result;
}

CallId own_call_id(u64 number) {
    switch (number) {
        case 1024: return CallId::open;
        case 1025: return CallId::link;
        case 1026: return CallId::unlink;
        case 1030: return CallId::mkdir;
        case 1033: return CallId::access;
        case 1038: return CallId::stat;
        case 1039: return CallId::lstat;
        case 1062: return CallId::time;
        default: return CallId::unknown;
    }
}

class NewlibAbi final : public LinuxAbi {
public:
    using LinuxAbi::LinuxAbi;

    Request read_call(const void* state) const override {
        Request request = LinuxAbi::read_call(state);
        if (request.id == CallId::unknown) request.id = own_call_id(request.number);
        for (size_t i = 0; i < request.arguments.size(); ++i) {
            u64& value = request.arguments[i];
            const ArgumentKind kind = call_info(request.id).kinds[i];
            if (kind == ArgumentKind::OpenFlags) value = open_flags_from_host(convert(value, open_flags));
            if (kind == ArgumentKind::AtFlags) value = convert(value, at_flags);
            if (kind == ArgumentKind::Folder && static_cast<int>(value) == current_folder) value = AT_FDCWD;
        }
        return request;
    }

private:
    const Abi* with_extensions(Extensions extensions) const override { return new NewlibAbi(extensions); }
};

}  // namespace

const Abi& newlib_abi() {
    static constexpr NewlibAbi abi;
    return abi;
}

}  // namespace transom::os::riscv64
