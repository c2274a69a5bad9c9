#include "guest/x86_64/guest.h"

#include "guest/x86_64/lifter.h"
#include "guest/x86_64/mxcsr.h"

namespace transom::guest::x86_64 {
namespace {

class X86Guest final : public Guest {
public:
    constexpr explicit X86Guest(Level level) : level_(level) {}

    std::string name() const override { return std::string("x86_64-") + level_names[static_cast<u8>(level_)]; }
    const ir::StateLayout& layout() const override { return state_layout(); }

    Flow lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode) const override {
        return Lifter(builder, pc, mode, level_).lift(bytes);
    }
    std::string disassemble(u64 pc, std::span<const u8> bytes) const override {
        return x86_64::disassemble(pc, bytes, level_);
    }

    Mode mode(const void* opaque) const override {
        const auto& state = *static_cast<const State*>(opaque);
        const bool steps = (state.control_flags & rflag::trap) != 0 || state.owes_trap;
        return (steps ? mode_bit::single_step : 0) |
               (state.control_flags & rflag::direction ? mode_bit::backwards : 0) |
               (~state.mxcsr & mxcsr::masks ? mode_bit::simd_exceptions : 0);
    }
    u8 float_control(const void* state) const override {
        return float_control_of(static_cast<const State*>(state)->mxcsr);
    }
    void accrue_float_flags(void* state, u8 flags) const override {
        static_cast<State*>(state)->mxcsr |= mxcsr_flags_of(flags);
    }

private:
    Level level_;
};

constexpr std::array guests{X86Guest(Level::Baseline), X86Guest(Level::V2), X86Guest(Level::V3), X86Guest(Level::Max)};

}  // namespace

const Guest& guest(Level level) { return guests[static_cast<u8>(level)]; }

}  // namespace transom::guest::x86_64
