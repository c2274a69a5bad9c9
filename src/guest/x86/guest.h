#pragma once

#include "guest/guest.h"
#include "guest/x86/features.h"

namespace transom::guest::x86 {

// Its state is a State, which must be reset() before the first run.
class X86Guest final : public Guest {
public:
    constexpr explicit X86Guest(Model chosen, bool narrow = false) : model(chosen), is_narrow(narrow) {}

    std::string name() const override;
    const ir::StateLayout& layout() const override;
    Flow lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode) const override;
    Flow lift_in_context(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode,
                         Context context) const override;
    std::string disassemble(u64 pc, std::span<const u8> bytes) const override;
    IllegalInstruction describe_illegal(u64 pc, std::span<const u8> bytes) const override;
    Mode mode(const void* opaque) const override;
    u16 float_control(const void* state) const override;
    void accrue_float_flags(void* opaque, u8 flags) const override;
    void settle(void* opaque) const override;
    void resume(void* opaque, Context context) const override;

    const Model model;
    const bool is_narrow;  // As State::is_narrow_process. Listings take all code to be of that width.
};

// With everything that is implemented.
const Guest& guest();

}  // namespace transom::guest::x86
