// Chooses x86-64 instructions for IR operations, one at a time. Each family has a file; whatever they all decline is
// done by calling the IR's own evaluate().
#pragma once

#include <functional>

#include "codegen/allocator.h"
#include "host/x86_64/assembler.h"

namespace transom::host::x86_64 {

const codegen::RegisterFile& register_file(const Features& features);

class Selector final : public codegen::Emitter {
public:
    Selector(Assembler& as, const Runtime& runtime, const codegen::Assignment& convention)
        : as_(as), runtime_(runtime), allocator_(*this, register_file(as.features), convention) {}

    codegen::Allocator& allocator() { return allocator_; }
    void start_function(const ir::Function& function, codegen::CompileOptions options);
    void finish_function();

    u32 offset() const override { return as_.offset(); }
    void start_block(bool is_hot_loop) override;
    void move(codegen::Location to, codegen::Location from, ir::Type type) override;
    void select(const ir::Inst& inst) override;
    void test(const ir::Inst& branch) override;
    codegen::Site jump_if(bool outcome, codegen::Destination destination) override;
    codegen::Site jump(codegen::Destination destination) override { return jump({}, destination); }
    void bind(codegen::Site site, u32 destination) override {
        cleared_ = {};
        as_.bind(site, destination);
    }
    void push_return(codegen::Location guest_address) override;
    codegen::Site call() override { return as_.call_later(); }
    void jump_indirect(codegen::Register target, bool is_call) override;
    void return_to(codegen::Register target) override;
    void stop(u64 pc, ir::StopReason reason, codegen::Location detail) override;

private:
    friend class VectorSelector;

    using Location = codegen::Location;
    using Reg64 = Xbyak::Reg64;
    using Xmm = Xbyak::Xmm;

    // What the host's flags are known to say about a value.
    struct KnownFlags {
        enum class Kind : u8 { ZeroAndSign, LikeTest, Boolean, FloatOrder };
        ir::Value value = ir::no_value;
        ir::Type type = ir::Type::I64;
        Kind kind = Kind::ZeroAndSign;
        Flag if_true = Flag::NotEqual;   // For a boolean.
        ir::Value other = ir::no_value;  // What a float was compared with.
    };
    // Code for a rare case, placed after the function. It returns to where the fast path ends.
    struct SlowPath {
        u32 site;
        std::function<void()> emit;
        bool keeps_extras;
        std::optional<u32> resume;
    };
    // The last store of a zero vector to the state. If nothing has followed it, xmm15 is still zero.
    struct Cleared {
        u32 start = 0;
        u32 end = ~u32{0};
        std::optional<i32> neighbour;  // Where a store would have to go to be merged with it.
    };
    struct StopStub {
        u32 site;
        u32 key;
    };

    // selector.cpp: operands, and ways out of line.
    const ir::Inst& definition(ir::Value value) const { return (*function_)[value]; }
    std::optional<i64> constant_of(ir::Value value) const;
    // The value as a sign-extended 32-bit immediate of an operation of that type.
    std::optional<i32> immediate_of(ir::Value value, ir::Type type) const;
    Location where(ir::Value value) const { return allocator_.location(value); }
    Reg64 use(ir::Value value) { return Reg64(allocator_.use(value)); }
    Xmm use_vector(ir::Value value) { return vector_register(allocator_.use(value)); }
    void use_anywhere(const ir::Inst& inst);
    Reg64 result() { return Reg64(allocator_.result()); }
    Xmm vector_result() { return vector_register(allocator_.result()); }
    static Xmm vector_register(codegen::Register reg) { return Xmm(reg - codegen::first_vector_register); }
    static Xbyak::Reg32e sized(const Xbyak::Reg& reg, ir::Type type) {
        return Xbyak::Reg32e(reg.getIdx(), static_cast<int>(bits_in(type)));
    }
    Xbyak::RegExp home_of(Location cell) const { return as_.state(codegen::offset_of(cell.index, *function_->layout)); }
    // These follow use_anywhere. A literal goes to rax, and for in_register so does a value in memory.
    Source source(ir::Value value, unsigned bits);
    Reg64 in_register(ir::Value value);
    void copy(const Reg64& to, ir::Value value) {
        move(Location::in_register(to.getIdx()), where(value), ir::Type::I64);
    }
    // In memory it has only its own type's bytes.
    Source vector_source(ir::Value value);
    bool is_near(u64 guest_address) const;
    void load_literal(const Reg64& to, const ir::Inst& literal);
    void load_vector(const Xmm& to, const Xbyak::Address& from, ir::Type type);
    void store(const Xbyak::RegExp& to, Location from, ir::Type type);
    void clear_vector(i32 offset);
    void store_vector(const Xbyak::Address& to, const Xmm& from, ir::Type type);
    void on_rare(Flag flag, std::function<void()> emit);
    bool keeps_extras() const;
    // Both need the operands intact at this point.
    std::function<void()> evaluation(const ir::Inst& inst, codegen::Register result);
    void evaluate_if(Flag flag, const ir::Inst& inst, const Xbyak::Reg& result);
    void call_with(decltype(ir::Helper::function) function, std::span<const std::pair<Location, ir::Type>> arguments);

    // Each family declines an operation before it touches the allocator.
    bool select_integer(const ir::Inst& inst);
    void select_arithmetic(const ir::Inst& inst);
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

    bool select_float(const ir::Inst& inst);
    void select_float_binary(const ir::Inst& inst, VectorForm single, VectorForm twice);
    void select_float_bitwise(const ir::Inst& inst);
    void select_fma(const ir::Inst& inst);
    void select_minimum(const ir::Inst& inst);
    void select_float_compare(const ir::Inst& inst);
    void order_floats(const ir::Inst& inst);
    Flag test_floats(const ir::Inst& branch);
    void select_relation(const ir::Inst& inst);
    void select_float_to_int(const ir::Inst& inst);
    void select_int_to_float(const ir::Inst& inst);
    void select_nan_repair(const ir::Inst& inst);
    void select_float_state(const ir::Inst& inst);
    void compare_floats(ir::Type type, bool signaling, const Xmm& a, const Source& b);
    void round_float(ir::Type type, const Xmm& to, const Xmm& from, Rounding rounding, bool raises_inexact);

    bool select_vector(const ir::Inst& inst);
    static bool reaches_extras(const ir::Inst& inst);

    bool select_memory(const ir::Inst& inst);
    void use_address(const ir::Inst& inst);
    Xbyak::Address address_of(const ir::Inst& inst, unsigned bits);
    void select_load(const ir::Inst& inst);
    void select_store(const ir::Inst& inst);
    void select_store_pair(const ir::Inst& inst);
    void select_atomic(const ir::Inst& inst);

    bool select_control(const ir::Inst& inst);
    void select_helper(const ir::Inst& inst);
    void select_verify_code(const ir::Inst& inst);
    void stop_if(Flag flag, ir::StopReason reason, ir::Value detail = ir::no_value);
    codegen::Site jump(std::optional<Flag> flag, codegen::Destination destination);

    Assembler& as_;
    const Runtime& runtime_;
    codegen::Allocator allocator_;
    const ir::Function* function_ = nullptr;
    codegen::CompileOptions options_;

    KnownFlags flags_;
    KnownFlags flags_before_;  // As they were when the current operation began.
    Flag tested_ = Flag::Equal;
    Cleared cleared_;
    const SlowPath* current_path_ = nullptr;
    std::vector<SlowPath> slow_paths_;
    std::vector<StopStub> stop_stubs_;
};

}  // namespace transom::host::x86_64
