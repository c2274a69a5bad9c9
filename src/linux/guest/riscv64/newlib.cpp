// newlib's libgloss uses Linux's call numbers and a few of its own, but passes its own flags to the kernel.
#include "linux/abi/kernels/riscv64.h"
#include "linux/guest/riscv64/abi.h"

namespace transom::os::riscv64 {
namespace {

constexpr KernelAbi describe_newlib() {
    using enum ArgumentKind;
    // clang-format off
    return describe_riscv64_kernel()
        .calls({{1024, {CallId::open, CallId::link, CallId::unlink}}, {1030, {CallId::mkdir}}, {1033, {CallId::access}},
                {1038, {CallId::stat, CallId::lstat}}, {1062, {CallId::time}}})
        .constants({
            {OpenFlags, 0100, 0x200},         // O_CREAT
            {OpenFlags, 0200, 0x800},         // O_EXCL
            {OpenFlags, 0400, 0x8000},        // O_NOCTTY
            {OpenFlags, 01000, 0x400},        // O_TRUNC
            {OpenFlags, 02000, 0x8},          // O_APPEND
            {OpenFlags, 04000, 0x4000},       // O_NONBLOCK
            {OpenFlags, 040000, 0x80000},     // O_DIRECT
            {OpenFlags, 0200000, 0x200000},   // O_DIRECTORY
            {OpenFlags, 0400000, 0x100000},   // O_NOFOLLOW
            {OpenFlags, 02000000, 0x40000},   // O_CLOEXEC
            {OpenFlags, 04010000, 0x2000},    // O_SYNC
            {OpenFlags, 0, 0x10000},          // O_BINARY, which means nothing to Linux
            {AtFlags, 0x100, 0x2},            // AT_SYMLINK_NOFOLLOW
            {AtFlags, 0x200, 0x1},            // AT_EACCESS
            {AtFlags, 0x200, 0x8},            // AT_REMOVEDIR
            {AtFlags, 0x400, 0x4},            // AT_SYMLINK_FOLLOW
            {AtFlags, 0x1000, 0x10},          // AT_EMPTY_PATH
            {Folder, u32(-100), u32(-2), ~u32{0}},  // AT_FDCWD
        })
        .abi();
    // clang-format on
}

constexpr KernelAbi newlib_kernel = describe_newlib();

}  // namespace

const Abi& newlib_abi() {
    static constinit LinuxAbi abi({}, newlib_kernel);
    return abi;
}

}  // namespace transom::os::riscv64
