// Chooses x86-64 instructions for IR operations, one at a time. Each family has a file.
#pragma once

#include "codegen/selector.h"
#include "host/x86_64/assembler.h"

namespace transom::host::x86_64 {

const codegen::RegisterFile& register_file(const Features& features);

class Selector final : public codegen::Selector {
public:
    Selector(Assembler& as, const codegen::Routines& runtime, const FloatTables& tables,
             const codegen::Assignment& convention)
        : codegen::Selector(register_file(as.features), convention), as_(as), runtime_(runtime), tables_(tables) {}

    void start_function(const ir::Function& function, codegen::CompileOptions options);
    void finish_function();

    bool has_code_for(const ir::Function& function, const ir::Inst& inst) const override;
    bool has_vector_registers() const override { return true; }
    bool has_wide_registers() const override { return as_.features.avx2; }

    u32 offset() const override { return as_.offset(); }
    void start_block(bool is_hot_loop) override;
    void move(codegen::Location to, codegen::Location from, ir::Type type) override;
    void test(const ir::Inst& branch) override;
    codegen::Site jump_if(bool outcome, codegen::Destination destination) override;
    codegen::Site jump(codegen::Destination destination) override { return jump({}, destination); }
    void bind(codegen::Site site, u32 destination) override {
        cleared_ = {};
        recent_ = {};
        as_.bind(site, destination);
    }
    void push_return(codegen::Location guest_address) override;
    codegen::Site call() override { return as_.call_later(); }
    void jump_indirect(codegen::Register target, bool is_call) override;
    void return_to(codegen::Register target) override;
    void stop(u64 pc, ir::StopReason reason, codegen::Location detail) override;

private:
    friend class FloatCorrector;
    friend class VectorSelector;

    using Location = codegen::Location;
    using Reg64 = Xbyak::Reg64;
    using Xmm = Xbyak::Xmm;

    // What the host's flags are known to say about a value.
    struct KnownFlags {
        enum class Kind : u8 { ZeroAndSign, LikeTest, Boolean, FloatOrder, Relation };
        ir::Value value = ir::no_value;
        ir::Type type = ir::Type::I64;
        Kind kind = Kind::ZeroAndSign;
        Flag if_true = Flag::NotEqual;          // For a boolean.
        ir::Value other = ir::no_value;         // What a float was compared with.
        ir::Value carry_source = ir::no_value;  // The addition or subtraction that has set the carry flag.
        // Two chains of additions can run side by side, one in each of these flags.
        ir::Value overflow_source = ir::no_value;  // The addition whose carry is in the overflow flag.
        ir::Value in_carry = ir::no_value;         // The 0 or 1 that the flag holds.
        ir::Value in_overflow = ir::no_value;
    };
    // The last high product or choice. If nothing has followed it, the one's low half is still in rax, and the other's
    // cmov can still be narrowed.
    struct Recent {
        ir::Value value = ir::no_value;
        u32 end = 0;
    };
    // The last vector load. If nothing has followed it, its only user can take it back and read the memory itself. The
    // side table's entry for the load then describes that instruction.
    struct Loaded {
        ir::Value value = ir::no_value;
        u32 start = 0;
        u32 end = 0;
        Memory memory;
    };
    // The last store of a zero vector to the state. If nothing has followed it, xmm15 is still zero.
    struct Cleared {
        u32 start = 0;
        u32 end = ~u32{0};
        std::optional<i32> neighbour;  // Where a store would have to go to be merged with it.
    };

    // selector.cpp: operands, and ways out of line.
    void start_operation(const ir::Inst& inst) override;
    void load_from_state(codegen::Register to, i32 offset, ir::Type type) override;
    void store_in_state(i32 offset, Location from, ir::Type type) override { store(as_.in_state(offset), from, type); }
    void store_number(i32 offset, u64 number) override;
    codegen::Site jump_unless_zero(ir::Value value) override;
    void call_helper(i64 function, codegen::Register result, codegen::Kept kept) override;
    void call_leaf(const ir::Inst& inst) override;
    void stop_if_evaluation_trapped() override;
    void write_stop_stub(u32 key) override;
    void load_literal(codegen::Register to, const ir::Inst& literal) override { load_literal(Reg64(to), literal); }
    void place_state(i32 distance) override { as_.state_start = {distance, Xbyak::Operand::RSP}; }
    void move_stack(i32 distance) override { as_.add(as_.rsp, distance); }
    void call_native(codegen::Register target) override;
    void jump_native(codegen::Register target) override { as_.jmp(Reg64(target)); }
    void return_native() override { as_.ret(); }
    void trap() override { as_.ud2(); }
    // The value as a sign-extended 32-bit immediate of an operation of that type.
    std::optional<i32> immediate_of(ir::Value value, ir::Type type) const;
    Reg64 use(ir::Value value) { return Reg64(allocator_.use(value)); }
    Xmm use_vector(ir::Value value) { return vector_register(allocator_.use(value)); }
    Reg64 result() { return Reg64(allocator_.result()); }
    Xmm vector_result() { return vector_register(allocator_.result()); }
    static Xmm vector_register(codegen::Register reg) { return Xmm(reg - codegen::first_vector_register); }
    static Xbyak::Reg32e sized(const Xbyak::Reg& reg, ir::Type type) {
        return Xbyak::Reg32e(reg.getIdx(), static_cast<int>(bits_in(type)));
    }
    static Xmm sized(const Xmm& reg, ir::Type type) {
        return type == ir::Type::V256 ? Xmm(reg.getIdx(), Xbyak::Operand::YMM, 256) : Xmm(reg.getIdx());
    }
    Xbyak::RegExp home_of(Location cell) const { return as_.state(offset_of(cell)); }
    // These follow use_anywhere. A literal goes to rax, and for in_register so does a value in memory.
    Source source(ir::Value value, unsigned bits);
    Reg64 in_register(ir::Value value);
    void copy(const Reg64& to, ir::Value value) {
        move(Location::in_register(to.getIdx()), where(value), ir::Type::I64);
    }
    // In memory it has only its own type's bytes.
    Source vector_source(ir::Value value, ir::Type read_as = ir::Type::V128);
    bool uses_wide_vectors();
    bool is_near(u64 guest_address) const;
    void load_literal(const Reg64& to, const ir::Inst& literal);
    void load_vector(const Xmm& to, const Xbyak::Address& from, ir::Type type);
    void store(Memory to, Location from, ir::Type type);
    void clear_vector(i32 offset);
    void store_vector(const Xbyak::Address& to, const Xmm& from, ir::Type type);
    void on_rare(Flag flag, std::function<void()> emit);
    void either(Flag flag, const std::function<void()>& if_set, const std::function<void()>& otherwise);
    // Needs the operands intact at this point.
    void evaluate_if(Flag flag, const ir::Inst& inst, const Xbyak::Reg& result);

    bool select_integer(const ir::Inst& inst) override;
    void select_arithmetic(const ir::Inst& inst);
    void operate(Opcode opcode, ir::Type type, codegen::Register to, ir::Value operand);
    bool select_mask(const ir::Inst& inst);
    void select_add_scaled(const ir::Inst& inst);
    void select_multiply(const ir::Inst& inst);
    void select_wide(const ir::Inst& inst);
    void select_shift(const ir::Inst& inst);
    void select_unary(const ir::Inst& inst);
    void select_count(const ir::Inst& inst);
    void select_three_operand(const ir::Inst& inst);
    void select_extension(const ir::Inst& inst);
    void select_insert(const ir::Inst& inst);
    void select_crc(const ir::Inst& inst);
    void select_choice(const ir::Inst& inst);
    void extend(const Reg64& to, const Source& from, unsigned bits, bool is_signed, ir::Type type);
    Flag compare(const ir::Inst& inst);

    void select_with_carry(const ir::Inst& inst);
    void load_carry(const ir::Inst& inst);
    std::optional<Flag> choose_chain(const ir::Inst& inst) const;
    void select_in_chain(const ir::Inst& inst, Flag chain);
    void select_known_carry(Flag chain);
    bool undoes(const ir::Inst& inst, ir::Value source) const;
    bool carry_tells_below(ir::Value a, ir::Value b, ir::Type type) const;
    bool is_same(ir::Value a, ir::Value b) const;

    bool select_float(const ir::Inst& inst) override;
    bool select_scalar_float(const ir::Inst& inst);
    void select_float_binary(const ir::Inst& inst, VectorForm single, VectorForm twice);
    void select_float_bitwise(const ir::Inst& inst);
    void select_fma(const ir::Inst& inst);
    void select_minimum(const ir::Inst& inst);
    void select_float_compare(const ir::Inst& inst);
    void order_floats(const ir::Inst& inst);
    Flag test_floats(const ir::Inst& branch);
    void select_relation(const ir::Inst& inst);
    void select_nan_repair(const ir::Inst& inst);
    void compare_floats(ir::Type type, bool signaling, const Xmm& a, const Source& b);
    void round_float(ir::Type type, const Xmm& to, const Xmm& from, Rounding rounding, bool raises_inexact);

    bool select_float_to_int(const ir::Inst& inst);
    void convert_away_from_zero(const ir::Inst& inst, const Reg64& to, const Xmm& value);
    void correct_integer_if(Flag flag, const ir::Inst& inst, const Reg64& to, const Xmm& value, bool is_converted);
    void select_int_to_float(const ir::Inst& inst);

    void select_float_state(const ir::Inst& inst);
    void select_set_flags(const ir::Inst& inst);
    void select_set_control(const ir::Inst& inst);
    Xbyak::RegExp float_table(u32 offset);

    // In float_corrections.cpp.
    bool needs_correction(const ir::Inst& inst) const;
    static bool can_correct_halves(const ir::Function& function, const ir::Inst& inst);
    static bool needs_no_look(const FloatRules& rules, const ir::Inst& inst);
    static bool fuses_canonically(const FloatRules& rules, const ir::Inst& inst);
    void select_canonical_lanes(const ir::Inst& inst);
    bool select_canonical_fused(const ir::Inst& inst);
    void make_lanes_canonical(ir::Lane lane, const Xbyak::Xmm& to, const Xbyak::Xmm& from);
    bool select_corrected(const ir::Inst& inst);

    bool select_vector(const ir::Inst& inst) override;
    static bool reaches_extras(const ir::Inst& inst);

    bool select_memory(const ir::Inst& inst) override;
    void use_address(const ir::Inst& inst);
    Memory memory_of(const ir::Inst& inst);
    void relocate_if_near(Memory used, unsigned immediate_size = 0);
    void select_load(const ir::Inst& inst);
    // For an operation whose very first instruction reads that many bytes of the value, and whose registers are chosen.
    Source take_back_load(ir::Value value, unsigned size, const Source& otherwise);
    void select_store(const ir::Inst& inst);
    void select_store_pair(const ir::Inst& inst);
    void select_atomic(const ir::Inst& inst);
    void select_masked(const ir::Inst& inst);
    void select_gather(const ir::Inst& inst);
    void select_vector_exchange(const ir::Inst& inst);

    bool select_x87(const ir::Inst& inst) override;

    bool select_control(const ir::Inst& inst) override;
    void select_verify_code(const ir::Inst& inst);
    void stop_if(Flag flag, ir::StopReason reason, ir::Value detail = ir::no_value);
    codegen::Site jump(std::optional<Flag> flag, codegen::Destination destination);

    Assembler& as_;
    const codegen::Routines& runtime_;
    const FloatTables& tables_;

    KnownFlags flags_;
    KnownFlags flags_before_;  // As they were when the current operation began.
    Flag tested_ = Flag::Equal;
    Cleared cleared_;
    Recent recent_;
    Loaded loaded_;
    std::optional<bool> uses_wide_vectors_;  // Once that has been asked of this function.
    bool has_clean_uppers_ = false;          // This block has executed vzeroupper.
};

}  // namespace transom::host::x86_64
