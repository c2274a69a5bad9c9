#include "jit/lowering.h"

#include "jit/arguments.h"
#include "jit/division.h"

namespace transom::jit {
namespace {

using codegen::no_register;
using codegen::Register;

class Lowering {
public:
    Lowering(const Body& body, std::span<const Trace> traces, const Storage& storage, LoweringOptions options,
             ir::Builder& ir)
        : body_(body),
          traces_(traces),
          storage_(storage),
          abi_(*storage.frame.abi),
          options_(options),
          ir_(ir),
          values_(body.locals.size()) {}

    JumpTables run() {
        for (const Trace& trace : traces_) lower(trace);
        return std::move(tables_);
    }

private:
    struct Pass {
        Register reg;
        ir::Value value;
    };

    void lower(const Trace& trace) {
        const BlockId id = ir_.start_block(&trace - traces_.data());
        ir::Block& block = ir_.function().blocks[id];
        block.is_entry = trace.is_in_table;
        block.dead = ir::SlotSet::all() - trace.live;
        block.frequency = trace.weight;
        first_value_ = block.begin;
        if (id == 0) enter();
        for (size_t i = 0; block.end == block.begin; ++i) {
            const TraceStep& step = trace.steps[i];
            ir_.set_origin(step.origin);
            if (step.op == Op::argument) {
                arguments_.push_back(&step);
            } else if (step.op == Op::dispatch) {
                dispatch(read(step.args[0]), trace.table);
            } else if (step.op == Op::tail_invoke) {
                const ir::Value target = step.args[0] ? read(step.args[0]) : entry_of(step.immediate);
                ir_.end_block(Op::leave_for, ir::Operand(), pass_arguments(step, target));
            } else if (step.op == Op::fork || has(step.op, ir::EndsBlock)) {
                lower_exit(step);
            } else {
                write(step, compute(step));
            }
        }
    }

    ir::Type type_in_frame(Local local) const {
        return is_float(body_.locals[local].type) ? ir::Type::F64 : ir::Type::I64;
    }

    ir::Value read(Local local) {
        const LocalInfo& info = body_.locals[local];
        if (!local) return ir::no_value;
        if (body_.is_constant(local)) {
            return is_float(info.type) ? ir_.float_constant(ir_type(info.type), info.bits)
                                       : ir_.constant(static_cast<i64>(info.bits));
        }
        if (values_[local] < first_value_) {
            const Storage::Place place = storage_.places[local];
            values_[local] = place.slot != codegen::no_slot ? ir_.get(place.slot)
                                                            : ir_.load_state(type_in_frame(local), 8, place.offset);
        }
        return values_[local];
    }

    void write(const TraceStep& step, ir::Value value) {
        values_[step.result] = value;
        if (!step.is_kept) return;
        const Storage::Place place = storage_.places[step.result];
        place.slot != codegen::no_slot ? ir_.set(place.slot, value)
                                       : ir_.store_state(type_in_frame(step.result), 8, place.offset, value);
    }

    ir::Value compute(const Step& step) {
        const ir::Value a = read(step.args[0]), b = read(step.args[1]), c = read(step.args[2]), d = read(step.args[3]);
        const std::optional<i64> number = ir_.constant_of(b);
        switch (step.op) {
            case Op::copy: return a;
            case Op::receive: return received(parameters_[step.immediate], step.type);
            case Op::invoke: return call(step, a);
            case Op::stack_area:
                return ir_.add(ir_.emit(Op::state_address, ir::Type::I64), storage_.stack_areas + step.immediate);
            case Op::entry_of: return entry_of(step.immediate);
            case Op::load_acquire: {
                const ir::Value loaded = load_aligned(step.access().size, {a});
                ir_.fence(ir::fence_order::load_load | ir::fence_order::load_store);
                return loaded;
            }
            case Op::load: return ir_.load(step.type, step.access(), {a, step.immediate});
            case Op::store: ir_.store(step.type, step.access(), {a, step.immediate}, c); return ir::no_value;
            case Op::select: return ir_.select(ir_.compare(step.condition(), a, b, step.type), c, d);
            case Op::add:
                // Only a displacement that is sign-extended can merge with others.
                if (number) return ir_.add(a, sign_extend(*number, bits_in(step.type)), step.type);
                break;
            case Op::mul:
                for (const auto& [value, factor] : {std::pair(a, number), std::pair(b, ir_.constant_of(a))}) {
                    if (factor != 3 && factor != 5 && factor != 9) continue;
                    return ir_.address_of({value, 0, value, static_cast<u8>(std::countr_zero<u64>(*factor - 1))},
                                          step.type);
                }
                break;
            default:
                if (!has(step.op, ir::Divides) || !number || !options_.avoids_division) break;
                if (const ir::Value result = divide_by_constant(ir_, step.op, step.type, a, *number)) return result;
        }
        return ir_.emit(step.op, step.type, {a, b, c, d}, step.options, step.immediate);
    }

    // Every host does this in one access. MIPS makes any other in parts.
    ir::Value load_aligned(u8 size, const ir::Address& address) {
        return ir_.load(ir::Type::I64, {.size = size, .aligned = true, .trusted = true}, address);
    }

    ir::Value entry_of(i64 function) {
        return load_aligned(sizeof(void*), {ir_.constant(reinterpret_cast<i64>(options_.entries + function))});
    }

    void dispatch(ir::Value index, const std::vector<u32>& targets) {
        const std::vector<u64>& addresses = tables_.try_emplace(targets, targets.size()).first->second;
        const ir::Value start = ir_.constant(reinterpret_cast<i64>(addresses.data()));
        const ir::Value address = load_aligned(sizeof(u64), {start, 0, index, 3});
        // To the IR, an indirect jump needs every slot.
        ir::SlotSet dead = ir::SlotSet::below(storage_.slots.size());
        for (const u32 target : targets) dead = dead - traces_[target].live;
        for (const ir::Slot slot : dead) ir_.discard(slot);
        ir_.end_block(Op::jump_indirect, address);
    }

    void lower_exit(const TraceStep& step) {
        const ir::Edge edge{.block = static_cast<BlockId>(step.immediate), .probability = step.probability};
        if (step.op == Op::jump) return ir_.end_block(Op::jump, edge);
        const ir::Value operand = read(step.args[0]);
        if (step.op == Op::fork) {
            const ir::Value holds = ir_.compare(step.condition(), operand, 0, step.type);
            return ir_.constant_of(holds) == 1 ? ir_.end_block(Op::jump, edge) : ir_.branch(holds, edge);
        }
        if (operand) pass({result_register(step.type), as_passed(operand, step.type, result_register(step.type))});
        ir_.end_block(step.op == Op::give_back ? Op::leave : Op::trap, ir::Operand());
    }

    void enter() {
        ir_.emit(Op::enter, ir::Type::I64);
        parameters_.resize(body_.signature.parameters.size());
        for (const bool on_stack : {false, true}) {
            ArgumentPlacer placer(abi_);
            for (size_t i = 0; i < parameters_.size(); ++i) {
                const ir::Type type = ir_type(body_.signature.parameters[i]);
                const ArgumentPlacer::Place place = placer.next(type);
                if ((place.reg == no_register) != on_stack) continue;
                const bool as_integer = is_integer(type) || place.is_integer_register();
                parameters_[i] =
                    ir_.emit(Op::parameter, as_integer ? ir::Type::I64 : type, {}, place.reg, place.offset);
            }
        }
    }

    Register result_register(ir::Type type) const { return is_integer(type) ? abi_.integer_result : abi_.float_result; }

    ir::Value received(ir::Value value, ir::Type type) {
        if (is_integer(type)) return ir_.zero_extend(value, bits_in(type));
        return ir_[value].gives_float() ? value : ir_.emit(Op::from_bits, type, {value});
    }

    ir::Value as_passed(ir::Value value, ir::Type type, Register reg) {
        if (type == ir::Type::I32 && options_.sign_extends_words) return ir_.sign_extend(value, 32);
        if (is_integer(type) || reg == no_register) return value;
        if (reg < codegen::first_vector_register) return ir_.emit(Op::bits_of, type, {value});
        return type == ir::Type::F32 && abi_.boxes_singles ? ir_.emit(Op::nan_box, ir::Type::F64, {value}) : value;
    }

    void pass(Pass what) {
        ir_.emit(Op::pass, ir_[what.value].gives_float() ? ir::Type::F64 : ir::Type::I64, {what.value}, what.reg);
    }

    // Gives the size of those on the stack.
    i32 pass_arguments(const Step& step, ir::Value target) {
        std::vector<Pass> passes;
        ArgumentPlacer placer(abi_);
        for (const Step* const argument : arguments_) {
            const ArgumentPlacer::Place place = placer.next(argument->type, argument->options);
            const ir::Value value = as_passed(read(argument->args[0]), argument->type, place.reg);
            if (place.reg != no_register) {
                passes.push_back({place.reg, value});
            } else {
                ir_.store_state(is_integer(argument->type) ? ir::Type::I64 : argument->type, 8, place.offset, value);
            }
        }
        arguments_.clear();
        if (target) passes.push_back({abi_.call_target, target});
        if (step.options && abi_.float_count != no_register) {
            passes.push_back({abi_.float_count, ir_.constant(static_cast<i64>(placer.float_count()))});
        }
        for (const Pass& each : passes) pass(each);
        return placer.stack_size();
    }

    ir::Value call(const Step& step, ir::Value target) {
        pass_arguments(step, target);
        const ir::Value result =
            ir_.emit(Op::call_native, is_integer(step.type) ? ir::Type::I64 : step.type, {},
                     step.result ? result_register(step.type) : no_register, target ? 0 : step.immediate + 1);
        return step.result ? received(result, step.type) : ir::no_value;
    }

    const Body& body_;
    std::span<const Trace> traces_;
    const Storage& storage_;
    const codegen::Abi& abi_;
    const LoweringOptions options_;
    ir::Builder& ir_;
    std::vector<ir::Value> values_;  // What each local holds, if that is from this block.
    u32 first_value_ = 0;
    std::vector<ir::Value> parameters_;
    std::vector<const Step*> arguments_;
    JumpTables tables_;
};

}  // namespace

JumpTables lower(const Body& body, std::span<const Trace> traces, const Storage& storage, LoweringOptions options,
                 ir::Builder& ir) {
    return Lowering(body, traces, storage, options, ir).run();
}

}  // namespace transom::jit
