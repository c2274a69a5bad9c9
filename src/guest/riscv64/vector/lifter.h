// Lifts a vector instruction: finds out what it depends on, and then builds it inline or calls the helper.
#pragma once

#include "guest/riscv64/lifter_base.h"
#include "guest/riscv64/vector/facts.h"
#include "guest/riscv64/vector/operands.h"

namespace transom::guest::riscv64 {

class VectorLifter : LifterBase {
public:
    VectorLifter(const LiftRequest& request, Flow& flow)
        : LifterBase(request, flow), facts_(VectorFacts::of(request.context.value_or(0))) {}

    // In lifter.cpp. The registers' numbers are not filled in yet.
    void lift(VectorInstruction vector);

    // In lift_configuration.cpp.
    void vsetvli();
    void vsetivli();
    void vsetvl();
    Value read_csr();
    void write_csr(Value written);

private:
    unsigned register_size() const { return request_.processor.vectors.register_size; }
    Value configuration() { return ir_.get(configuration_slot); }
    Value length() { return ir_.zero_extend(configuration(), 16); }
    Value start() { return ir_.shr(configuration(), VectorConfiguration::start_shift); }
    void go_on_with(VectorFacts facts) { flow_.next_context = facts.lasting().context(); }

    // In lifter.cpp. Those that give a bool tell whether they have built a prelude.
    void ask(Value condition, VectorFacts if_true, VectorFacts if_false);
    bool asks_about_state(const VectorInstruction& vector);
    bool asks_about_type(unsigned wanted_stage);
    bool asks_about_length();
    bool asks_about_rounding();
    KnownLength guessed_length(VectorType type) const;
    bool is_last_guess(KnownLength guess, VectorType type) const;
    void test_guess(Value length, KnownLength guess, VectorFacts if_right);
    bool lifts_inline(const VectorInstruction& vector);
    void call_helper(const VectorInstruction& vector);

    // In lift_configuration.cpp.
    bool refuses();
    void configure(VectorType type, Operand length);
    void configure_by_helper(Operand vtype);
    void configure_by_register(VectorType type);

    // In shown_accesses.cpp.
    void show_run(const VectorInstruction& vector);
    void show_element(const VectorInstruction& vector);
    Value load_from_file(Value byte, unsigned size);

    VectorFacts facts_;
};

}  // namespace transom::guest::riscv64
