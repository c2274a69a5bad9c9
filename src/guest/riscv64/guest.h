// The RISC-V front end: RVA23U64, and the options that extensions.inc lists.
#pragma once

#include "guest/guest.h"
#include "guest/riscv64/processor.h"

namespace transom::guest::riscv64 {

// Of the time and cycle counters, in hertz.
constexpr u64 timer_frequency = 1'000'000'000;

// It lasts as long as the process.
const Guest& guest(const Processor& processor = {});

}  // namespace transom::guest::riscv64
