// Every vector operation, with each lane and type that it is defined for.
#pragma once

#include <vector>

#include "ir/vector.h"

namespace transom::ir {

struct VectorForm {
    Op op;
    Lane lane;
    Type type;
};

inline bool is_estimate(Op op) {
    return is_among(has(op, LowLane) ? scalar_of(op) : op, {Op::vreciprocal_estimate, Op::vreciprocal_root_estimate});
}

inline std::vector<Lane> lanes_for(Op op) {
    using enum Lane;
    if (is_estimate(op) || op == Op::vfloat_to_half || op == Op::vhalf_to_float) return {F32};
    if ((is_in(op, Family::FloatArithmetic) && op != Op::fconvert) || op == Op::vfcompare) return {F16, F32, F64};
    if (has(op, RaisesFlags)) return {F32, F64};
    if (is_in(op, Family::VectorWidening, Family::VectorLong)) return {I8, I16, I32};
    switch (op) {
        case Op::vextend_signed:
        case Op::vextend_unsigned: return {I8, I16, I32};
        case Op::vnarrow_signed:
        case Op::vnarrow_unsigned: return {I16, I32, I64};
        case Op::vlookup:
        case Op::vlookup_bounded:
        case Op::vaes:
        case Op::vmatch_strings:
        case Op::vsum_differences:
        case Op::vsum_sliding_differences: return {I8};
        case Op::vfind_minimum: return {I16};
        case Op::vsha: return {I32};
        case Op::vjoin:
        case Op::vupper:
        case Op::vshuffle_whole:
        case Op::vmul_carryless: return {I64};
        default:
            if (is_in(op, Family::VectorMove, Family::VectorWhole, Family::VectorToInteger))
                return {I8, I16, I32, I64, F32, F64};
            return {I8, I16, I32, I64};
    }
}

inline std::vector<Type> types_for(Op op) {
    using enum Op;
    if (has(op, LowLane)) return {Type::V128};
    if (is_among(op, {vupper, vinsert_low, vkeep_low, vinsert, vextract, vfind_minimum, vsha, vmatch_strings})) {
        return {Type::V128};
    }
    if (is_in(op, Family::VectorWhole)) return {Type::V256};
    return {Type::V128, Type::V256};
}

inline std::vector<VectorForm> all_vector_forms() {
    std::vector<VectorForm> forms;
    for (const Op op : all_operations) {
        if (!is_vector(op) && !is_in(op, Family::FloatArithmetic, Family::Bitwise)) continue;
        for (const Type type : types_for(op)) {
            for (const Lane lane : lanes_for(op)) forms.push_back({op, lane, type});
        }
        if (is_in(op, Family::FloatArithmetic) && op != Op::fconvert) forms.push_back({op, Lane::F16, Type::F16});
    }
    return forms;
}

}  // namespace transom::ir
