// The lanes of load_masked, store_masked and gather.
#pragma once

#include "ir/builder.h"
#include "ir/vector.h"

namespace transom::ir {

constexpr bool is_masked(Op op) { return op == Op::load_masked || op == Op::store_masked || op == Op::gather; }

// Of the data and of the mask.
inline Lane masked_lane(const Inst& inst) { return integer_lane(inst.access().size); }

inline unsigned masked_lane_count(const Inst& inst) {
    const unsigned index_size = inst.op == Op::gather ? inst.immediate : 0;
    return size_of(inst.type) / std::max<unsigned>(inst.access().size, index_size);
}

// The type that holds that many lanes.
inline Type type_for(unsigned count, Lane lane) { return count > count_of(lane) ? Type::V256 : Type::V128; }

// Lane n of a vector of either width.
Value extract_lane(Builder& builder, Lane lane, Value vector, unsigned n);

// Where lane n is, whether or not the mask picks it.
Address lane_address(Builder& builder, const Inst& inst, unsigned n);

}  // namespace transom::ir
