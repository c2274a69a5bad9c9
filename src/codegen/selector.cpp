#include "codegen/selector.h"

#include "support/bits.h"
#include "support/check.h"

namespace transom::codegen {

using ir::Op;
using ir::Type;
using ir::Value;

void Selector::start_function(const ir::Function& function, CompileOptions options) {
    function_ = &function;
    options_ = options;
    if (!options.frame) return;
    allocator_.start_procedure(options.frame->registers, options.frame->convention);
    options.frame->marks.clear();
    options.frame->stages.clear();
}

void Selector::write_rare_cases() {
    // A slow path may add others.
    for (size_t i = 0; i < slow_paths_.size() && offset() <= largest_procedure; ++i) {
        const SlowPath path = std::move(slow_paths_[i]);
        bind(path.site, offset());
        current_path_ = &path;
        path.emit();
        current_path_ = nullptr;
        if (path.resume) jump({.offset = path.resume});
    }
    for (const StopStub& stub : stop_stubs_) {
        bind(stub.site, offset());
        write_stop_stub(stub.key);
    }
    slow_paths_.clear();
    stop_stubs_.clear();
}

void Selector::select(const ir::Inst& inst) {
    start_operation(inst);
    with_slow_paths([&] {
        if (select_in_family(inst)) {
            if (inst.may_trap()) allocator_.record_stop(ir::StopReason::FloatTrap, ir::no_value, true);
            return;
        }
        if (inst.may_trap()) allocator_.keep_result_apart();
        check(inst.type != Type::V256, "a wide operation was not lowered");
        if (options_.evaluations) ++*options_.evaluations;
        use_anywhere(inst);
        evaluation(inst, inst.gives_value() ? allocator_.result() : no_register)();
        if (inst.may_trap()) stop_if_evaluation_trapped();
    });
    if (options_.frame && !is_computation(inst.op)) options_.frame->marks.push_back({offset(), inst.origin});
}

bool Selector::select_in_family(const ir::Inst& inst) {
    using enum ir::Family;
    if (computes_in_binary16(inst)) return false;
    switch (family_of(inst.op)) {
        case Integer: return select_integer(inst);
        case FloatArithmetic: return size_of(inst.type) >= sizeof(u128) ? select_vector(inst) : select_float(inst);
        case FloatOrder:
        case FloatInteger:
        case FloatBits:
        case FloatState:
        case Bitwise: return select_float(inst);
        case VectorArithmetic:
        case VectorShift:
        case VectorWidening:
        case VectorResize:
        case VectorLong:
        case VectorPairwise:
        case VectorAcross:
        case VectorWhole:
        case VectorMove:
        case VectorToInteger:
        case VectorFloat:
        case VectorSpecial: return select_vector(inst);
        case Memory: return select_memory(inst);
        case X87: return select_x87(inst);
        case Check:
        case Control: return select_control(inst);
        case Helper: select_helper(inst); return true;
        case Procedure: select_procedure_step(inst); return true;
        case Nothing:
        case Literal:
        case State:
        case Draft: break;
    }
    internal_error("the operation takes no code");
}

bool Selector::may_spoil_restart(const ir::Inst& store) const {
    const unsigned size = store.access().size;
    if (size == 1 || !store.may_stop() || options_.frame) return false;
    // Code moves by whole pages, so a fixed address keeps its alignment.
    const ir::Inst& base = definition(store.args[0]);
    const bool is_fixed =
        !store.args[1] && (!store.args[0] || base.op == ir::Op::constant || base.op == ir::Op::address);
    if (is_fixed && (static_cast<u64>(base.immediate) + store.immediate) % size == 0) return false;
    for (u32 i = allocator_.current(); i > 0 && (*function_)[i].origin == store.origin; --i) {
        if ((*function_)[i].op == ir::Op::load && (*function_)[i].may_stop()) return true;
    }
    return false;
}

void Selector::use_anywhere(const ir::Inst& inst) {
    for (const Value arg : inst.args) {
        if (arg) allocator_.use_anywhere(arg);
    }
}

Kept Selector::registers_in_use() const {
    if (current_path_) return current_path_->in_use;
    for (const Register reg : allocator_.file().vector.extra) {
        if (allocator_.state().registers[reg]) return Kept::All;
    }
    return Kept::AllButExtras;
}

u32 Selector::describe_stop(ir::StopReason reason, Value detail) {
    allocator_.record_stop(reason, detail);
    return offset();
}

Selector::Arguments Selector::locate(std::span<const Value> values) const {
    Arguments arguments{};
    for (size_t i = 0; i < values.size(); ++i) {
        const ir::Inst& operand = definition(values[i]);
        const Type read = operand.type == Type::V256 ? Type::V128 : operand.type;
        arguments[i] = {where(values[i]), operand.gives_float() ? read : Type::I64};
    }
    return arguments;
}

void Selector::pass(const Arguments& arguments) {
    for (i32 offset = CONTROL_OFFSET(operands); const auto& [from, type] : arguments) {
        if (from != Location{}) store_in_state(offset, from, type);
        offset += sizeof(u128);
    }
}

void Selector::select_helper(const ir::Inst& inst) {
    const bool is_conditional = inst.op == Op::call_helper_if;
    use_anywhere(inst);
    if (inst.helper().leaf_registers) return call_leaf(inst);
    const Register result = allocator_.result();
    if (!is_conditional) allocator_.keep_only(allocator_.convention().occupied());
    const auto call = [this, result, is_conditional,
                       arguments = locate(std::span(inst.args).subspan(is_conditional ? 1 : 0)),
                       function = helper_offset(inst.helper().function)] {
        pass(arguments);
        call_helper(function, result, is_conditional ? registers_in_use() : Kept::Pinned);
    };
    if (!is_conditional) return call();
    add_slow_path(jump_unless_zero(inst.args[0]), call);
    move(Location::in_register(result), where(inst.args[1]), Type::I64);
}

void Selector::describe_evaluation(const ir::Inst& inst, const Arguments& operands) {
    static_assert(offsetof(ir::Inst, origin) == sizeof(u32));
    store_number(CONTROL_OFFSET(evaluated), read_unaligned<u32>(&inst));
    store_number(CONTROL_OFFSET(evaluated.immediate), inst.immediate);
    pass(operands);
}

std::function<void()> Selector::evaluation(const ir::Inst& inst, Register result) {
    if (options_.frame) return evaluation_in_frame(inst, result);
    return [this, inst, result, operands = locate(inst.args)] {
        describe_evaluation(inst, operands);
        call_helper(helper_offset(evaluate_pending), no_register, registers_in_use());
        if (result == no_register) return;
        load_from_state(result, CONTROL_OFFSET(operands), inst.gives_float() ? inst.type : Type::I64);
    };
}

}  // namespace transom::codegen
