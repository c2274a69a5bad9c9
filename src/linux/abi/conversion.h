// Converts one structure between two ABIs, by its fields and by what Linux does where a number does not fit.
#pragma once

#include "linux/abi/kernel_abi.h"

namespace transom::os {

// Gives 0, or -EOVERFLOW.
i64 convert(Structure structure, const KernelAbi& from, const u8* source, const KernelAbi& to, u8* target);

// A kernel may have one bit for two of poll's events, so the answer depends on which of them were asked for.
u16 events_in_terms_of(const KernelAbi& asker, u32 events, u32 asked, const KernelAbi& kernel);

// What 16-bit calls show for a larger id.
constexpr u32 as_short_id(u32 id) { return id > 0xffff ? 65534 : id; }

}  // namespace transom::os
