// The part of instruction selection that is the same for every host. It hands each operation to the host's code for
// that family, and does whatever the host declines by calling the IR's own evaluate(). It also calls helpers, and
// keeps rare cases and stops out of line until the function's end.
#pragma once

#include <functional>

#include "codegen/allocator.h"
#include "codegen/backend.h"
#include "codegen/runtime_writer.h"

namespace transom::codegen {

class Selector : public Emitter, public Repertoire {
public:
    Allocator& allocator() { return allocator_; }
    void select(const ir::Inst& inst) final;

protected:
    Selector(const RegisterFile& registers, const Assignment& convention) : allocator_(*this, registers, convention) {}
    ~Selector() = default;

    // What a host supplies. A family declines an operation before it touches the allocator.
    virtual void start_operation(const ir::Inst&) {}
    virtual bool select_integer(const ir::Inst& inst) = 0;
    virtual bool select_float(const ir::Inst& inst) = 0;
    virtual bool select_vector(const ir::Inst& inst) = 0;
    virtual bool select_memory(const ir::Inst& inst) = 0;
    virtual bool select_x87(const ir::Inst& /*inst*/) { return false; }
    virtual bool select_control(const ir::Inst& inst) = 0;
    // These do not touch the allocator. Offsets are from the guest's state.
    virtual void load_from_state(Register to, i32 offset, ir::Type type) = 0;
    virtual void store_in_state(i32 offset, Location from, ir::Type type) = 0;
    virtual void store_number(i32 offset, u64 number) = 0;
    virtual void load_literal(Register to, const ir::Inst& literal) = 0;
    virtual Site jump_unless_zero(ir::Value value) = 0;
    // Calls the function with that helper_offset() on ControlBlock::operands. Of the registers that are `kept` it
    // changes only `result`, which may be no_register.
    virtual void call_helper(i64 function, Register result, Kept kept) = 0;
    // For a helper that has leaf_registers, and no result. Follows use_anywhere.
    virtual void call_leaf(const ir::Inst& /*inst*/) {}
    // For a host that traps floats. Follows the call_helper of an evaluation that may trap.
    virtual void stop_if_evaluation_trapped() {}
    // Captures the registers, with `key` as the offset that the side table describes.
    virtual void write_stop_stub(u32 key) = 0;
    // For procedures. From now on, the state is that far above the stack pointer.
    virtual void place_state(i32 distance) = 0;
    virtual void move_stack(i32 distance) = 0;
    // With no register, it calls the start of the runtime.
    virtual void call_native(Register target) = 0;
    virtual void jump_native(Register target) = 0;
    virtual void return_native() = 0;
    virtual void trap() = 0;

    void start_function(const ir::Function& function, CompileOptions options);
    void write_rare_cases();

    const ir::Inst& definition(ir::Value value) const { return (*function_)[value]; }
    std::optional<i64> constant_of(ir::Value value) const {
        return definition(value).op == ir::Op::constant ? std::optional(definition(value).immediate) : std::nullopt;
    }
    u128 bits_of_literal(ir::Value value) const { return function_->literals[definition(value).immediate]; }
    const FloatRules& float_rules() const { return function_->layout->floats; }
    Location where(ir::Value value) const { return allocator_.location(value); }
    i32 offset_of(Location cell) const;
    void use_anywhere(const ir::Inst& inst);
    // Whether the current store may span two pages, in a guest instruction that has already loaded. A host that wrote
    // the first part and then faulted would have the repeated instruction load that part.
    bool may_spoil_restart(const ir::Inst& store) const;

    // The jump leads to what `emit` writes. Within select(), that returns to where the operation's own code ends.
    void add_slow_path(Site jump, std::function<void()> emit) {
        slow_paths_.push_back({jump, std::move(emit), registers_in_use()});
    }
    // The slow paths that `emit` adds return to where its code ends.
    template <typename Emit>
    void with_slow_paths(Emit emit) {
        const size_t first = slow_paths_.size();
        emit();
        for (SlowPath& path : std::span(slow_paths_).subspan(first)) path.resume = path.resume.value_or(offset());
    }
    // What a helper that a slow path calls from here must keep.
    Kept registers_in_use() const;
    // Records a stop here. Its result goes to add_stop_stub, with the jump that is to lead there.
    u32 describe_stop(ir::StopReason reason, ir::Value detail = ir::no_value);
    void add_stop_stub(Site jump, u32 key) { stop_stubs_.push_back({jump, key}); }
    // Writes a call of evaluate(), which needs the operands where they are now.
    std::function<void()> evaluation(const ir::Inst& inst, Register result);

    Allocator allocator_;
    const ir::Function* function_ = nullptr;
    CompileOptions options_;

private:
    struct Argument {
        Location from;
        ir::Type type = ir::Type::I64;
    };
    using Arguments = std::array<Argument, 4>;
    struct SlowPath {
        Site site;
        std::function<void()> emit;
        Kept in_use;
        std::optional<u32> resume;
    };
    struct StopStub {
        Site site;
        u32 key;
    };

    bool select_in_family(const ir::Inst& inst);
    void select_helper(const ir::Inst& inst);
    Arguments locate(std::span<const ir::Value> values) const;
    void pass(const Arguments& arguments);
    void describe_evaluation(const ir::Inst& inst, const Arguments& operands);

    // In selector_frames.cpp.
    void select_procedure_step(const ir::Inst& inst);
    void enter_frame();
    void leave_frame(Register onward);
    void hand_on_stack_arguments(i32 size);
    void note_stage(i32 depth, bool has_saved);
    void transfer_saved(bool stores);
    void transfer(bool stores, Register reg, i32 offset);
    std::function<void()> evaluation_in_frame(const ir::Inst& inst, Register result);

    const SlowPath* current_path_ = nullptr;
    std::vector<SlowPath> slow_paths_;
    std::vector<StopStub> stop_stubs_;
};

}  // namespace transom::codegen
