#include "host/flagless/vector_unit.h"

namespace transom::host::flagless {

using ir::Lane;
using ir::Op;
using ir::Type;
using enum Common;

namespace {

bool is_sequence(Op op) {
    return is_among(op, {Op::vselect, Op::vselect_bits, Op::vextend_signed, Op::vlookup, Op::vinsert_low, Op::vinsert,
                         Op::vextract, Op::vtest, Op::vsum_differences});
}

}  // namespace

const VectorUnit::Direct* VectorUnitSelector::find_direct(Op op) const {
    const auto found = std::ranges::find(unit_.direct, op, &VectorUnit::Direct::op);
    return found == unit_.direct.end() ? nullptr : &*found;
}

bool VectorUnitSelector::has_code_for(const ir::Function&, const ir::Inst& inst) const {
    if (inst.type == Type::V256) return false;
    if (inst.op == Op::vnarrow_signed || inst.op == Op::vnarrow_unsigned) return size_of(lane_of(inst)) < 8;
    return find_direct(inst.op) || is_in(inst.op, ir::Family::VectorShift) || is_sequence(inst.op) || is_own(inst.op) ||
           inst.op == Op::vkeep_low;
}

bool VectorUnitSelector::select_vector(const ir::Inst& inst) {
    lane_ = lane_of(inst);
    if (has(inst.op, ir::Basic) && inst.float_options().rounding == Rounding::Current) {
        return take_operands(inst), select_arithmetic(inst), true;
    }
    if (find_direct(inst.op)) return take_operands(inst), apply(inst.op, to_, a_, b_), true;
    if (is_sequence(inst.op)) return take_operands(inst), select_sequence(inst), true;
    if (is_own(inst.op)) return take_operands(inst), select_own(inst), true;
    switch (inst.op) {
        case Op::fand: take_operands(inst), as_.emit(unit_.and_, to_, a_, b_); break;
        case Op::fior: take_operands(inst), as_.emit(vector_or, to_, a_, b_); break;
        case Op::fxor: take_operands(inst), as_.emit(unit_.xor_, to_, a_, b_); break;
        case Op::fand_not: take_operands(inst), clear_bits(to_, a_, b_); break;
        case Op::vshl:
        case Op::vshr:
        case Op::vsar: take_operands(inst), select_shift(inst); break;
        case Op::vshl_each:
        case Op::vshr_each:
        case Op::vsar_each: take_operands(inst), select_shift_each(inst); break;
        case Op::vnarrow_signed:
        case Op::vnarrow_unsigned:
            if (size_of(lane_) == 8) return false;
            take_operands(inst), select_narrowing(inst);
            break;
        default:
            const auto map = byte_map_of(inst);
            if (!map) return Selector::select_vector(inst);
            take_operands(inst), select_rearrangement(*map);
    }
    return true;
}

void VectorUnitSelector::take_operands(const ir::Inst& inst) {
    const auto take = [this](ir::Value value) {
        return definition(value).gives_float() ? use_float(value) : use(value);
    };
    a_ = take(inst.args[0]);
    b_ = inst.args[1] ? take(inst.args[1]) : a_;
    c_ = inst.args[2] ? take(inst.args[2]) : a_;
    to_ = inst.gives_float() ? float_result() : result();
}

void VectorUnitSelector::apply(Op op, Reg to, Reg a, Reg b) {
    const VectorUnit::Direct& direct = *find_direct(op);
    emit(direct.form, to, direct.exchanges_operands ? b : a, direct.exchanges_operands ? a : b);
}

void VectorUnitSelector::copy(Reg to, Reg from) {
    if (to != from) as_.emit(vector_or, to, from, from);
}

void VectorUnitSelector::fill(Reg reg, u64 value) {
    as_.load_number(scratch, static_cast<i64>(value));
    emit(unit_.fill, reg, scratch);
}

void VectorUnitSelector::insert_low_lane(Reg to, Reg upper, Reg lane, Type type) {
    lane_ = type == Type::F32 ? Lane::F32 : Lane::F64;
    replace_low_lane(to, upper, lane);
}

void VectorUnitSelector::replace_low_lane(Reg to, Reg upper, Reg lane) {
    if (to != upper && to == lane) copy(x, std::exchange(lane, x));
    copy(to, upper);
    copy_low_lane(to, lane);
}

Form VectorUnitSelector::shift_form(const ir::Inst& inst) const {
    const unsigned position =
        position_among(inst.op, {Op::vshl, Op::vshr, Op::vsar, Op::vshl_each, Op::vshr_each, Op::vsar_each});
    return unit_.shift_left + 4 * (position % 3);
}

// The host takes counts modulo the width.
void VectorUnitSelector::select_shift(const ir::Inst& inst) {
    const auto bits = static_cast<i32>(bits_in(lane_));
    const bool is_small = static_cast<u64>(constant_of(inst.args[1]).value_or(bits)) < bits_in(lane_);
    if (!is_small) {
        as_.emit(sltiu, link, b_, bits);
        as_.emit(addi, link, link, -1);
        as_.emit(or_, scratch, link, b_);
    }
    emit(unit_.fill, x, is_small ? b_ : scratch);
    emit(shift_form(inst), to_, a_, x);
    if (is_small || inst.op == Op::vsar) return;
    emit(unit_.fill, x, link);
    clear_bits(to_, to_, x);
}

void VectorUnitSelector::select_shift_each(const ir::Inst& inst) {
    fill(x, bits_in(lane_) - 1);
    apply(Op::vmin_unsigned, x, x, b_);
    if (inst.op != Op::vsar_each) apply(Op::vequal, y, x, b_);
    emit(shift_form(inst), to_, a_, x);
    if (inst.op != Op::vsar_each) as_.emit(unit_.and_, to_, to_, y);
}

void VectorUnitSelector::select_narrowing(const ir::Inst& inst) {
    const bool is_unsigned = inst.op == Op::vnarrow_unsigned;
    const Form saturate = unit_.saturate + (size_of(lane_) == 2 ? 0 : 2) + is_unsigned;
    if (is_unsigned) clear(z);
    for (const auto& [into, from] : {std::pair{x, a_}, {y, b_}}) {
        if (is_unsigned) apply(Op::vmax_signed, into, from, z);
        as_.emit(saturate, into, is_unsigned ? into : from, static_cast<i32>(bits_in(lane_) / 2 - 1));
    }
    lane_ = ir::integer_lane(size_of(lane_) / 2);
    apply(Op::vunzip_even, to_, x, y);
}

void VectorUnitSelector::select_sequence(const ir::Inst& inst) {
    const auto index = static_cast<i32>(inst.immediate);
    switch (inst.op) {
        case Op::vselect:
            clear(x);
            apply(Op::vgreater, x, x, c_);
            return choose_bits(to_, a_, b_, x);
        case Op::vselect_bits: return choose_bits(to_, a_, b_, c_);
        case Op::vextend_signed:
            clear(y);
            for (; lane_ < Lane(index); lane_ = ir::integer_lane(2 * size_of(lane_))) {
                apply(Op::vgreater, x, y, a_);
                apply(Op::vinterleave_low, to_, std::exchange(a_, to_), x);
            }
            return;
        case Op::vlookup:
            lane_ = Lane::I8;
            as_.emit(unit_.and_byte, x, b_, 15);
            clear(y);
            apply(Op::vgreater, y, y, b_);
            shuffle(x, a_, a_);
            return clear_bits(to_, x, y);
        case Op::vinsert_low: return replace_low_lane(to_, a_, b_);
        case Op::vinsert: return copy(to_, a_), emit(unit_.insert, to_, b_, index);
        case Op::vextract: return emit(unit_.extract, to_, a_, index);
        case Op::vtest: return as_.emit(unit_.and_, x, a_, b_), test_any(to_, x);
        default:
            as_.emit(unit_.byte_distance, to_, a_, b_);
            for (Form step = 0; step < 3; ++step) as_.emit(Form(unit_.add_neighbours + step), to_, to_, to_);
    }
}

// An operation that gives zeros has no second operand.
void VectorUnitSelector::select_rearrangement(ByteMap map) {
    if (std::ranges::count(map, zero_byte) != 0) clear(b_ = y);
    std::ranges::replace(map, zero_byte, 16);
    load_vector_literal(x, std::bit_cast<u128>(map), Type::V128);
    shuffle(to_, a_, b_);
}

// With the same doubts as for scalars.
void VectorUnitSelector::select_arithmetic(const ir::Inst& inst) {
    const bool is_double = lane_ == Lane::F64;
    const Form classify = unit_.classify + is_double;
    const auto doubt_classes = [this] {
        as_.emit(unit_.and_, x, x, z);
        test_any(link, x);
        doubt(unless_zero(link));
    };
    fill(z, as_.machine.nan_classes | as_.machine.subnormal_classes);
    as_.emit(classify, x, a_);
    as_.emit(classify, y, b_);
    as_.emit(vector_or, x, x, y);
    doubt_classes();
    doubt_flushing(inst.op);
    const unsigned position = position_among(inst.op, {Op::fadd, Op::fsub, Op::fmul, Op::fdiv, Op::fsqrt});
    as_.emit(Form(unit_.float_add + 2 * position + is_double), y, a_, b_);
    as_.emit(classify, x, y);
    if (inst.op == Op::fmul || inst.op == Op::fdiv) {
        // A tiny result can round up to the least normal one.
        fill(spare, u64{2} << (is_double ? 52 : 23));
        apply(Op::vsub, spare, spare, y);
        apply(Op::vequal, spare, spare, y);
        as_.emit(vector_or, x, x, spare);
    }
    doubt_classes();
    resolve_doubts(inst, to_);
    copy(to_, y);
}

}  // namespace transom::host::flagless
