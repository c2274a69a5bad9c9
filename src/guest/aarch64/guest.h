// The AArch64 front end.
#pragma once

#include "guest/aarch64/features.h"
#include "guest/guest.h"

namespace transom::guest::aarch64 {

class Aarch64Guest final : public Guest {
public:
    constexpr explicit Aarch64Guest(Model chosen) : model(chosen) {}

    std::string name() const override;
    const ir::StateLayout& layout() const override;
    Flow lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode) const override;
    std::string disassemble(u64 pc, std::span<const u8> bytes) const override;
    IllegalInstruction describe_illegal(u64 pc, std::span<const u8> bytes) const override;
    Mode mode(const void* state) const override;
    u16 float_control(const void* state) const override;
    void accrue_float_flags(void* state, u8 flags) const override;

    Model model;
};

}  // namespace transom::guest::aarch64
