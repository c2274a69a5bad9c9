// Builds the IR of one instruction. Its row in instructions.inc says which of these methods does that.
#pragma once

#include "guest/riscv64/vector/lifter.h"
#include "ir/vector.h"

namespace transom::guest::riscv64 {

class Lifter : LifterBase {
public:
    explicit Lifter(const LiftRequest& request) : LifterBase(request, result_) {}

    Flow lift();

private:
    enum class CsrAccess : u8 { Write, Set, Clear };
    // Less leaves out inexact for a rounding, and invalid for a comparison with a quiet NaN.
    enum class Raises : u8 { Less, All };

    static void do_nothing() {}

    // lifter.cpp. The names of these four say what the last operand is, and the fifth has none.
    VectorLifter vector_lifter() { return {request_, flow_}; }
    void vv(Shape shape, Operation operation = Operation::Move, Numbers numbers = Numbers::Unsigned);
    void vx(Shape shape, Operation operation = Operation::Move, Numbers numbers = Numbers::Unsigned);
    void vi(Shape shape, Operation operation = Operation::Move, Numbers numbers = Numbers::Unsigned);
    void vf(Shape shape, Operation operation, Numbers numbers);
    void v(Shape shape, Operation operation = Operation::Move, Numbers numbers = Numbers::Unsigned);
    void vector_load(Shape shape, u8 size);
    void vector_store(Shape shape, u8 size);

    // lift_integer.cpp
    Value unsigned_word();
    void auipc();
    void unary(Op op);
    void binary(Op op, Operand second);
    void word(Op op, Operand second = {});
    void set_if(Condition condition, Operand second);
    void mulhsu();
    void shift_add(Value index, u8 shift);
    void choose(Condition prefers_first);
    void orc_b();
    void change_bit(Op op, Operand position);
    void extract_bit(Operand position);

    // lift_cryptography.cpp
    Value vector_of(Value low, Value high);
    Value half_of(Value vector, unsigned which);
    void carryless_product(unsigned lowest_bit);
    Value packed(unsigned bits);
    void brev8();
    void permute(unsigned bits);
    void aes(ir::AesStep step);
    void aes_key_word();
    void aes_key_sums();
    void sha_sigma(Type type, unsigned first, unsigned second, Op last_step, unsigned third);

    // lift_control.cpp
    void jal();
    void jalr();
    void jump_and_link(Value target);
    void branch(Condition condition);
    void stop_after(StopReason reason);
    void ecall();
    void csr(CsrAccess access, Operand source);
    Value read_csr();
    void write_csr(Value written);
    Value read_float_csr();
    void write_fflags(Value flags);
    void write_frm(Value frm);

    // lift_memory.cpp
    ir::Address address();
    Value aligned_address(u8 size);
    void load_signed(u8 size);
    void load_unsigned(u8 size);
    void store(u8 size);
    void load_float(Type type);
    void store_float(Type type);
    void fence();
    void load_reserved(u8 size);
    void store_conditional(u8 size);
    void amo(ir::AtomicKind kind, u8 size);
    void compare_and_swap(u8 size);
    void compare_and_swap_pair();
    void touch_block();
    void zero_block();

    // lift_float.cpp
    Value fs1(Type type) { return float_register(instruction_.rs1, type); }
    Value fs2(Type type) { return float_register(instruction_.rs2, type); }
    bool needs_reserved_rounding() const;
    Rounding rounding() const;
    Value sign_bit(Type type);
    void arithmetic(Op op, Type type);
    void fsqrt(Type type);
    void fused(Type type, unsigned negations);
    void extremum(Op op, Type type, i64 treatment_of_nans = 0);
    void fround(Type type, Raises raises);
    void load_constant(Type type);
    Value magnitude(Type type);
    void fsgnj(Type type);
    void fsgnjn(Type type);
    void fsgnjx(Type type);
    void fcompare(ir::FloatCondition condition, Type type, Raises raises = Raises::All);
    void fclass(Type type);
    void to_integer(ir::IntegerKind kind, Type type);
    void from_integer(ir::IntegerKind kind, Type type);
    Value converted(Value value, Type from, Type to);
    void convert(Type from, Type to);
    void fcvtmod();
    void move_to_integer(Type type);
    void move_to_float(Type type);

    // Most instructions leave the context as it is.
    Flow result_{.length = instruction_.length,
                 .next_context = request_.context.value_or(0),
                 .target_context = request_.context.value_or(0)};
};

}  // namespace transom::guest::riscv64
