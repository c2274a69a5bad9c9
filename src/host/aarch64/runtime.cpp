// This host's steps of the routines that all translated code shares.
#include "host/aarch64/assembler.h"

namespace transom::host::aarch64 {
namespace {

using ir::StopReason;

// The registers that the C ABI lets a function change end at x18. It keeps the low halves of v8 to v15.
constexpr Register first_callee_saved = 19;
constexpr Register first_kept_vector = 8;
constexpr unsigned kept_vector_count = 8;

class RuntimeWriter final : public codegen::RuntimeWriter {
public:
    RuntimeWriter(Assembler& as, const ir::StateLayout& layout, const codegen::Assignment& convention)
        : codegen::RuntimeWriter(layout, convention), as_(as) {}

private:
    u32 offset() const override { return as_.offset(); }
    // The frame of `enter`.
    static constexpr i64 saved_vectors = 96, saved_fpcr = 224, frame_size = 240;

    // Gives the offset behind the last pair.
    i64 transfer_pairs(Form form, Register first, unsigned count, Address at) {
        const i64 size = form == Form::ldp_q || form == Form::stp_q ? 32 : 16;
        for (unsigned n = 0; n < count; n += 2, at.offset += size) {
            as_.emit(form, first + n, first + n + 1, at.base, at.offset);
        }
        return at.offset;
    }

    void transfer_slot(bool stores, Register reg, const ir::SlotInfo& slot) override {
        const unsigned size = size_of(slot.type);
        as_.access(stores ? store_form(slot.type, size) : load_form(slot.type, size), reg, in_state(slot.offset));
    }

    void switch_stack(Address saved, Address wanted) {
        as_.add_constant(x, x17, sp, 0);
        as_.access(Form::str_x, x17, saved);
        as_.access(Form::ldr_x, x17, wanted);
        as_.add_constant(x, sp, x17, 0);
    }

    void write_enter() override {
        as_.add_constant(x, sp, sp, -frame_size);
        transfer_pairs(Form::stp_x, first_callee_saved, 12, {sp});
        transfer_pairs(Form::stp_q, first_kept_vector, kept_vector_count, {sp, saved_vectors});
        as_.add_constant(x, control_block, 0, -in_state(0).offset);
        as_.emit(Form::read_fpcr, x16);
        as_.access(Form::str_x, x16, {sp, saved_fpcr});
        as_.access(Form::ldrb, x16, CONTROL(soft_floats.control));
        control_to_fpcr(as_, x16, layout_.floats);
        as_.emit(Form::write_fpcr, x16);
        as_.emit(Form::write_fpsr, zero);
        switch_stack(CONTROL(translator_stack), CONTROL(return_stack));
        as_.copy(x30, 1);
        as_.copy(jump_target, 2);
        transfer_pinned(false);
        const Site no_code = as_.skip_if(Test::is_zero(x, x30));
        as_.emit(Form::br, x30);
        as_.bind_here(no_code);
        as_.jump_through_table(Form::br);
    }

    // The reason is in x30.
    void write_leave() override {
        as_.access(Form::strb, x30, CONTROL(stop.reason));
        as_.access(Form::str_x, jump_target, CONTROL(stop.detail));
        switch_stack(CONTROL(return_stack), CONTROL(translator_stack));
        read_float_flags(as_, x30, layout_.floats);
        as_.access(Form::strb, x30, CONTROL(soft_floats.flags));
        as_.access(Form::ldr_x, x16, {sp, saved_fpcr});
        as_.emit(Form::write_fpcr, x16);
        transfer_pairs(Form::ldp_x, first_callee_saved, 12, {sp});
        transfer_pairs(Form::ldp_q, first_kept_vector, kept_vector_count, {sp, saved_vectors});
        as_.add_constant(x, sp, sp, frame_size);
        as_.emit(Form::ret);
    }

    void restore_bottom_frame() override {
        as_.add_constant(x, sp, sp, -16);
        as_.access(Form::ldr_x, jump_target, {sp});
    }

    void note_stub_key() override { as_.access(Form::str_x, x16, CONTROL(captured.pc)); }

    void capture_registers() override {
        transfer_pairs(Form::stp_x, 0, control_block, {as_.compute(CONTROL(captured.general))});
        transfer_pairs(Form::stp_q, 0, 32, {as_.compute(CONTROL(captured.vector))});
    }

    void jump_with_reason(StopReason reason, u32 routine) override {
        as_.load_constant(x30, static_cast<u8>(reason));
        as_.bind(as_.jump_later(), routine);
    }

    // Takes a helper's offset in x16 and its arguments in the control block, and gives the result in x16.
    void write_call_helper(codegen::RegisterSet kept) override {
        // Each kind of register is handed out from the lowest.
        const auto pairs_up_to = [&](Register first, unsigned limit) {
            while (limit > 0 && !kept.contains(first + limit - 1) && !kept.contains(first + limit - 2)) limit -= 2;
            return limit;
        };
        const unsigned generals = pairs_up_to(0, x16), vectors = pairs_up_to(codegen::first_vector_register, 28);
        const auto size = static_cast<i64>((2 + generals) * sizeof(u64) + vectors * sizeof(u128));
        const auto transfer = [&](Form general, Form vector) {
            as_.emit(general, 18, x30, sp);
            transfer_pairs(vector, 0, vectors, {sp, transfer_pairs(general, 0, generals, {sp, 16})});
        };
        switch_stack(CONTROL(return_stack), CONTROL(translator_stack));
        as_.add_constant(x, sp, sp, -size);
        transfer(Form::stp_x, Form::stp_q);
        as_.access(Form::ldr_x, x17, CONTROL(first_helper));
        as_.emit(Form::add, x, x30, x16, x17);
        as_.add_constant(x, 0, control_block, in_state(0).offset);
        for (Register n = 0; n < 4; ++n) {
            as_.access(Form::ldr_x, n + 1, in_state(CONTROL_OFFSET(operands) + n * i64{sizeof(u128)}));
        }
        as_.emit(Form::blr, x30);
        as_.copy(x16, 0);
        transfer(Form::ldp_x, Form::ldp_q);
        as_.access(Form::ldr_x, x17, CONTROL(return_stack));
        as_.add_constant(x, sp, x17, 0);
        as_.emit(Form::ret);
    }

    Assembler& as_;
};

}  // namespace

codegen::Routines write_runtime(Assembler& as, const ir::StateLayout& layout, const codegen::Assignment& convention) {
    return RuntimeWriter(as, layout, convention).write();
}

// FPSR has the five flags of IEEE 754 in the opposite order.
void mirror_float_flags(Assembler& as, Register reg) {
    static_assert(float_flag::inexact == 1 && float_flag::invalid == 16);
    as.emit(Form::rbit, w, reg, reg);
    as.shift(w, Shift::Right, reg, reg, 32 - 5);
}

void read_float_flags(Assembler& as, Register reg, const FloatRules& rules) {
    constexpr unsigned input_denormal_bit = 7;
    const bool host_flushes = rules == arm_float_rules;
    as.emit(Form::read_fpsr, x17);
    if (host_flushes) as.emit(Form::ubfm_w, reg, x17, input_denormal_bit, input_denormal_bit);
    mirror_float_flags(as, x17);
    if (host_flushes) as.emit(Form::orr, w, x17, x17, reg, Shift::Left, std::countr_zero(float_flag::denormal_operand));
    as.access(Form::ldrb, reg, CONTROL(soft_floats.flags));
    as.emit(Form::orr, w, reg, reg, x17);
}

// In the rounding mode, up and toward zero trade places. Under other rules than the host's, soft float does the
// flushing.
void control_to_fpcr(Assembler& as, Register reg, const FloatRules& rules) {
    constexpr unsigned rounding_shift = 22, flush_bit = 24, default_nan_bit = 25;
    constexpr unsigned flush_request = std::countr_zero(float_control::flush_to_zero);
    const bool host_flushes = rules == arm_float_rules;
    if (host_flushes) as.emit(Form::ubfm_w, x17, reg, flush_request, flush_request);
    as.emit(Form::eor, w, reg, reg, reg, Shift::Left, 1);
    as.emit(Form::ubfm_w, reg, reg, 32 - rounding_shift, 1);
    if (host_flushes) as.emit(Form::orr, w, reg, reg, x17, Shift::Left, flush_bit);
    if (rules.has_canonical_nans())
        as.emit(Form::orr_immediate, w, reg, reg, encode_pattern(1 << default_nan_bit, w).value_or(0));
}

}  // namespace transom::host::aarch64
