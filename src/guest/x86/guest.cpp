#include "guest/x86/guest.h"

#include "guest/x86/lifter.h"
#include "guest/x86/vector/mxcsr.h"

namespace transom::guest::x86 {

std::string X86Guest::name() const {
    const std::string level = std::string("x86_64-") + level_names[static_cast<u8>(model.level)];
    return model.removed == 0 ? level : level + "-" + std::to_string(model.removed);
}

const ir::StateLayout& X86Guest::layout() const { return state_layout(); }

Flow X86Guest::lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode) const {
    return Lifter(builder, pc, mode, model).lift(bytes);
}

std::string X86Guest::disassemble(u64 pc, std::span<const u8> bytes) const {
    return x86::disassemble(pc, bytes, model.level);
}

IllegalInstruction X86Guest::describe_illegal(u64 pc, std::span<const u8> bytes) const {
    return x86::describe_illegal(pc, bytes, model);
}

Mode X86Guest::mode(const void* opaque) const {
    const auto& state = *static_cast<const State*>(opaque);
    const bool is_checked = (state.control_flags & rflag::checks) != 0 || state.step != 0;
    return (is_checked ? mode_bit::checked : 0) | (state.control_flags & rflag::direction ? mode_bit::backwards : 0) |
           (~state.mxcsr & mxcsr::masks ? mode_bit::simd_exceptions : 0);
}

u8 X86Guest::float_control(const void* state) const {
    return float_control_of(static_cast<const State*>(state)->mxcsr);
}

void X86Guest::accrue_float_flags(void* state, u8 flags) const {
    static_cast<State*>(state)->mxcsr |= mxcsr_flags_of(flags);
}

const Guest& guest() {
    static constexpr X86Guest complete(Level::Max);
    return complete;
}

}  // namespace transom::guest::x86
