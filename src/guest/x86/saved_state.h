// The x87, SSE and AVX registers as images in memory, for the instructions that save and restore them and for signal
// frames. Nothing here touches guest memory.
#pragma once

#include <span>

#include "guest/x86/state.h"

namespace transom::guest::x86 {

// The bits of XCR0.
namespace component {
constexpr u32 x87 = 1;
constexpr u32 sse = 2;
constexpr u32 avx = 4;
constexpr u32 all = 7;
}  // namespace component

// The standard format of xsave. Its first 512 bytes are those of fxsave.
struct XsaveImage {
    u16 control;
    u16 status;
    u16 valid;
    u16 last_opcode;
    u64 last_instruction;
    u64 last_operand;
    u32 mxcsr;
    u32 mxcsr_mask;
    std::array<u128, 8> stack;
    std::array<u128, 16> xmm;
    std::array<u8, 48> reserved;
    std::array<u8, 48> for_software;
    u64 components;  // Those not named here are restored to their initial state.
    std::array<u64, 2> must_be_zero;
    std::array<u64, 5> ignored;
    std::array<u128, 16> ymm_high;
};
constexpr size_t fxsave_size = offsetof(XsaveImage, components);
static_assert(fxsave_size == 512 && sizeof(XsaveImage) == 832);

// What xsave64 makes of all components, over zeros.
XsaveImage save_image(const State& state);
// The part of that which the state does not hold in the same form. Leaves the rest alone.
void save_before_xmm(const State& state, XsaveImage& image);
// As xrstor64 with that mask; for fxrstor64, ask for x87 and sse, and name both in the image. Where the instruction
// would raise a general protection fault, this fails and changes nothing.
[[nodiscard]] bool restore_image(State& state, const XsaveImage& image, u32 requested);

// The older images of fnstenv (14 or 28 bytes) and fnsave (80 more), whose size tells which is meant.
constexpr size_t largest_x87_image = 108;
void save_x87_image(const X87State& unit, std::span<u8> image);
void restore_x87_image(X87State& unit, std::span<const u8> image);

// As an image has them.
std::array<u128, 16> xmm_registers(const State& state);

}  // namespace transom::guest::x86
