// Chooses the instructions of a machine without flags for IR operations, one at a time. Each family has a file. A
// machine with a vector unit overrides select_vector.
#pragma once

#include "codegen/selector.h"
#include "host/flagless/assembler.h"
#include "host/flagless/upper_halves.h"
#include "ir/vector.h"

namespace transom::host::flagless {

// For each byte of a rearranged vector, the byte of a (0 to 15) or b (16 to 31) that it comes from.
using ByteMap = std::array<u8, 16>;
constexpr u8 zero_byte = 0xff;
std::optional<ByteMap> byte_map_of(const ir::Inst& inst);

class Selector : public codegen::Selector {
public:
    explicit Selector(Assembler& as)
        : codegen::Selector(registers_, convention),
          as_(as),
          registers_{as.machine.general, float_registers(as), jump_target} {}
    virtual ~Selector() = default;

    // Comes once for a function; the other two bracket each pass over it.
    void analyze(const ir::Function& function) { uppers_.analyze(function); }
    void start_function(const ir::Function& function, codegen::CompileOptions options);
    // Also moves the exits to their patchable jumps.
    void finish_function(std::span<codegen::Crossing> exits);

    bool has_code_for(const ir::Function& function, const ir::Inst& inst) const override;
    bool has_vector_registers() const override { return as_.has_whole_vectors(); }

    u32 offset() const override { return as_.offset(); }
    void start_block(bool is_hot_loop) override;
    void move(codegen::Location to, codegen::Location from, ir::Type type) override;
    void test(const ir::Inst& branch) override;
    codegen::Site jump_if(bool outcome, codegen::Destination destination) override;
    codegen::Site jump(codegen::Destination destination) override { return jump(always, destination); }
    void bind(codegen::Site site, u32 destination) override { as_.bind(site, destination); }
    void push_return(codegen::Location guest_address) override;
    codegen::Site call() override;
    void jump_indirect(codegen::Register target, bool is_call) override;
    void return_to(codegen::Register target) override;
    void stop(u64 pc, ir::StopReason reason, codegen::Location detail) override;

    codegen::Assignment convention;

protected:
    using Location = codegen::Location;
    struct Address {
        Reg base = zero;
        i32 displacement = 0;
        Reg index = zero;          // In place of the displacement.
        std::optional<i64> guest;  // In place of all: a distance from the function's guest address.

        Address plus(i32 bytes) const { return {base, displacement + bytes}; }
    };

    bool select_vector(const ir::Inst& inst) override;
    virtual void access(const ir::Inst& inst, Common op, Reg reg, Address address);
    // `upper` with the low lane of `lane`.
    virtual void insert_low_lane(Reg to, Reg upper, Reg lane, ir::Type type);
    // Called wherever control flow joins or C++ may run, after which a vector unit's scratch registers are unknown.
    virtual void forget_vectors() {}

    Reg use(ir::Value value) { return constant_of(value) == 0 ? zero : allocator_.use(value); }
    Reg result() { return allocator_.result(); }
    Reg use_float(ir::Value value) { return allocator_.use(value) - codegen::first_vector_register; }
    Reg float_result() { return allocator_.result() - codegen::first_vector_register; }
    // Leaves the operation to evaluate() if the test holds. Its operands must be intact here.
    void doubt(Test test) { doubts_.push_back(as_.jump_later(test)); }
    // Follows the operation's doubts, if any.
    void resolve_doubts(const ir::Inst& inst, Reg result);
    // Comes before an operation that might flush its result, where the host would raise a flag too many.
    void doubt_flushing(ir::Op op);
    void load_vector_literal(Reg to, u128 bits, ir::Type type);

    Assembler& as_;

private:
    // Both sides are extended alike, so that all 64 bits can be compared.
    struct Comparison {
        ir::Condition condition;
        Reg a;
        Reg b = zero;
        std::optional<i64> number;  // In place of b.
    };
    // What `second` was last known to hold.
    struct Sum {
        ir::Value base, index;
        unsigned scale;
        i64 displacement;
        u32 stamp;
        bool operator==(const Sum&) const = default;
    };
    // A jump or call that leads out of the function by way of a piece of code at its end.
    struct Departure {
        codegen::Site site;
        bool is_call;
        bool is_indirect;
    };
    // The floats that were last compared. `link` tells whether either is unusual.
    struct Screened {
        ir::Value a, b;
        ir::Type type;
        u32 stamp;
        bool operator==(const Screened&) const = default;
    };
    struct Floats {
        std::array<Reg, 3> regs{};
        unsigned suspects = 0;  // One bit for each that may be denormal or a NaN.
    };

    // selector.cpp: operands.
    void load_from_state(codegen::Register to, i32 offset, ir::Type type) override;
    void store_in_state(i32 offset, Location from, ir::Type type) override;
    void store_number(i32 offset, u64 number) override;
    bool is_near(u64 guest_address) const;
    void load_literal(Reg to, const ir::Inst& literal) override;
    // Loads `temporary` unless the integer is in a register.
    Reg in_register(Location from, Reg temporary);
    void on_rare(Test test, std::function<void()> emit);

    bool select_integer(const ir::Inst& inst) override;
    // Ends an operation whose result is in `to`, and has that upper half if the type is I32.
    void finish(const ir::Inst& inst, Reg to, Upper upper);
    std::optional<i64> number_of(const ir::Inst& inst, ir::Value value) const;
    bool is_fit_for_words(const ir::Inst& inst, ir::Value value) const;
    // The operand of an operation of this type. It goes to `temporary` if the host needs it extended.
    Reg as_operand(const ir::Inst& inst, ir::Value value, Reg reg, Reg temporary);
    // For an operation whose low half depends on no upper one: the type that suits its operands as they are.
    ir::Type handiest_type(const ir::Inst& inst) const;
    void select_wrapping(const ir::Inst& inst, Common op);
    void select_binary(const ir::Inst& inst, Common op);
    void select_sum(const ir::Inst& inst);
    void select_multiply(const ir::Inst& inst);
    void select_division(const ir::Inst& inst, Common op);
    void select_bitwise(const ir::Inst& inst);
    bool select_bitwise_number(const ir::Inst& inst, i64 number);
    void select_complement(const ir::Inst& inst);
    void select_shift(const ir::Inst& inst);
    void select_rotation(const ir::Inst& inst);
    void select_count(const ir::Inst& inst);
    void select_byte_swap(const ir::Inst& inst);
    void select_extension(const ir::Inst& inst);
    void select_insert(const ir::Inst& inst);
    void insert(Reg to, Reg into, Reg value, unsigned low, unsigned width);

    // select_compare.cpp. use_comparands comes among the calls to the allocator, and compare after them.
    std::array<Reg, 2> use_comparands(const ir::Inst& inst);
    Comparison compare(const ir::Inst& inst, std::array<Reg, 2> operands);
    Comparison compare_bits(const ir::Inst& inst, std::array<Reg, 2> operands);
    Test as_test(Comparison comparison);
    // Gives a register that is zero or not, and whether the comparison holds in the first case.
    std::pair<Reg, bool> as_value(Comparison comparison, Reg to);
    void select_comparison(const ir::Inst& inst);
    void select_choice(const ir::Inst& inst);

    bool select_float(const ir::Inst& inst) override;
    bool is_strict() const;
    bool only_compares() const { return float_rules().extremum == FloatRules::Extremum::SecondUnlessBeaten; }
    bool can_compute(const ir::Inst& scalar) const;
    Floats use_floats(const ir::Inst& scalar);
    void box(const ir::Inst& scalar, Floats& operands);
    void select_scalar(const ir::Inst& inst, const ir::Inst& scalar);
    void select_each_lane(const ir::Inst& inst, ir::Inst scalar);
    void compute(const ir::Inst& scalar, Reg to, const Floats& operands);
    void compute_arithmetic(const ir::Inst& scalar, Reg to, const Floats& operands);
    void compute_order(const ir::Inst& scalar, Reg to, const Floats& operands);
    void compute_integer(const ir::Inst& scalar, Reg to, Reg value);
    bool doubles_to_round(const ir::Inst& scalar) const;
    void round_to_integer(const ir::Inst& scalar, Reg to, Reg value);
    void compute_rounding(const ir::Inst& scalar, Reg to, Reg value);
    // Tells whether it has left `link` nonzero for operands of these classes, or knows that there are none.
    bool screen(const Floats& operands, ir::Type type, unsigned classes);
    void doubt_large(Reg value, ir::Type type, unsigned power, bool or_negative);
    void doubt_result(const ir::Inst& scalar, Reg value);
    void select_signal(const ir::Inst& inst);
    Test test_floats(const ir::Inst& branch);
    void select_int_to_float(const ir::Inst& inst);
    void select_float_bits(const ir::Inst& inst);
    void select_float_state(const ir::Inst& inst);

    // select_vector.cpp: vectors as two halves, worked on in general registers.
    bool select_vector_float(const ir::Inst& inst);
    void select_shift_of_halves(const ir::Inst& inst, u64 count);
    void select_halves(const ir::Inst& inst);
    void select_rearrangement(const ir::Inst& inst, const ByteMap& map);
    void select_vector_to_integer(const ir::Inst& inst);

    bool select_memory(const ir::Inst& inst) override;
    std::array<Reg, 2> use_address(const ir::Inst& inst);
    Address address_of(const ir::Inst& inst, std::array<Reg, 2> parts, i64 size);
    void check_alignment(Address address, i32 size);
    void select_load(const ir::Inst& inst);
    void select_store(const ir::Inst& inst);
    void try_both_pages(const ir::Inst& store, Address address, i32 size);
    void try_writing_word(Reg address);
    void select_vector_store(const ir::Inst& inst);
    void select_atomic(const ir::Inst& inst);
    void select_atomic_loop(const ir::Inst& inst);
    void combine_atomically(const ir::Inst& inst, Reg found, Reg operand, Reg desired);

    bool select_control(const ir::Inst& inst) override;
    codegen::Site jump_unless_zero(ir::Value value) override;
    void call_helper(i64 function, codegen::Register result, codegen::Kept kept) override;
    void write_stop_stub(u32 key) override;
    void place_state(i32 distance) override { as_.state_base = as_.machine.stack, as_.state_distance = distance; }
    void move_stack(i32 distance) override { as_.add_number(as_.machine.stack, as_.machine.stack, distance, scratch); }
    void call_native(codegen::Register target) override;
    void jump_native(codegen::Register target) override { as_.enter_function(target, zero); }
    void return_native() override { as_.emit(Common::jump_register, zero, as_.machine.return_address, 0); }
    void trap() override { as_.append(as_.machine.illegal_instruction); }
    void select_verify_code(const ir::Inst& inst);
    void stop_if(Test test, ir::StopReason reason, ir::Value detail = ir::no_value);
    codegen::Site jump(Test test, codegen::Destination destination);

    const codegen::RegisterFile registers_;
    UpperHalves uppers_;
    Test tested_;
    Sum sum_{};
    Screened screened_{};
    std::vector<codegen::Site> doubts_;
    std::vector<Departure> departures_;
};

}  // namespace transom::host::flagless
