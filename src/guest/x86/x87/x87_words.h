// The x87's control and status words.
#pragma once

#include "guest/x86/state.h"

namespace transom::guest::x86::x87 {

// The six exceptions have their masks at the same places in the control word.
namespace status {
constexpr u16 invalid = 1;
constexpr u16 denormal = 2;
constexpr u16 divide_by_zero = 4;
constexpr u16 overflow = 8;
constexpr u16 underflow = 0x10;
constexpr u16 inexact = 0x20;
constexpr u16 exceptions = 0x3f;
constexpr u16 stack_fault = 0x40;
constexpr u16 pending = 0x8080;  // An unmasked exception waits for the next x87 instruction.
constexpr u16 c0 = 0x100;
constexpr u16 c1 = 0x200;
constexpr u16 c2 = 0x400;
constexpr u16 c3 = 0x4000;
constexpr unsigned top_shift = 11;
}  // namespace status

// The fields of the control word above the masks.
namespace control {
constexpr u16 precision = 0x300;
constexpr u16 single_precision = 0;
constexpr u16 double_precision = 0x200;
constexpr u16 full_precision = 0x100;  // Either value that has this bit.
constexpr u16 rounding = 0xc00;
constexpr u16 toward_zero = 0xc00;
}  // namespace control

constexpr u16 initial_control = 0x37f;
constexpr u16 writable_control = 0x1f3f;
constexpr u16 fixed_control = 0x40;

constexpr u16 status_word(const X87State& unit) { return unit.words.status | unit.words.top << status::top_shift; }

constexpr void load_words(X87State& unit, u16 control, u16 word) {
    unit.control = (control & writable_control) | fixed_control;
    unit.words.top = word >> status::top_shift & 7;
    unit.words.status = word & ~(status::pending | 7 << status::top_shift);
    if (word & ~control & status::exceptions) unit.words.status |= status::pending;
}

// As fninit does: the registers keep their bits.
constexpr void initialize(X87State& unit) { unit = {.registers = unit.registers, .control = initial_control}; }

}  // namespace transom::guest::x86::x87
