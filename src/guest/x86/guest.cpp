#include "guest/x86/guest.h"

#include "guest/x86/lifter.h"
#include "guest/x86/vector/mxcsr.h"
#include "guest/x86/x87/x87_doubles.h"
#include "guest/x86/x87/x87_host.h"

namespace transom::guest::x86 {

std::string X86Guest::name() const {
    const std::string level = std::string(is_narrow ? "i686-" : "x86_64-") + level_names[static_cast<u8>(model.level)];
    return model.changed == 0 ? level : level + "-" + std::to_string(model.changed);
}

const ir::StateLayout& X86Guest::layout() const { return state_layout(is_narrow); }

Flow X86Guest::lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode) const {
    return Lifter(builder, pc, mode, model).lift(bytes);
}

Flow X86Guest::lift_in_context(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode,
                               Context context) const {
    Lifter lifter(builder, pc, mode, model);
    // A prelude would count as a step of its own.
    lifter.has_context = !(mode & mode_bit::checked);
    lifter.is_narrow_process = is_narrow;
    lifter.facts = Facts::of(context);
    return lifter.lift(bytes);
}

std::string X86Guest::disassemble(u64 pc, std::span<const u8> bytes) const {
    return x86::disassemble(pc, bytes, model, is_narrow ? CodeKind::Flat32 : CodeKind::Bits64);
}

IllegalInstruction X86Guest::describe_illegal(u64 pc, std::span<const u8> bytes) const {
    return x86::describe_illegal(pc, bytes, model, is_narrow ? CodeKind::Flat32 : CodeKind::Bits64);
}

Mode X86Guest::mode(const void* opaque) const {
    const auto& state = *static_cast<const State*>(opaque);
    const bool is_checked = (state.control_flags & rflag::checks) != 0 || state.owes_trap;
    return (is_checked ? mode_bit::checked : 0) | (state.x87_doubles.is_wanted ? mode_bit::x87_doubles : 0) |
           (~state.mxcsr & mxcsr::masks ? mode_bit::simd_exceptions : 0) |
           static_cast<Mode>(state.code_kind) << mode_bit::code_kind_shift;
}

u16 X86Guest::float_control(const void* state) const {
    return float_control_of(static_cast<const State*>(state)->mxcsr);
}

void X86Guest::accrue_float_flags(void* opaque, u8 flags) const {
    auto& state = *static_cast<State*>(opaque);
    if (state.x87.place != X87Place::DoublesAlone) state.mxcsr |= mxcsr_flags_of(flags);
}

void X86Guest::settle(void* opaque) const {
    auto& state = *static_cast<State*>(opaque);
    if (state.x87.place == X87Place::State) return;
    if (state.x87_doubles.is_wanted) return x87::take_from_doubles(state);
    x87::take_from_host(state.x87);
}

void X86Guest::resume(void* opaque, Context context) const {
    using enum X87Fact;
    auto& state = *static_cast<State*>(opaque);
    const X87Fact fact = Facts::of(context).x87;
    if (fact != NotInState && fact != OnHost && fact != OnHostWatched && fact != InDoubles) return;
    if (state.x87_doubles.is_wanted) return x87::move_to_doubles(state);
    x87::lend_to_host(state.x87);
}

const Guest& guest() {
    static constexpr X86Guest complete(Level::Max);
    return complete;
}

}  // namespace transom::guest::x86
