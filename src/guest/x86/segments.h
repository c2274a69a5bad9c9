// Descriptors, and what loading one into a segment register checks and keeps. The global table is the one that Linux
// gives every process, with three entries for each thread; the local table belongs to the address space.
#pragma once

#include <atomic>
#include <optional>

#include "guest/x86/state.h"

namespace transom::guest::x86 {

constexpr u16 privilege_bits = 3;
constexpr u16 code_32_selector = 0x23;
constexpr u16 user_data_selector = 0x2b;
constexpr u16 user_code_selector = 0x33;
constexpr unsigned first_thread_descriptor = 12;

// As the processor reads it. All zero is no descriptor.
struct Descriptor {
    u64 limit_low : 16 = 0;
    u64 base_low : 24 = 0;
    u64 is_accessed : 1 = 0;
    u64 has_second_right : 1 = 0;  // Data can be written, or code read.
    u64 expands_down : 1 = 0;      // For code, it is conforming.
    u64 is_code : 1 = 0;
    u64 is_memory : 1 = 0;
    u64 privilege : 2 = 0;
    u64 is_present : 1 = 0;
    u64 limit_high : 4 = 0;
    u64 for_software : 1 = 0;
    u64 is_64_bit : 1 = 0;
    u64 is_32_bit : 1 = 0;
    u64 counts_pages : 1 = 0;
    u64 base_high : 8 = 0;

    u32 base() const { return u32{static_cast<u8>(base_high)} << 24 | base_low; }
    u32 raw_limit() const { return limit_high << 16 | limit_low; }
    u32 limit() const { return counts_pages ? raw_limit() << 12 | 0xfff : raw_limit(); }
    bool is_readable() const { return is_memory && (!is_code || has_second_right); }
    bool is_writable() const { return is_memory && !is_code && has_second_right; }
};

extern std::array<std::atomic<u64>, 8192> local_descriptors;

// What Linux shows in the limit of one descriptor, and in rdtscp.
u32 processor_number();
Descriptor descriptor_of(const State& state, u16 selector);

// Those that give a number give the exception_detail() of a refusal, which changes nothing, or 0.
[[nodiscard]] u64 load_data_segment(State& state, Segment segment, u16 selector);
u64 check_code_segment(const State& state, u16 selector, u64 offset);
// Gives the address of the code at that offset, which must have passed the check.
u64 enter_code_segment(State& state, u16 selector, u64 offset);
// As the kernel does: a selector that cannot be loaded becomes null.
void load_or_clear(State& state, Segment segment, u16 selector);

// rip or eip, which unlike the PC counts from the code segment's base.
u64 instruction_pointer(const State& state);

}  // namespace transom::guest::x86
