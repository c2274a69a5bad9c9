#include "writer.h"
#include "random_rules.h"

#include <cstring>

#include "ir/verifier.h"
#include "support/check.h"

namespace transom::random_ir {

using ir::Op;
using ir::Type;
using ir::Value;

namespace {

std::vector<Op> members_of(ir::Family family) {
    std::vector<Op> members;
    for (const Op op : ir::all_operations) {
        if (is_in(op, family)) members.push_back(op);
    }
    return members;
}

const std::vector<Op> integer_operations = members_of(ir::Family::Integer);
const std::vector<Op> float_operations = members_of(ir::Family::FloatArithmetic);

// The type of the slots that can hold a value.
Type home_of(Type type) { return is_integer(type) ? Type::I64 : is_vector(type) ? Type::V128 : Type::F64; }

}  // namespace

Writer::Writer(Program& program, u64 seed) : program_(program), random_(seed) {
    float_rarity_ = one_of({2, 5, 1000});
    program.layout.floats = random_rules(random_.bits());
    // Hosts differ in the flags that come with an overflow or underflow that traps.
    if (program.layout.floats == sse_float_rules && one_in(3)) program.traps = random_.bits() & float_flag::of_operands;
    for (unsigned count = one_of({3, 6, 16, 64}); count > 0; --count) {
        slots_[Type::I64].push_back(below(slot::floats));
        slots_[Type::F64].push_back(slot::floats + below(slot::vectors - slot::floats));
        slots_[Type::V128].push_back(slot::vectors + below(slot::data - slot::vectors));
    }
    for (const auto& [type, slots] : slots_) last_written_[type] = slots[0];
}

ir::Slot Writer::slot_for(Type type) {
    const std::vector<ir::Slot>& slots = slots_[home_of(type)];
    return one_in(3) ? last_written_[home_of(type)] : slots[below(slots.size())];
}

void Writer::start_instruction(u64 pc) {
    pc_ = pc;
    function_ = &program_.instructions[pc];
    *function_ = {.layout = &state_layout(), .pc = pc, .insts = {ir::Inst{}}, .blocks = {{.begin = 1, .pc = pc}}};
    values_.clear();
}

void Writer::end_instruction(Op op, Value a, Value b, i64 immediate) {
    function_->blocks[0].end = emit(op, Type::I64, {a, b}, 0, immediate) + 1;
    if (const auto error = find_error(*function_)) internal_error(*error);
}

Value Writer::hand_over(Value value, Type type) {
    if (one_in(2) || type == Type::F32) return value;
    put(value, type);
    end_instruction(Op::jump, {}, {}, edge_to(pc_ + 1));
    start_instruction(pc_ + 1);
    return get(last_written_[home_of(type)]);
}

i64 Writer::edge_to(u64 pc) {
    function_->edges.push_back({.pc = pc});
    return std::ssize(function_->edges) - 1;
}

Value Writer::emit(Op op, Type type, std::array<Value, 4> args, u16 options, i64 immediate) {
    function_->insts.push_back({op, type, options, 0, args, immediate});
    return static_cast<Value>(function_->insts.size() - 1);
}

void Writer::put(Value value, Type type) {
    if (!is_integer(type) && !is_vector(type) && one_in(3)) {
        const ir::FloatOptions lane{.lane = type == Type::F32 ? ir::Lane::F32 : ir::Lane::F64};
        value = one_in(2)
                    ? emit(Op::vkeep_low, Type::V128, {value}, std::bit_cast<u16>(lane))
                    : emit(Op::vinsert_low, Type::V128, {float_leaf(Type::V128), value}, std::bit_cast<u16>(lane));
        type = Type::V128;
    }
    if (type == Type::F32) value = emit(Op::nan_box, Type::F64, {value});
    const ir::Slot slot = last_written_[home_of(type)] = slot_for(type);
    set(slot, value);
    if (type == Type::V256) set(state_layout().slots[slot].upper, emit(Op::vupper, Type::V128, {value}));
    if (type == Type::V128 && one_in(2)) set(state_layout().slots[slot].upper, literal(type, 0));
}

Value Writer::literal(Type type, u128 bits) {
    function_->literals.push_back(bits);
    return emit(Op::float_constant, type, {}, 0, std::ssize(function_->literals) - 1);
}

Value Writer::remember(Value value, Type type) { return values_[type].emplace_back(value); }

Value Writer::recall(Type type) {
    const std::vector<Value>& values = values_[type];
    return !values.empty() && one_in(4) ? values[below(values.size())] : ir::no_value;
}

Value Writer::integer(unsigned depth) {
    if (const Value known = recall(Type::I64)) return known;
    const Value value = depth == 0                  ? integer_leaf()
                        : one_in(3 * float_rarity_) ? integer_from_float(below(depth))
                        : one_in(3)                 ? integer_idiom(below(depth))
                                                    : integer_operation(below(depth));
    return remember(value, Type::I64);
}

Value Writer::integer_leaf() {
    if (!one_in(3)) return get(slot_for(Type::I64));
    if (one_in(12)) return address(program_.data + below(data_size));
    const u64 small = below(5) - u64{1};
    return number(
        one_of<u64>({0, small, below(66), 0xff, 0xffff'ffff, u64(i32(random_.integer())), random_.integer()}));
}

std::array<Value, 2> Writer::comparands(unsigned depth) {
    const Value first = integer(depth);
    if (one_in(4)) return {emit(Op::sign_extend, Type::I64, {first}, 32), integer_idiom(0)};
    return {first, one_in(3) ? number(0) : integer(depth)};
}

Value Writer::integer_operation(unsigned depth) {
    const Op op = one_in(2) ? integer_operations[below(integer_operations.size())]
                            : one_of({Op::add, Op::add, Op::sub, Op::bit_and, Op::bit_or, Op::bit_xor, Op::shl, Op::shr,
                                      Op::sar, Op::sign_extend, Op::zero_extend, Op::compare, Op::select});
    if (!is_pure(op)) return integer_leaf();
    std::array<Value, 4> args{};
    for (size_t i = 0; i < std::strlen(info(op).operands); ++i) args[i] = integer(depth);
    switch (op) {
        case Op::add_scaled:
            if (one_in(4)) args[0] = ir::no_value;
            return emit(op, integer_type(), args, below(4), one_in(2) ? 0 : static_cast<i32>(random_.integer()));
        case Op::mul_high_signed:
        case Op::mul_high_unsigned: {
            const Value high = emit(op, Type::I64, args);
            return one_in(2) ? high : emit(Op::bit_xor, Type::I64, {high, emit(Op::mul, integer_type(), args)});
        }
        case Op::sign_extend: return emit(op, integer_type(), args, one_of({8, 16, 32, 32}));
        case Op::zero_extend: return emit(op, Type::I64, args, one_of({8, 16, 32, 32}));
        case Op::insert_low: return emit(op, Type::I64, args, one_of({8, 16}));
        case Op::crc32c:
            return emit(op, Type::I64, {emit(Op::zero_extend, Type::I64, {args[0]}, 32), args[1]}, 8 << below(4));
        case Op::add_carry:
        case Op::sub_borrow:
        case Op::carry_out:
        case Op::borrow_out: return carry_chain(op, args);
        case Op::compare:
        case Op::select:
            std::ranges::copy(comparands(depth), args.begin());
            return emit(op, integer_type(), args, condition());
        default: return emit(op, integer_type(), args);
    }
}

// A host may pass the carry from one link to the next in its flags.
Value Writer::carry_chain(Op op, std::array<Value, 4> args) {
    const Type usual = integer_type();
    const auto type = [&] { return one_in(8) ? integer_type() : usual; };
    auto& [a, b, c, d] = args;
    if (one_in(2)) c = emit(Op::add, type(), {c, one_in(8) ? b : d});
    if (one_in(3)) d = emit(Op::compare, type(), {std::exchange(c, number(0)), d}, condition());
    while (one_in(2)) {
        const bool adds = one_in(2);
        const Value result = emit(adds ? Op::add_carry : Op::sub_borrow, type(), args);
        d = emit(adds != one_in(8) ? Op::borrow_out : Op::carry_out, type(), {result, one_in(8) ? a : b, c, d});
        c = number(0);
        (one_in(2) ? a : b) = result;
    }
    return emit(op, type(), args);
}

// What front ends build all day, and passes therefore look for.
Value Writer::integer_idiom(unsigned depth) {
    const Value a = integer(depth);
    const Type type = integer_type();
    switch (below(5)) {
        case 0: {
            const unsigned up = one_of({16, 24, 32, 48, 56});
            const Value raised = emit(Op::shl, type, {a, number(up)});
            return emit(one_of({Op::shr, Op::sar}), type, {raised, number(up - one_of({0, 0, 1, 3}))});
        }
        case 1: {
            const Value sum = emit(Op::add, type, {emit(Op::shl, integer_type(), {a, number(below(5))}), integer(0)});
            return emit(Op::add, integer_type(), {sum, number(static_cast<i32>(random_.integer()))});
        }
        case 2: {
            const Op op = one_of({Op::mul, Op::div_signed, Op::div_unsigned, Op::rem_signed, Op::rem_unsigned, Op::rol,
                                  Op::bit_and, Op::bit_xor});
            return emit(op, type, {a, number(one_of<u64>({below(12), u64{1} << below(64), random_.integer()}))});
        }
        default: {
            const Op op = one_of({Op::add, Op::sub, Op::mul, Op::shl, Op::shr, Op::sar, Op::bit_and, Op::bit_xor});
            return emit(Op::sign_extend, Type::I64, {emit(op, Type::I32, {a, integer(0)})}, 32);
        }
    }
}

ir::FloatOptions Writer::float_options() {
    ir::FloatOptions options;
    if (one_in(4)) options.rounding = static_cast<Rounding>(below(5));
    options.traps = program_.traps != 0;
    options.signaling = one_in(2);
    options.integer = static_cast<ir::IntegerKind>(below(4));
    return options;
}

Value Writer::integer_from_float(unsigned depth) {
    const Type type = float_type();
    const Value a = floating(type, depth);
    const Op op = one_of({Op::fcompare, Op::frelation, Op::float_to_int, Op::bits_of});
    if (op == Op::bits_of || !may_raise_flags_) return emit(Op::bits_of, type, {a});
    const Value b = op == Op::float_to_int ? ir::no_value : floating(type, depth);
    ir::FloatOptions options = float_options();
    if (op == Op::frelation) {
        emit(Op::fsignal, type, {a, b}, std::bit_cast<u16>(options));
        options.signaling = options.traps = false;
    }
    return emit(op, type, {a, b}, std::bit_cast<u16>(options), op == Op::fcompare ? below(3) : 0);
}

Value Writer::floating(Type type, unsigned depth) {
    if (const Value known = recall(type)) return known;
    if (type == Type::V256 && depth > 0) return remember(wide_operation(below(depth)), type);
    if (type == Type::V128 && one_in(4)) {
        const Value wide = floating(Type::V256, depth);
        return one_in(2) ? wide : emit(Op::vupper, type, {wide});
    }
    const bool computes = !is_vector(type) && may_raise_flags_ && !one_in(4);
    const Value value = depth == 0 ? float_leaf(type)
                        : computes ? float_operation(type, below(depth))
                                   : float_bits(type, below(depth));
    return remember(value, type);
}

Value Writer::float_leaf(Type type) {
    if (one_in(4)) {
        const u128 low = random_.next(type == Type::F32 ? soft_float::binary32 : soft_float::binary64);
        return literal(type, is_vector(type) ? u128{random_.integer()} << 64 | low : low);
    }
    const ir::Slot slot = slot_for(type);
    const Value value = get(slot);
    if (type == Type::V256) return emit(Op::vjoin, type, {value, get(state_layout().slots[slot].upper)});
    return type == Type::F32 ? emit(Op::nan_unbox, type, {value}) : value;
}

// vector_test.cpp tries every operation. These few are for where values go: a host has some of them, splits some, and
// calls a helper for others.
Value Writer::wide_operation(unsigned depth) {
    constexpr Type type = Type::V256;
    const auto lane = static_cast<ir::Lane>(below(4));
    switch (below(6)) {
        case 0: return float_bits(type, depth);
        case 1: return emit(Op::vjoin, type, {floating(Type::V128, depth), floating(Type::V128, depth)});
        case 2: return vector(Op::vbroadcast, type, lane, {floating(Type::V128, depth)});
        case 3:
            if (!may_raise_flags_) return float_leaf(type);
            return emit(Op::fmul, type, {floating(type, depth), floating(type, depth)},
                        std::bit_cast<u16>(float_options()));
        default:
            return vector(one_of({Op::vadd, Op::vinterleave_low, Op::vmax_unsigned}), type, lane,
                          {floating(type, depth), floating(type, depth)});
    }
}

Value Writer::float_bits(Type type, unsigned depth) {
    if (!is_vector(type) && one_in(2)) return emit(Op::from_bits, type, {integer(depth)});
    return emit(one_of({Op::fand, Op::fior, Op::fxor, Op::fand_not}), type,
                {floating(type, depth), floating(type, depth)});
}

Value Writer::float_operation(Type type, unsigned depth) {
    ir::FloatOptions options = float_options();
    if (one_in(8)) return emit(Op::int_to_float, type, {integer(depth)}, std::bit_cast<u16>(options));
    const Op op = float_operations[below(float_operations.size())];
    const Type from = op != Op::fconvert ? type : type == Type::F32 ? Type::F64 : Type::F32;
    std::array<Value, 4> args{};
    for (size_t i = 0; i < std::strlen(info(op).operands); ++i) {
        args[i] = one_in(6) ? float_leaf(Type::V128) : floating(from, depth);
    }
    const bool in_two_steps =
        program_.layout.floats.has_canonical_nans() && op != Op::fmin && op != Op::fmax && one_in(4);
    if (in_two_steps) options.any_nan = true;
    const bool may_pass_nans = (op == Op::fmin || op == Op::fmax) &&
                               program_.layout.floats.extremum != FloatRules::Extremum::SecondUnlessBeaten;
    const i64 immediate = op == Op::fma ? below(4) : may_pass_nans ? below(2) * ir::passes_nans_on : 0;
    const Value result = emit(op, type, args, std::bit_cast<u16>(options), immediate);
    return in_two_steps ? emit(Op::canonicalize, type, {result}) : result;
}

}  // namespace transom::random_ir
