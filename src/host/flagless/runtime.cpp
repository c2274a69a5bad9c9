// This host's steps of the routines that all translated code shares.
#include "codegen/selector.h"
#include "host/flagless/assembler.h"

namespace transom::host::flagless {
namespace {

using codegen::first_vector_register;
using codegen::HostRegisters;
using codegen::RegisterSet;
using enum Common;

class RuntimeWriter final : public codegen::RuntimeWriter {
public:
    RuntimeWriter(Assembler& as, const ir::StateLayout& layout, const codegen::Assignment& convention)
        : codegen::RuntimeWriter(layout, convention), as_(as), machine_(as.machine) {}

private:
    u32 offset() const override { return as_.offset(); }
    Reg argument(unsigned index) const { return machine_.first_argument + index; }
    RegisterSet kept_for_caller() const {
        return machine_.callee_saved | RegisterSet(u64{1} << machine_.return_address);
    }

    RegisterSet with_upper_halves(RegisterSet registers) const {
        if (as_.has_whole_vectors()) return registers;
        const RegisterSet floats = registers & float_registers(as_).all();
        for (const codegen::Register reg : floats) registers.add(reg + upper_half);
        return registers;
    }

    void transfer_slot(bool stores, codegen::Register reg, const ir::SlotInfo& slot) override {
        if (reg < first_vector_register) return as_.access_state(stores ? sd : ld, reg, slot.offset);
        transfer_float(as_, stores, reg - first_vector_register, slot.offset, slot.type);
    }

    // Pushes or pops.
    void transfer_stacked(bool stores, RegisterSet registers, bool whole_vectors) {
        const auto frame = static_cast<i32>(registers.size() * sizeof(u128));
        const Common float_op = whole_vectors ? (stores ? vector_store : vector_load)
                                : stores      ? float_store
                                              : float_load;
        if (stores) as_.emit(addi, machine_.stack, machine_.stack, -frame);
        for (i32 offset = 0; const codegen::Register reg : registers) {
            const Common op = reg >= first_vector_register ? float_op : stores ? sd : ld;
            as_.emit(op, reg % first_vector_register, machine_.stack, offset);
            offset += sizeof(u128);
        }
        if (!stores) as_.emit(addi, machine_.stack, machine_.stack, frame);
    }

    void write_enter() override {
        transfer_stacked(true, kept_for_caller(), false);
        as_.emit(addi, state, argument(0), -Assembler::state_bias);
        as_.access_state(sd, machine_.stack, CONTROL_OFFSET(translator_stack));
        as_.access_state(ld, machine_.stack, CONTROL_OFFSET(return_stack));
        as_.emit(write_flags, 0, zero);
        as_.access_state(lbu, scratch, CONTROL_OFFSET(soft_floats.control));
        as_.emit(andi, scratch, scratch, float_control::rounding_mask);
        as_.set_rounding(scratch);
        as_.copy(scratch, argument(1));
        as_.copy(jump_target, argument(2));
        transfer_pinned(false);
        const u32 no_code = as_.skip_if(if_zero(scratch));
        as_.emit(jump_register, zero, scratch);
        as_.land(no_code);
        as_.jump_through_table();
    }

    // The reason is in `scratch`.
    void write_leave() override {
        as_.access_state(sb, scratch, CONTROL_OFFSET(stop.reason));
        as_.access_state(sd, jump_target, CONTROL_OFFSET(stop.detail));
        as_.emit(read_flags, scratch);
        as_.extract(scratch, scratch, machine_.flags_shift, 5);
        as_.access_state(lbu, second, CONTROL_OFFSET(soft_floats.flags));
        as_.emit(or_, scratch, scratch, second);
        as_.access_state(sb, scratch, CONTROL_OFFSET(soft_floats.flags));
        as_.load_number(scratch, static_cast<u8>(Rounding::NearestEven));
        as_.set_rounding(scratch);
        as_.access_state(sd, machine_.stack, CONTROL_OFFSET(return_stack));
        as_.access_state(ld, machine_.stack, CONTROL_OFFSET(translator_stack));
        transfer_stacked(false, kept_for_caller(), false);
        as_.emit(jump_register, zero, machine_.return_address);
        as_.align(sizeof(u32));
    }

    void restore_bottom_frame() override {
        as_.emit(addi, machine_.stack, machine_.stack, -16);
        as_.emit(ld, jump_target, machine_.stack, 8);
    }

    void note_stub_key() override { as_.access_state(sd, scratch, CONTROL_OFFSET(captured.pc)); }

    void capture_registers() override {
        as_.add_number(second, state, CONTROL_OFFSET(captured) + Assembler::state_bias, second);
        for (const Reg reg : machine_.general.all()) {
            as_.emit(sd, reg, second, static_cast<i32>(offsetof(HostRegisters, general) + reg * sizeof(u64)));
        }
        for (const codegen::Register vector : float_registers(as_).all()) {
            const Reg reg = vector - first_vector_register;
            const auto offset = static_cast<i32>(offsetof(HostRegisters, vector) + reg * sizeof(u128));
            as_.emit(as_.has_whole_vectors() ? vector_store : float_store, reg, second, offset);
            if (!as_.has_whole_vectors()) as_.emit(float_store, reg + upper_half, second, offset + 8);
        }
    }

    void jump_with_reason(ir::StopReason reason, u32 routine) override {
        as_.load_number(scratch, static_cast<u8>(reason));
        as_.jump_back(always, routine);
    }

    // Takes a helper's offset in `scratch` and its arguments in the control block, and gives its result in `scratch`.
    void write_call_helper(RegisterSet kept) override {
        const RegisterSet floats(low_mask(float_scratch) << first_vector_register);
        const RegisterSet lost = (machine_.general.all() - machine_.callee_saved) |
                                 (as_.has_whole_vectors() ? floats : floats - machine_.callee_saved);
        const RegisterSet saved =
            (lost & with_upper_halves(kept)) | RegisterSet(1 << link | u64{1} << machine_.return_address);
        as_.access_state(sd, machine_.stack, CONTROL_OFFSET(return_stack));
        as_.access_state(ld, machine_.stack, CONTROL_OFFSET(translator_stack));
        transfer_stacked(true, saved, as_.has_whole_vectors());
        as_.access_state(ld, second, CONTROL_OFFSET(first_helper));
        as_.emit(add, scratch, scratch, second);
        as_.emit(addi, argument(0), state, Assembler::state_bias);
        for (i32 i = 0; i < 4; ++i) as_.access_state(ld, argument(i + 1), CONTROL_OFFSET(operands) + 16 * i);
        as_.call_function(scratch);
        as_.copy(scratch, machine_.integer_result);
        transfer_stacked(false, saved, as_.has_whole_vectors());
        as_.access_state(ld, machine_.stack, CONTROL_OFFSET(return_stack));
        as_.emit(jump_register, zero, machine_.return_address);
    }

    Assembler& as_;
    const Machine& machine_;
};

}  // namespace

codegen::Routines write_runtime(Assembler& as, const ir::StateLayout& layout, const codegen::Assignment& convention) {
    return RuntimeWriter(as, layout, convention).write();
}

}  // namespace transom::host::flagless
