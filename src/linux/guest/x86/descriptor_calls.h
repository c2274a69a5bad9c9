// The system calls that make descriptors: set_thread_area, get_thread_area and modify_ldt.
#pragma once

#include <optional>

#include "guest/x86/state.h"

namespace transom::os::x86 {

// `address` is that of a user_desc. A tracer gives the entry's number apart from it.
i64 set_thread_area(guest::x86::State& state, u64 address, bool may_choose, std::optional<u32> entry = {});
i64 get_thread_area(const guest::x86::State& state, u64 address, std::optional<u32> entry = {});
i64 modify_local_table(guest::x86::State& state, int operation, u64 address, u64 size);

}  // namespace transom::os::x86
