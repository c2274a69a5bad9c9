#include "linux/abi/kernel_abi.h"

namespace transom::os {
namespace {

u32 exchange_constants(ArgumentKind kind, u32 value, const KernelAbi& abi, u32 Constant::* from, u32 Constant::* to) {
    if (!(abi.own_kinds & set_of(kind))) return value;
    u32 kept = value;
    u32 added = 0;
    for (const Constant& constant : abi.constants) {
        const u32 bits = constant.field != 0 ? constant.field : constant.*from;
        if (constant.kind != family_of(kind) || bits == 0 || (value & bits) != constant.*from) continue;
        kept &= ~bits;
        added |= constant.*to;
    }
    return kept | added;
}

}  // namespace

u64 convert_constants(ArgumentKind kind, u64 value, const KernelAbi& from, const KernelAbi& to) {
    if (&from == &to) return value;
    const u32 generic = exchange_constants(kind, value, from, &Constant::own, &Constant::generic);
    const u32 converted = exchange_constants(kind, generic, to, &Constant::generic, &Constant::own);
    return value - static_cast<u32>(value) + converted;
}

}  // namespace transom::os
