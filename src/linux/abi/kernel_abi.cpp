#include "linux/abi/kernel_abi.h"

#include <algorithm>

#include "support/bit_set.h"

namespace transom::os {
namespace {

// The oldest drivers gave their requests plain numbers, which have no direction in them on any architecture.
bool is_plain_request(u32 request) {
    constexpr std::array<u32, 10> types{0x03, 0x06, 0x22, 0x46, 0x4b, 0x4c, 0x53, 0x54, 0x56, 0x89};
    constexpr u32 wireless = 0x8b;
    return request >> 8 == wireless || std::ranges::count(types, request >> 8) != 0;
}

u32 exchange_constants(ArgumentKind kind, u32 value, const KernelAbi& abi, u32 Constant::* from, u32 Constant::* to) {
    u32 kept = value;
    u32 added = 0;
    for (const Constant& constant : abi.constants_of(kind)) {
        const u32 bits = constant.field != 0 ? constant.field : constant.*from;
        if (bits == 0 || (value & bits) != constant.*from) continue;
        kept &= ~bits;
        added |= constant.*to;
    }
    const bool is_unlisted_request = kind == ArgumentKind::IoRequest && added == 0 && !is_plain_request(value);
    return is_unlisted_request ? exchange_constants(ArgumentKind::IoDirection, value, abi, from, to) : kept | added;
}

}  // namespace

u64 convert_constants(ArgumentKind kind, u64 value, const KernelAbi& from, const KernelAbi& to) {
    if (&from == &to || !(from.has_own(kind) || to.has_own(kind))) return value;
    const u32 generic = exchange_constants(kind, value, from, &Constant::own, &Constant::generic);
    const u32 converted = exchange_constants(kind, generic, to, &Constant::generic, &Constant::own);
    return value - static_cast<u32>(value) + converted;
}

u64 convert_signal_set(u64 set, const KernelAbi& from, const KernelAbi& to) {
    constexpr ArgumentKind kind = ArgumentKind::Signal;
    constexpr u64 named = 0x7fff'ffff;
    if (!from.has_own(kind) && !to.has_own(kind)) return set;
    u64 converted = set & ~named;
    for (const unsigned bit : BitSet<u64>(set & named)) {
        converted |= u64{1} << (convert_constants(kind, bit + 1, from, to) - 1);
    }
    return converted;
}

}  // namespace transom::os
