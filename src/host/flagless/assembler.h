// What several machines have in common: 32 registers of which the first is zero, no flags, branches that compare, and
// 32-bit operations that sign-extend. A subclass supplies the rest.
//
// The stack pointer points into the return stack. The scratch registers serve a single operation; the allocator's moves
// use them too, so an operation makes all its calls to the allocator first.
#pragma once

#include "codegen/code.h"
#include "codegen/literal_pool.h"
#include "codegen/relaxation.h"
#include "codegen/runtime_writer.h"
#include "host/flagless/encoding.h"
#include "support/system/pages.h"

namespace transom::host::flagless {

enum class Common : u8 {
#define COMMON(name, ...) name,
#include "host/flagless/common_forms.inc"
#undef COMMON
    count
};

constexpr Common operator+(Common op, unsigned steps) { return static_cast<Common>(static_cast<u8>(op) + steps); }
constexpr Common sized(Common op, ir::Type type) { return op + (size_of(type) == 4); }

// As the instructions encode it, in whichever file they expect. A machine that needs 27 or 31 for itself renumbers
// them.
using Reg = u8;
constexpr Reg zero = 0;
constexpr Reg link = 1;  // Scratch too, but it may be Machine::return_address.
constexpr Reg jump_target = 15;
constexpr Reg state = 27;
constexpr Reg second = 30;
constexpr Reg scratch = 31;        // A long jump overwrites it.
constexpr Reg float_scratch = 28;  // And the three after it.
// Unless a vector fits one register, its upper half is this many float registers further on.
constexpr Reg upper_half = 14;

struct Machine {
    std::string name;
    InstructionSet instructions;
    std::array<Form, static_cast<u8>(Common::count)> common;
    Reg stack;
    Reg first_argument;
    Reg first_float_argument;
    Reg integer_result = first_argument;
    Reg float_result = first_float_argument;
    Reg return_address = link;
    codegen::RegisterClass general;
    codegen::RegisterSet callee_saved;  // Of a float register, 64 bits.
    bool store_conditional_gives_one;   // On success.
    bool boxes_singles;                 // An operand of 32 bits must lie below 32 one bits.
    bool has_canonical_nans;            // Its arithmetic follows riscv_float_rules.
    bool has_static_rounding;
    u8 flags_shift;  // Of the IR's float flags in the register that read_flags gives.
    u16 nan_classes;
    u16 subnormal_classes;
    u32 illegal_instruction = 0;
    u8 delay_slot = 0;                       // In bytes.
    bool needs_extended_words = false;       // A 32-bit operation, but for a left shift, reads all of its operands.
    bool branches_on_order = true;           // Of two registers.
    bool fences_reservations = false;        // Before each attempt, and after one that is given up.
    bool may_misread_nans = false;           // Takes quiet ones for signaling.
    bool traps_misaligned = false;           // See Geometry.
    bool counts_arguments_together = false;  // See Abi.
    u8 (*true_number)(Reg) = [](Reg reg) { return reg; };

    // Takes away the forms of an extension.
    void remove(Form first, Form last) {
        std::ranges::replace_if(common, [=](Form form) { return form >= first && form <= last; }, no_form);
    }
};

// A branch's comparison.
struct Test {
    Common branch = Common::beq;
    Reg a = zero;
    Reg b = zero;

    bool is_always() const { return branch == Common::beq && a == b; }
    Test negated() const { return {static_cast<Common>(static_cast<u8>(branch) ^ 1), a, b}; }
};
constexpr Test always{};
constexpr Test if_zero(Reg reg) { return {Common::beq, reg}; }
constexpr Test unless_zero(Reg reg) { return {Common::bne, reg}; }

class Assembler {
public:
    // Puts every spill cell and a guest's state within a displacement of the state register.
    static constexpr i32 state_bias = 512;
    // Of the pieces of code that the engine places.
    struct Sizes {
        u32 patchable_jump, exit_stub, indirect_entry;
    };

    Assembler(Machine description, Sizes own_sizes, Pages buffer)
        : machine(std::move(description)), sizes(own_sizes), buffer_(std::move(buffer)) {}
    virtual ~Assembler() = default;

    // What a machine supplies. These may overwrite the last float register, or if that is the operand, the one before.
    virtual void fence(unsigned orders) = 0;
    // Sets one bit, for the float's class.
    virtual void classify(Reg to, Reg value, ir::Type type) = 0;
    // For operands that are not NaNs.
    virtual void compare_floats(Reg to, ir::FloatCondition condition, Reg a, Reg b, ir::Type type) = 0;
    // The integers are signed and have 64 bits. Only has_static_rounding allows NearestAway.
    virtual void float_to_integer(Reg to, Reg value, ir::Type type, Rounding rounding) = 0;
    virtual void integer_to_float(Reg to, Reg value, ir::Type type, Rounding rounding) = 0;
    // Takes a Rounding from NearestEven to Up, and may overwrite that register and `second`.
    virtual void set_rounding(Reg rounding) = 0;
    virtual void align(u32 alignment);
    // Writes `to` alone.
    virtual void load_number(Reg to, i64 number) = 0;
    // Jumps to a C function, and leaves the address to come back to in `back`.
    virtual void enter_function(Reg target, Reg back) { emit(Common::jump_register, back, target); }
    void call_function(Reg target) { enter_function(target, machine.return_address); }

    // A jump that reaches everywhere and can be changed while it runs. Gives its offset.
    virtual u32 patchable_jump() = 0;
    // For code that is already in place. All but the first are described in codegen::Patcher.
    virtual bool shift_relative(u8* at, i64 shift) const = 0;
    virtual void write_patchable_jump(u8* at, const u8* destination) const = 0;
    virtual void patch_jump(u8* at, const u8* destination) const = 0;
    virtual void write_exit_stub(u8* at, const u8* routine) const = 0;
    virtual void write_indirect_entry(u8* at, u64 pc, bool is_relative) const = 0;
    virtual void chain_indirect_entry(u8* entry, const u8* otherwise) const = 0;

    void restart();
    // No instruction is moved past an offset that has been asked for.
    u32 offset() const { return last_asked_ = size_; }
    std::span<const u8> bytes() const { return {buffer_.data(), size_}; }
    void drop_buffer() { buffer_ = {}; }

    // Stays the same for as long as the register is sure to keep its value.
    u32 stamp(Reg reg) const { return writes_[reg] + joins_; }
    void note_join() { ++joins_; }

    Form form_of(Common op) const { return machine.common[static_cast<u8>(op)]; }
    bool has(Common op) const { return form_of(op) != no_form; }
    bool fits(Common op, i64 immediate) const { return machine.instructions.immediate(form_of(op)).fits(immediate); }
    bool has_whole_vectors() const { return has(Common::vector_load); }
    // How many bits an addition or such an access has for its number.
    unsigned reach_of(Common op) const { return op == Common::vector_load ? vector_reach_ : reach_; }
    bool is_small(i64 number) const { return fits_signed(number, reach_); }

    void emit(Form form, i32 a = 0, i32 b = 0, i32 c = 0, i32 d = 0, i32 e = 0);
    void emit(Common op, i32 a = 0, i32 b = 0, i32 c = 0, i32 d = 0, i32 e = 0) { emit(form_of(op), a, b, c, d, e); }
    // Never compressed.
    void emit_whole(Common op, i32 a = 0, i32 b = 0, i32 c = 0) { ++writes_[a], write_whole(form_of(op), {a, b, c}); }
    template <typename Word>
    void append(Word word) {
        write_unaligned(extend(sizeof word), word);
    }

    // These write `to` alone, and `temporary` where they have one.
    void copy(Reg to, Reg from);
    void invert(Reg to, Reg from);
    void add_number(Reg to, Reg from, i64 number, Reg temporary);
    void add_shifted(Reg to, Reg base, Reg index, unsigned shift, Reg temporary);
    void extract(Reg to, Reg from, unsigned low, unsigned width);
    void zero_extend(Reg to, Reg from, unsigned width) { extract(to, from, 0, width); }
    void sign_extend(Reg to, Reg from, unsigned width);
    void copy_float(Reg to, Reg from);
    // An access at an offset from the guest's state. One that is out of reach uses `second`.
    void access_state(Common op, Reg reg, i32 offset);

    // Each is `op reg, distance(base)`, after an instruction that points `base` nearby.
    void relative(Common op, Reg reg, Reg base, i64 distance);
    void relocated(Common op, Reg reg, Reg base, codegen::Relocation::Kind kind, i64 distance) {
        arrive(op, reg, base, approach(base, kind, distance));
    }
    void literal(Common op, Reg reg, Reg base, u128 bits);
    // The two halves of `relocated`. The second takes the result of the first, and must follow at once.
    i32 approach(Reg base, codegen::Relocation::Kind kind, i64 distance);
    virtual void arrive(Common op, Reg reg, Reg base, i32 rest) { emit_whole(op, reg, base, rest); }
    void load_far_address(Reg to, i64 distance);
    void place_literals();
    void jump_to_runtime(u32 routine);
    void call_runtime(u32 routine);

    // Jumps of any length.
    codegen::Site jump_later(Test test);
    codegen::Site call_later();
    void jump_back(Test test, u32 destination);
    void bind(codegen::Site site, u32 destination);
    // A branch over a few instructions, to where it lands.
    u32 skip_if(Test test);
    void land(u32 branch);
    // Goes to the guest address in jump_target.
    void jump_through_table();

    const Machine machine;
    const Sizes sizes;
    Reg state_base = state;
    i32 state_distance = state_bias;  // From that register.
    codegen::Routines runtime{};
    codegen::Relaxation relaxation;
    std::vector<codegen::Relocation> relocations;

protected:
    // May write a shorter instruction with the same effect, or several where the machine has none.
    virtual void write(Form form, const Operands& operands) { write_whole(form, operands); }
    virtual void write_whole(Form form, const Operands& operands) {
        append(machine.instructions.encode(form, operands));
    }
    // Points `base` near that distance from where its own code starts, and gives the rest.
    virtual i32 point_near(Reg base, i64 distance) = 0;
    // Form 0 is a branch, 1 a jump and 2 a jump through a register. These give the instruction that has the distance.
    virtual codegen::Site jump_in_form(Test test, unsigned form) = 0;
    virtual codegen::Site call_nearby() = 0;

    u8* extend(u32 size);
    bool set_immediate(u8* at, Common like, i64 value) const;

    Pages buffer_;
    u32 size_ = 0;
    mutable u32 last_asked_ = 0;

private:
    unsigned bits_of_immediate(Common op) const;
    unsigned add_relaxed_jump();

    const unsigned reach_ = bits_of_immediate(Common::ld);
    const unsigned vector_reach_ = bits_of_immediate(has_whole_vectors() ? Common::vector_load : Common::ld);
    std::array<u32, 32> writes_{};
    u32 joins_ = 0;
    codegen::LiteralPool literals_;
    codegen::LiteralPool far_addresses_;
};

// Writes the routines that all translated code shares.
codegen::Routines write_runtime(Assembler& as, const ir::StateLayout& layout, const codegen::Assignment& convention);

const codegen::RegisterClass& float_registers(const Assembler& as);

// Loads or stores a float register or a pair of them, at an offset from the guest's state.
void transfer_float(Assembler& as, bool stores, Reg reg, i32 offset, ir::Type type);

std::string disassemble(const Assembler& as, const codegen::Code& code, u32 data_start);

}  // namespace transom::host::flagless
