#include "ir/masked.h"

namespace transom::ir {

Value extract_lane(Builder& builder, Lane lane, Value vector, unsigned n) {
    const Value half = n < count_of(lane) ? builder.low_half(vector) : builder.upper_half(vector);
    return builder.vector(Op::vextract, lane, {half}, n % count_of(lane));
}

Address lane_address(Builder& builder, const Inst& inst, unsigned n) {
    const Access access = inst.access();
    if (inst.op != Op::gather) {
        return builder.further({inst.args[0], inst.immediate, inst.args[1], access.scale}, n * access.size);
    }
    const Lane index_lane = integer_lane(inst.immediate);
    const Value index = extract_lane(builder, index_lane, inst.args[1], n);
    return {inst.args[0], 0, access.is_signed ? builder.sign_extend(index, bits_in(index_lane)) : index, access.scale};
}

}  // namespace transom::ir
