// The guest's vDSO: a one-page shared object, built at the start, whose functions each make one system call. The clock
// functions use private call numbers that reach the host's vDSO, so reading the clock never enters the kernel.
#pragma once

#include "linux/abi/call_table.h"
#include "linux/loader/unwind_tables.h"

namespace transom::memory {
class AddressSpace;
}

namespace transom::os {

class Abi;

Vdso map_vdso(memory::AddressSpace& memory, const Abi& abi);
// The address of the function for one of the ABI's vdso_calls().
u64 vdso_entry(const Vdso& vdso, const Abi& abi, CallId id);

}  // namespace transom::os
