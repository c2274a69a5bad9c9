#include "instrument/weaver.h"

#include <algorithm>

#include "instrument/threads.h"

namespace transom::instrument {

using guest::Flow;
using ir::Condition;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

constexpr ir::Access own_word{.trusted = true};

bool wants_address(const Action& action) {
    return std::ranges::count(action.values, tool::Value::Kind::AccessAddress, &tool::Value::kind) > 0;
}

bool may_observe(const ir::Inst& inst) { return inst.may_stop() || inst.op == Op::call_helper; }

}  // namespace

Flow Weaver::lift(std::span<const u8> bytes) {
    if (std::ranges::count(plan_.actions, Action::Kind::Append, &Action::kind) > 0) {
        buffer_next_ = field(INLINE_OFFSET(buffer_next));
        stop_if(ir_.compare(Condition::Above, buffer_next_, field(INLINE_OFFSET(buffer_limit))),
                ToolStop::BufferIsFull);
    }
    if (plan_.pending) set_field(INLINE_OFFSET(pending), reinterpret_cast<u64>(plan_.pending));
    if (slots_.tally) tally_base_ = ir_.get(*slots_.tally);
    auto first = plan_.actions.begin();
    for (size_t i = 0; i < plan_.ends.size(); ++i) {
        const auto last = std::find_if(first, plan_.actions.end(), [i](const Action& a) { return a.instruction != i; });
        lift_instruction(i, bytes.subspan(i ? plan_.ends[i - 1] : 0), {std::exchange(first, last), last});
    }
    if (redispatch_) {
        const auto [a, b, c, d] = redispatch_->args;
        ir_.set_origin(plan_.address + plan_.bytes.size());
        ir_.emit(Op::stop_if, redispatch_->type, {a, b, c}, redispatch_->options, redispatch_->immediate);
    }
    ir_.set_origin(pc_);
    flow_.length = plan_.bytes.size();
    return flow_;
}

void Weaver::lift_instruction(size_t index, std::span<const u8> bytes, std::span<const Action> actions) {
    const bool is_last = index + 1 == plan_.ends.size();
    pc_ = plan_.address + (index ? plan_.ends[index - 1] : 0);
    ir_.set_origin(pc_);
    if (is_last && plan_.ends_in_return && slots_.watched_stack_pointer) {
        const Value height =
            ir_.sub(ir_.get(*slots_.watched_stack_pointer), field(INLINE_OFFSET(lowest_wrapped_frame)));
        stop_if(ir_.compare(Condition::BelowEqual, height, field(INLINE_OFFSET(wrapped_span))),
                ToolStop::WrappedReturn);
    }
    addresses_.clear();
    const auto prepare = [&](const Action& action) {
        if (addresses_.empty() && wants_address(action)) {
            addresses_ = finder_.build_addresses(ir_, pc_, bytes, plan_.mode);
        }
    };
    for (const Action& action : actions) {
        if (!action.comes_before() || plan_.extent == engine::Instrumenter::Extent::Retry) continue;
        prepare(action);
        perform(action);
    }
    std::ranges::for_each(actions, prepare);

    // An instruction that shows its accesses has no branch inside, and a repeated one goes one element at a time.
    const bool may_run_at_once = is_last && plan_.ends_in_repetition && std::ranges::none_of(actions, wants_address);
    std::vector<ir::Builder::ShownAccess> shown;
    ir_.show_accesses_in(may_run_at_once ? nullptr : &shown);
    const size_t first = ir_.function().insts.size();
    flow_ = guest_.lift(ir_, pc_, bytes, plan_.mode);
    ir_.show_accesses_in(nullptr);
    take_over_exits(first);

    if (flow_.kind != Flow::Kind::StopAt) advance_tally(index);
    if (is_last) add_counts();
    if (flow_.kind == Flow::Kind::StopAt) return;
    ir_.set_origin(pc_ + flow_.length);
    for (const Action& action : actions) {
        if (!action.comes_before()) perform(action);
    }
}

// An instruction's own way out, which is rare, would leave the block unfinished.
void Weaver::take_over_exits(size_t first) {
    ir::Function& function = ir_.function();
    for (ir::Inst& inst : std::span(function.insts).subspan(first)) {
        if (inst.op == Op::stop_if && inst.immediate == static_cast<i64>(ir::StopReason::Redispatch)) {
            // At its own address, the instruction is to run again.
            static_assert(ToolStop::EarlyExit == ToolStop{}, "a stop with no detail has 0");
            const bool is_complete = function.origin_of(inst) != pc_;
            if (is_complete) redispatch_ = std::exchange(inst, {});
            if (!is_complete) inst.immediate = static_cast<i64>(ir::StopReason::Tool);
        }
    }
}

void Weaver::advance_tally(size_t index) {
    u64 amount = 0;
    for (const Addition& addition : plan_.tallied) amount += addition.sum_of_first(index + 1);
    ir::Function& function = ir_.function();
    if (amount == static_cast<u64>(function[tally_step_].immediate)) return;
    // A step that nothing has had a chance to see can take this instruction in.
    if (tally_step_ && std::ranges::none_of(std::span(function.insts).subspan(tally_step_), may_observe)) {
        function[tally_step_].immediate = static_cast<i64>(amount);
        return;
    }
    tally_step_ = ir_.emit(Op::add_scaled, Type::I64, {ir::no_value, tally_base_}, 0, static_cast<i64>(amount));
    ir_.set(*slots_.tally, tally_step_);
}

void Weaver::add_counts() {
    if (tally_step_) tally_base_ = tally_step_;
    Value far_counters = ir::no_value;
    for (const Addition& addition : plan_.additions) {
        const u64 without_last = addition.sum_of_first(plan_.ends.size() - 1);
        ir::Operand amount = flow_.kind == Flow::Kind::StopAt ? without_last : addition.sum_of_first(plan_.ends.size());
        if (plan_.ends_in_repetition) amount = ir_.select(flow_.value, without_last, amount);
        const auto index = static_cast<u32>(addition.counter);
        if (index < near_counter_count) {
            const size_t offset =
                INLINE_OFFSET(near_counters) + (index * counter_parts + plan_.counter_part) * sizeof(u64);
            set_field(offset, ir_.add(field(offset), amount));
            continue;
        }
        if (!far_counters) far_counters = field(INLINE_OFFSET(far_counters));
        const ir::Address counter{far_counters, index * i64{sizeof(u64)}};
        ir_.store(Type::I64, own_word, counter, ir_.add(ir_.load(Type::I64, own_word, counter), amount));
    }
    if (plan_.pending) set_field(INLINE_OFFSET(pending), 0);
}

void Weaver::perform(const Action& action) {
    if (action.kind == Action::Kind::Mark) {
        if (*action.flag) return;
        ir_.store(Type::I64, {.size = 1, .trusted = true}, {ir_.constant(reinterpret_cast<i64>(action.flag))}, 1);
    } else if (action.kind == Action::Kind::Append) {
        for (i64 offset = 0; const tool::Value value : action.values) {
            ir_.store(Type::I64, own_word, {buffer_next_, std::exchange(offset, offset + sizeof(u64))}, build(value));
        }
        buffer_next_ = ir_.add(buffer_next_, action.values.size() * sizeof(u64));
        set_field(INLINE_OFFSET(buffer_next), buffer_next_);
    } else {
        call(action);
    }
}

void Weaver::call(const Action& action) {
    std::array<ir::Operand, 4> operands;
    const auto arguments = std::span(action.values).first(action.values.size() - (action.relation ? 2 : 0));
    std::ranges::transform(arguments, operands.begin(), [this](tool::Value value) { return build(value); });
    const bool takes_context = action.call->helper.reach == ir::Helper::Reach::Slots;
    if (takes_context) set_field(guest_.layout().pc_offset, action.comes_before() ? ir_.address(pc_) : build_target());
    if (action.call->guarded_callee) {
        set_field(INLINE_OFFSET(callee), action.call->guarded_callee | u64{action.tool} << callee_bits);
    }
    if (slots_.tally) set_field(INLINE_OFFSET(shown_tally), tally_base_);
    if (action.relation) {
        const ir::Operand first = arguments.empty() ? ir::Operand(0) : operands[0];
        const Value result =
            ir_.call_helper_if(build_condition(action), action.call->helper, first, operands[1], operands[2]);
        // Such a call is dropped unless its result is wanted.
        return set_field(INLINE_OFFSET(callee), result);
    }
    ir_.call_helper(action.call->helper, operands);
    if (takes_context) stop_if(field(INLINE_OFFSET(is_redirected)), ToolStop::Redirect);
}

Value Weaver::build_condition(const Action& action) {
    // By tool::Condition::Relation.
    constexpr std::array conditions{Condition::Equal,      Condition::NotEqual, Condition::Below,
                                    Condition::AboveEqual, Condition::NoBits,   Condition::AnyBits};
    const Value a = build(action.values.end()[-2]);
    return ir_.compare(conditions[*action.relation], a, build(action.values.back()));
}

Value Weaver::build(tool::Value value) {
    using Kind = tool::Value::Kind;
    switch (value.kind) {
        case Kind::Constant: return ir_.constant(static_cast<i64>(value.number));
        case Kind::InRegister: {
            const Value whole = ir_.get(value.number);
            return ir_[whole].gives_float() ? ir_.emit(Op::bits_of, Type::F64, {whole}) : whole;
        }
        case Kind::InVariable: return ir_.load(Type::I64, own_word, {ir_.constant(static_cast<i64>(value.number))});
        case Kind::AccessAddress: return addresses_[value.number];
        case Kind::Taken:
            if (flow_.kind == Flow::Kind::Branch) return ir_.compare(Condition::NotEqual, flow_.value, 0);
            return ir_.constant(flow_.kind >= Flow::Kind::Jump && flow_.kind <= Flow::Kind::Return ? 1 : 0);
        default: return build_target();
    }
}

Value Weaver::build_target() {
    if (flow_.kind >= Flow::Kind::Jump && flow_.kind <= Flow::Kind::Return) {
        return ir_.bit_and(flow_.value, ~u64{guest_.layout().ignored_pc_bits});
    }
    const Value next = ir_.address(pc_ + flow_.length);
    return flow_.kind == Flow::Kind::Branch ? ir_.select(flow_.value, ir_.address(flow_.target), next) : next;
}

void Weaver::stop_if(Value condition, ToolStop why) {
    ir_.stop_if(condition, ir::StopReason::Tool, static_cast<u8>(why));
}

}  // namespace transom::instrument
