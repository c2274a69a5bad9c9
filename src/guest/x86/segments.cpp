#include "guest/x86/segments.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "guest/x86/topology.h"

namespace transom::guest::x86 {
namespace {

constexpr u16 in_local_table = 4;
constexpr u16 processor_selector = 0x7b;
constexpr u64 four_gibibytes = u64{1} << 32;

u64 global_descriptor(const State& state, u16 selector) {
    const unsigned own = (selector >> 3) - first_thread_descriptor;
    switch (selector | privilege_bits) {
        case code_32_selector: return 0x00cf'fb00'0000'ffff;
        case user_data_selector: return 0x00cf'f300'0000'ffff;
        case user_code_selector: return 0x00af'fb00'0000'ffff;
        case processor_selector: {
            const u64 limit = processor_number();
            return 0x0040'f500'0000'0000 | (limit >> 16 & 0xf) << 48 | (limit & 0xffff);
        }
        default: return own < state.thread_descriptors.size() ? state.thread_descriptors[own] : 0;
    }
}

SegmentRegister as_loaded(Descriptor descriptor, u16 selector) {
    if (!descriptor.is_memory) return {.selector = selector};
    const u32 mask = descriptor.is_32_bit ? 0xffff'ffff : 0xffff;
    const u64 past_limit = u64{descriptor.limit()} + 1;
    const bool lies_above_limit = descriptor.expands_down && !descriptor.is_code;
    return {.base = descriptor.base(),
            .start = lies_above_limit ? past_limit : 0,
            .end = lies_above_limit ? u64{mask} + 1 : past_limit,
            .offset_mask = mask,
            .selector = selector,
            .can_read = descriptor.is_readable(),
            .can_write = descriptor.is_writable()};
}

bool is_flat(const SegmentRegister& segment) {
    return segment.base == 0 && segment.end - segment.start == four_gibibytes;
}

// Such a segment needs only its end checked.
bool is_plain(const SegmentRegister& segment) { return segment.start == 0 && (segment.can_write || segment.end == 0); }

CodeKind kind_outside_64_bits(const State& state) {
    using enum Segment;
    if (state[Cs].offset_mask == 0xffff) return CodeKind::Segmented16;
    const auto is_flat_data = [&](Segment segment) { return is_flat(state[segment]) && state[segment].can_write; };
    const bool all_are_flat = is_flat(state[Cs]) && state[Cs].can_read && state[Ss].offset_mask != 0xffff &&
                              std::ranges::all_of(std::array{Ds, Es, Ss}, is_flat_data);
    return all_are_flat && is_plain(state[Fs]) && is_plain(state[Gs]) ? CodeKind::Flat32 : CodeKind::Segmented32;
}

u64 refusal(Vector vector, u16 selector) { return exception_detail(vector, selector & ~privilege_bits); }

}  // namespace

constinit std::array<std::atomic<u64>, 8192> local_descriptors{};

u32 processor_number() {
    const Processor processor = current_processor();
    return processor.node << 12 | processor.number;
}

Descriptor descriptor_of(const State& state, u16 selector) {
    return std::bit_cast<Descriptor>(selector & in_local_table ? local_descriptors[selector >> 3].load()
                                                               : global_descriptor(state, selector));
}

u64 load_data_segment(State& state, Segment segment, u16 selector) {
    const Descriptor descriptor = descriptor_of(state, selector);
    const bool is_stack = segment == Segment::Ss;
    const bool is_null = selector <= privilege_bits;
    const bool suits = is_stack ? descriptor.is_writable() && (selector & privilege_bits) == privilege_bits
                                : descriptor.is_readable() || is_null;
    if (!suits) return refusal(Vector::GeneralProtection, selector);
    if (!is_null && !descriptor.is_present)
        return refusal(is_stack ? Vector::StackFault : Vector::SegmentNotPresent, selector);
    state[segment] = as_loaded(descriptor, selector);
    if (state.code_kind != CodeKind::Bits64) state.code_kind = kind_outside_64_bits(state);
    return 0;
}

void load_or_clear(State& state, Segment segment, u16 selector) {
    if (load_data_segment(state, segment, selector) != 0) std::ignore = load_data_segment(state, segment, 0);
}

u64 check_code_segment(const State& state, u16 selector, u64 offset) {
    const Descriptor descriptor = descriptor_of(state, selector);
    if (!descriptor.is_memory || !descriptor.is_code) return refusal(Vector::GeneralProtection, selector);
    if (!descriptor.is_present) return refusal(Vector::SegmentNotPresent, selector);
    const bool is_inside = descriptor.is_64_bit || static_cast<u32>(offset) <= descriptor.limit();
    return is_inside ? 0 : refusal(Vector::GeneralProtection, 0);
}

u64 enter_code_segment(State& state, u16 selector, u64 offset) {
    const Descriptor descriptor = descriptor_of(state, selector);
    state[Segment::Cs] = as_loaded(descriptor, selector | privilege_bits);
    state.code_kind = descriptor.is_64_bit ? CodeKind::Bits64 : kind_outside_64_bits(state);
    if (descriptor.is_64_bit) return offset;
    if (state.is_narrow_process) {
        for (u64& value : std::span(state.gpr).first(r8)) value = static_cast<u32>(value);
    }
    return static_cast<u32>(descriptor.base() + offset);
}

u64 instruction_pointer(const State& state) {
    return state.code_kind == CodeKind::Bits64 ? state.pc : static_cast<u32>(state.pc - state[Segment::Cs].base);
}

}  // namespace transom::guest::x86
