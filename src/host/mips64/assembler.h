// Gives the shared selector the machine that it expects. What MIPS has no single instruction for becomes a sequence,
// and each jump gets a delay slot.
//
// Two pairs of registers trade numbers when an instruction is encoded. So the shared `scratch` is $25, through which C
// functions are called, and `state` is $28, as the kernel owns $27.
#pragma once

#include "host/flagless/assembler.h"
#include "host/mips64/forms.h"

namespace transom::host::mips64 {

using flagless::Common;
using flagless::Form;
using flagless::Operands;
using flagless::Reg;
using flagless::zero;

// Any sequence may overwrite these two.
constexpr Reg temporary = 3;
constexpr Reg return_address = 25;
constexpr Reg stack = 29;

// The processor's number for a general register.
u8 renumbered(Reg reg);

class Assembler final : public flagless::Assembler {
public:
    Assembler(flagless::Machine description, Pages buffer);

    // assembler.cpp
    void fence(unsigned orders) override;
    void classify(Reg to, Reg value, ir::Type type) override;
    void compare_floats(Reg to, ir::FloatCondition condition, Reg a, Reg b, ir::Type type) override;
    void float_to_integer(Reg to, Reg value, ir::Type type, Rounding rounding) override;
    void integer_to_float(Reg to, Reg value, ir::Type type, Rounding rounding) override;
    void set_rounding(Reg rounding) override;
    void load_number(Reg to, i64 number) override;

    // jumps.cpp
    void enter_function(Reg target, Reg back) override;
    void arrive(Common op, Reg reg, Reg base, i32 rest) override;
    u32 patchable_jump() override;
    bool shift_relative(u8* at, i64 shift) const override;
    void write_patchable_jump(u8* at, const u8* destination) const override;
    void patch_jump(u8* at, const u8* destination) const override;
    void write_exit_stub(u8* at, const u8* routine) const override;
    void write_indirect_entry(u8* at, u64 pc, bool is_relative) const override;
    void chain_indirect_entry(u8* entry, const u8* otherwise) const override;

private:
    // The registers that an instruction uses, as sets of bits. All of memory counts as register zero.
    struct Effects {
        u32 reads = 0;
        u32 writes = 0;

        bool conflict_with(Effects other) const {
            return (writes & (other.reads | other.writes)) || (reads & other.writes);
        }
    };
    struct Candidate {
        Effects effects;
        bool may_fault;
    };

    // assembler.cpp
    void write_whole(Form form, const Operands& operands) override;
    void write_sequence(Form form, const Operands& operands);
    void write_fused(Form form, const Operands& operands);
    void access_vector(Form form, Reg reg, Reg base, i32 displacement);
    u32 encode(Form form, Operands operands) const;

    // jumps.cpp
    i32 point_near(Reg base, i64 distance) override;
    codegen::Site jump_in_form(flagless::Test test, unsigned form) override;
    codegen::Site call_nearby() override { return write_jump(form::bal, {}); }
    Effects effects_of(Form form, const Operands& operands) const;
    void write_movable(Form form, const Operands& operands);
    u32 take_for_delay_slot(Effects jump, bool may_fault);
    codegen::Site write_jump(Form form, const Operands& operands);
    codegen::Site branch(flagless::Test test);

    // The last few instructions, if they end at `candidates_end_`.
    std::vector<Candidate> candidates_;
    u32 candidates_end_ = 0;
};

}  // namespace transom::host::mips64
