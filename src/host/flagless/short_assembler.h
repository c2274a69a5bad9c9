// What RISC-V and LoongArch also share: immediates of 12 bits, an instruction that adds the other 20 to the program
// counter, and branches that compare two registers in every way.
#pragma once

#include "host/flagless/assembler.h"

namespace transom::host::flagless {

class ShortAssembler : public Assembler {
public:
    ShortAssembler(Machine description, Pages buffer);

    void load_number(Reg to, i64 number) final;
    u32 patchable_jump() final;
    bool shift_relative(u8* at, i64 shift) const final;
    void write_patchable_jump(u8* at, const u8* destination) const final;
    void patch_jump(u8* at, const u8* destination) const final;
    void write_exit_stub(u8* at, const u8* routine) const final;
    void write_indirect_entry(u8* at, u64 pc, bool is_relative) const final;
    void chain_indirect_entry(u8* entry, const u8* otherwise) const final;

private:
    // The common form whose immediate is where this instruction has its own.
    virtual Common immediate_like(u32 word) const = 0;

    i32 point_near(Reg base, i64 distance) final;
    codegen::Site jump_in_form(Test test, unsigned form) final;
    codegen::Site call_nearby() final;
    u32 encode(Common op, const Operands& operands) const { return machine.instructions.encode(form_of(op), operands); }
    void write_relative(u8* at, Common op, Reg reg, Reg base, i64 distance) const;
};

}  // namespace transom::host::flagless
