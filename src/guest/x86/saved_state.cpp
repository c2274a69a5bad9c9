#include "guest/x86/saved_state.h"

#include "guest/x86/vector/mxcsr.h"
#include "guest/x86/x87/x87_words.h"
#include "support/bits.h"

namespace transom::guest::x86 {
namespace {

constexpr u16 opcode_mask = 0x7ff;
constexpr size_t register_size = 10;

enum Tag : u16 { Valid, Zero, Special, Empty };

Tag tag_of(const X87State& unit, unsigned number) {
    const auto [significand, sign_exponent] = unit.registers[number];
    const u16 exponent = sign_exponent & 0x7fff;
    if ((unit.words.valid >> number & 1) == 0) return Empty;
    if (exponent == 0) return significand == 0 ? Zero : Special;
    return exponent == 0x7fff || significand >> 63 == 0 ? Special : Valid;
}

// Images hold the registers in stack order.
void save_registers(const X87State& unit, u8* to) {
    for (unsigned i = 0; i < 8; ++i) {
        std::memcpy(to + i * register_size, &unit.registers[(unit.words.top + i) & 7], register_size);
    }
}

void restore_registers(X87State& unit, const void* from, size_t stride) {
    for (unsigned i = 0; i < 8; ++i) {
        std::memcpy(&unit.registers[(unit.words.top + i) & 7], static_cast<const u8*>(from) + i * stride,
                    register_size);
    }
}

void restore_x87(X87State& unit, const XsaveImage& image) {
    x87::load_words(unit, image.control, image.status);
    unit.words.valid = image.valid;
    unit.last_opcode = image.last_opcode & opcode_mask;
    unit.last_instruction = image.last_instruction;
    unit.last_operand = image.last_operand;
    restore_registers(unit, image.stack.data(), sizeof(u128));
}

// The environment is seven fields of 16 or 32 bits.
using Environment = std::array<u32, 7>;
size_t field_size(size_t image_size) { return image_size % (8 * register_size) / Environment().size(); }

}  // namespace

void save_before_xmm(const State& state, XsaveImage& image) {
    const X87State& unit = state.x87;
    image.control = unit.control;
    image.status = x87::status_word(unit);
    image.valid = unit.words.valid;
    image.last_opcode = unit.last_opcode;
    image.last_instruction = unit.last_instruction;
    image.last_operand = unit.last_operand;
    image.mxcsr = state.mxcsr;
    image.mxcsr_mask = mxcsr::writable;
    for (unsigned i = 0; i < image.stack.size(); ++i) {
        const X87Register& value = unit.registers[(unit.words.top + i) & 7];
        image.stack[i] = value.significand | u128{value.sign_exponent} << 64;
    }
}

std::array<u128, 16> xmm_registers(const State& state) {
    std::array<u128, 16> registers;
    for (size_t n = 0; n < registers.size(); ++n) registers[n] = state.xmm[n].bits;
    return registers;
}

XsaveImage save_image(const State& state) {
    XsaveImage image{.xmm = xmm_registers(state), .components = component::all, .ymm_high = state.ymm_high};
    save_before_xmm(state, image);
    return image;
}

bool restore_image(State& state, const XsaveImage& image, u32 requested) {
    const bool loads_mxcsr = (requested & (component::sse | component::avx)) != 0;
    if (image.components > component::all || (image.must_be_zero[0] | image.must_be_zero[1]) != 0) return false;
    if (loads_mxcsr && image.mxcsr > mxcsr::writable) return false;

    if (loads_mxcsr) state.mxcsr = image.mxcsr;
    if (requested & component::x87) state.x87 = {.control = x87::initial_control};
    if (requested & component::sse) state.xmm = {};
    if (requested & component::avx) state.ymm_high = {};
    const u64 present = requested & image.components;
    if (present & component::x87) restore_x87(state.x87, image);
    if (present & component::sse) {
        for (size_t n = 0; n < image.xmm.size(); ++n) state.xmm[n].bits = image.xmm[n];
    }
    if (present & component::avx) state.ymm_high = image.ymm_high;
    return true;
}

void save_x87_image(const X87State& unit, std::span<u8> image) {
    u32 tags = 0;
    for (unsigned i = 0; i < 8; ++i) tags |= tag_of(unit, i) << 2 * i;
    constexpr u32 filler = 0xffff'0000;
    const Environment fields{filler | unit.control,
                             filler | x87::status_word(unit),
                             filler | tags,
                             static_cast<u32>(unit.last_instruction),
                             static_cast<u32>(unit.last_opcode) << 16,
                             static_cast<u32>(unit.last_operand),
                             filler};
    const size_t size = field_size(image.size());
    for (size_t i = 0; i < fields.size(); ++i) std::memcpy(&image[i * size], &fields[i], size);
    if (image.size() > sizeof fields) save_registers(unit, &image[fields.size() * size]);
}

void restore_x87_image(X87State& unit, std::span<const u8> image) {
    Environment fields{};
    const size_t size = field_size(image.size());
    for (size_t i = 0; i < fields.size(); ++i) std::memcpy(&fields[i], &image[i * size], size);
    x87::load_words(unit, fields[0], fields[1]);
    unit.words.valid = 0;
    for (unsigned i = 0; i < 8; ++i) unit.words.valid |= ((fields[2] >> 2 * i & 3) != Empty) << i;
    unit.last_instruction = fields[3];
    unit.last_opcode = fields[4] >> 16 & opcode_mask;
    unit.last_operand = fields[5];
    if (image.size() > sizeof fields) restore_registers(unit, &image[fields.size() * size], register_size);
}

}  // namespace transom::guest::x86
