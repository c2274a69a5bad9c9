// The RISC-V front end: RV64GC with Zba, Zbb, Zbs and Zicond.
#pragma once

#include "guest/guest.h"

namespace transom::guest::riscv64 {

// Of the time and cycle counters, in hertz.
constexpr u64 timer_frequency = 1'000'000'000;

// A set of the extensions beyond RV64GC. The instructions of the others are illegal.
using Extensions = u8;
constexpr Extensions zba = 1, zbb = 2, zbs = 4, zicond = 8;
constexpr Extensions all_extensions = zba | zbb | zbs | zicond;

const Guest& guest(Extensions extensions = all_extensions);

}  // namespace transom::guest::riscv64
