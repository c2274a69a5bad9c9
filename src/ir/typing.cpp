#include "ir/typing.h"

#include "ir/wide.h"

namespace transom::ir {

bool allows_type(const Inst& inst) {
    const Op op = inst.op;
    const Type type = inst.type;
    if (type == Type::F16) {
        const bool is_arithmetic = is_in(op, Family::FloatArithmetic) && op != Op::fconvert;
        return is_arithmetic || is_in(op, Family::Bitwise) ||
               is_among(op, {Op::float_constant, Op::bits_of, Op::from_bits});
    }
    if (is_vector(op)) {
        const bool has_scalar_form =
            is_among(op, {Op::vfcompare, Op::vreciprocal_estimate, Op::vreciprocal_root_estimate});
        return is_vector(type) || (has_scalar_form && is_scalar(type));
    }
    switch (op) {
        case Op::mul_high_signed:
        case Op::mul_high_unsigned:
        case Op::div_wide:
        case Op::insert_low: return type == Type::I64;
        case Op::canonicalize: return !is_integer(type);
        case Op::nan_box: return type == Type::F64;
        case Op::nan_unbox: return type == Type::F32;
        case Op::branch:
        case Op::stop_if: return is_integer(type);
        case Op::branch_floats: return is_scalar(type);
        case Op::float_constant: return !is_integer(type);
        default: break;
    }
    using enum Family;
    if (is_in(op, Integer, Helper)) return is_integer(type);
    if (is_in(op, FloatOrder, FloatInteger, FloatBits)) return is_scalar(type);
    if (is_in(op, FloatArithmetic, Bitwise)) return !is_integer(type);
    return !is_in(op, Draft);
}

unsigned least_operand_size(const Inst& inst) {
    constexpr unsigned any = size_of(Type::F16);
    if (inst.type == Type::V256) {
        const bool works_on_halves =
            is_computation(inst.op) && !is_in(inst.op, Family::VectorWhole, Family::VectorShift);
        return works_on_halves && !resizing_of(inst).widens() ? size_of(Type::V256) : any;
    }
    if (inst.op == Op::nan_unbox) return size_of(Type::F64);
    if (inst.op == Op::fconvert && is_scalar(inst.type)) return inst.type == Type::F32 ? size_of(Type::F64) : any;
    using enum Family;
    const bool reads_number = is_in(inst.op, FloatArithmetic, FloatOrder, FloatInteger) || inst.op == Op::branch_floats;
    return reads_number && is_scalar(inst.type) ? size_of(inst.type) : any;
}

}  // namespace transom::ir
