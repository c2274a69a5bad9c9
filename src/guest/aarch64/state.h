// The registers of an AArch64 task, and which of them are slots.
#pragma once

#include <array>

#include "ir/state_layout.h"

namespace transom::guest::aarch64 {

constexpr unsigned link_register = 30;
constexpr unsigned stack_register = 31;

struct State {
    std::array<u64, 32> x;  // The last is sp.
    // NZCV, as integer/flags.h describes.
    u64 flag_tag;
    u64 flag_a;
    u64 flag_b;
    u64 pc;
    std::array<u128, 32> v;
    u128 saturation;  // FPSR's QC is set if any bit here is.
    u64 float_flags;  // The rest of FPSR, as float_flag bits. Running code ORs in the host's.
    u64 fpcr;
    u64 thread_pointer;
    u64 exclusive_address;  // 0 when the monitor is open.
    u128 exclusive_value;
    std::array<u128, 3> float_operands;  // For float/exact_float.h.
    u8 has_invalidated_code;             // By `ic ivau`, which the next barrier completes.
    u8 uses_tags;                        // An address has had a tag, so translations remove the top byte of each.
    u8 has_met_rare_floats;   // So translations check each result, instead of trapping. See float/float_mode.h.
    u8 passes_tags_to_calls;  // Linux's PR_TAGGED_ADDR_ENABLE.
};

namespace slot {
constexpr ir::Slot x(unsigned number) { return number; }
constexpr ir::Slot flag_tag = 32, flag_a = 33, flag_b = 34;
constexpr ir::Slot v(unsigned number) { return 35 + number % 32; }
constexpr ir::Slot saturation = 67;
constexpr unsigned count = 68;
}  // namespace slot

namespace fpcr {
constexpr u32 flush_halves = 1 << 19;
constexpr unsigned rounding_shift = 22;
constexpr u32 flush = 1 << 24;
constexpr u32 default_nan = 1 << 25;
constexpr u32 alternative_halves = 1 << 26;
constexpr u32 changes_formats = flush_halves | flush | alternative_halves;
// No exception can trap, as on most processors.
constexpr u32 writable = changes_formats | 3 << rounding_shift | default_nan;

// Arm counts up, down and toward zero, which is the IR's order backwards.
constexpr Rounding rounding(u64 fpcr) { return static_cast<Rounding>(-(fpcr >> rounding_shift) & 3); }

// The IR's control word.
constexpr u8 flushing = float_control::flush_to_zero | float_control::denormals_are_zero;
constexpr u16 control(u64 fpcr) { return static_cast<u8>(rounding(fpcr)) | (fpcr & flush ? flushing : 0); }
}  // namespace fpcr

namespace fpsr {
// For each float_flag bit.
constexpr std::array<u8, 6> positions{4, 3, 2, 1, 0, 7};
constexpr unsigned saturation_position = 27;
}  // namespace fpsr

// These are for a guest that has stopped.
u32 read_nzcv(const State& state);
void write_nzcv(State& state, u32 value);
u32 read_fpsr(const State& state);
void write_fpsr(State& state, u32 value);

const ir::StateLayout& state_layout();

}  // namespace transom::guest::aarch64
