// A buffer of instructions, and the short sequences for operands that no single instruction can hold.
//
// x29 points to the control block and sp into the return stack. x16, x17, x30 and v27 to v31 are scratch for a single
// operation; the allocator's moves use some too, so an operation makes all its calls to the allocator first.
#pragma once

#include <utility>

#include "codegen/literal_pool.h"
#include "codegen/runtime_writer.h"
#include "codegen/selector.h"
#include "host/aarch64/backend.h"
#include "host/aarch64/encoding.h"

namespace transom::host::aarch64 {

// Fields take only the low five bits, so the allocator's numbers serve for vector registers too.
using codegen::Register;
using codegen::Site;

constexpr Register jump_target = 15, x16 = 16, x17 = 17, control_block = 29, x30 = 30;
constexpr Register zero = 31, sp = 31;
constexpr Register v27 = 59, v28 = 60, v29 = 61, v30 = 62, v31 = 63;

// The size operand of most integer instructions, and of scalar float ones.
constexpr bool w = false, x = true;

constexpr u32 instruction_size = 4;

struct Address {
    Register base;
    i64 offset = 0;
    Register index = codegen::no_register;
    unsigned scale = 0;
};

// The offset is from the guest's state.
// Offsets are unsigned, and those of bytes have 12 bits. These reach the first spills, and 1536 bytes of the state.
constexpr i64 state_distance = 2560;
constexpr Address in_state(i64 offset) { return {control_block, offset + state_distance}; }
#define CONTROL(field) in_state(CONTROL_OFFSET(field))

// A conditional jump, without its distance.
class Test {
public:
    Test(Flag flag) : instruction_(encode(Form::b_if, flag)) {}
    static Test is_zero(bool is_wide, Register reg) { return Test(encode(Form::cbz, is_wide, reg)); }
    static Test is_clear(Register reg, unsigned bit) {
        return Test(encode(bit < 32 ? Form::tbz : Form::tbz_high, reg, bit));
    }
    Test operator!() const { return Test(instruction_ ^ (has_form(instruction_, Form::b_if) ? 1 : 1 << 24)); }
    u32 instruction() const { return instruction_; }

private:
    explicit Test(u32 instruction) : instruction_(instruction) {}
    u32 instruction_;
};

class Assembler {
public:
    // How large a function may be, for the instructions that it is written with.
    enum class Span : u32 { Small = 1 << 15, Medium = 1 << 20, Any = 1 << 27 };

    explicit Assembler(Features available) : features(available) {}

    void restart(Span span);
    Span span() const { return span_; }
    u32 offset() const { return words_.size() * instruction_size; }
    std::span<const u8> bytes() const { return {reinterpret_cast<const u8*>(words_.data()), offset()}; }
    u32 at(Site site) const { return words_[site / instruction_size]; }

    template <typename... Operands>
    [[gnu::always_inline]] void emit(Form form, Operands... operands) {
        append(encode(form, operands...));
    }
    // The instruction that last wrote a register, if it could be left out and done as part of the next one instead.
    std::optional<Site> last_writer(Register reg) const;
    void erase(Site site) { words_.erase(words_.begin() + site / instruction_size); }
    void relocate_next(codegen::Relocation::Kind kind) { relocations.push_back(codegen::Relocation{offset(), kind}); }

    Site jump_later(Form form = Form::b);
    Site jump_later(Test test);
    // For a jump within one operation.
    Site skip_if(Test test);
    void bind(Site site, u32 destination);
    void bind_here(Site site) { bind(site, offset()); }
    void to_runtime(Form form, u32 routine);
    // Goes to the guest address in jump_target.
    void jump_through_table(Form form);

    // None of these changes the flags.
    void copy(Register to, Register from);
    void load_constant(Register to, u64 value);
    void load_guest_address(Register to, i64 distance);
    void load_vector_constant(Register to, u128 bits);
    // May overwrite x17.
    void add_constant(bool is_wide, Register to, Register from, i64 value);
    void shift(bool is_wide, Shift kind, Register to, Register from, unsigned count);
    void extend(Register to, Register from, unsigned bits, bool is_signed, bool is_wide = true);
    void set_if(Flag flag, Register to) { emit(Form::csinc, w, to, zero, zero, negate(flag)); }

    // These may overwrite x16 and x17. The first gives an address that one access of that size can take.
    Address reach(Address address, unsigned size);
    Register compute(Address address);
    // The form is the first of an ACCESS.
    void access(Form form, Register value, Address address);
    void place_literals();

    const Features features;
    std::vector<codegen::Relocation> relocations;

private:
    void append(u32 instruction);
    void load_literal(Form form, Register to, u128 bits);
    u32 write_literal(Form form, u128 bits);

    Span span_ = Span::Small;
    std::vector<u32> words_;
    codegen::LiteralPool vectors_;
    codegen::LiteralPool numbers_;
};

Form load_form(ir::Type type, unsigned size, bool is_signed = false);
Form store_form(ir::Type type, unsigned size);

// Writes the routines that all translated code shares.
codegen::Routines write_runtime(Assembler& as, const ir::StateLayout& layout, const codegen::Assignment& convention);
// These go between the IR's floating-point flags and control word, and FPSR and FPCR. The first overwrites x17.
void read_float_flags(Assembler& as, Register reg, const FloatRules& rules);
void mirror_float_flags(Assembler& as, Register reg);
void control_to_fpcr(Assembler& as, Register reg, const FloatRules& rules);

}  // namespace transom::host::aarch64
