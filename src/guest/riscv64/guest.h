// The RISC-V front end: RV64GC with Zba, Zbb, Zbs and Zicond.
#pragma once

#include "guest/guest.h"

namespace transom::guest::riscv64 {

// Of the time and cycle counters, in hertz.
constexpr u64 timer_frequency = 1'000'000'000;

const Guest& guest();

}  // namespace transom::guest::riscv64
