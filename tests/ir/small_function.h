#pragma once

#include <gtest/gtest.h>

#include "ir/builder.h"

namespace transom::ir {

// A function whose first block has been started, for a guest with two integers, a float and a vector.
class SmallFunction : public testing::Test {
protected:
    struct State {
        u128 v;
        u64 a, b, f, pc;
    };
    enum : Slot { slot_a, slot_b, slot_f, slot_v };
    static constexpr std::array<SlotInfo, 4> slots{{{"a", offsetof(State, a), Type::I64},
                                                    {"b", offsetof(State, b), Type::I64},
                                                    {"f", offsetof(State, f), Type::F64},
                                                    {"v", offsetof(State, v), Type::V128}}};
    static constexpr StateLayout layout{.slots = slots, .pc_offset = offsetof(State, pc), .size = sizeof(State)};
    static constexpr u64 pc = 0x1'0000'0000;

    SmallFunction() { start(pc); }

    void start(u64 address) {
        ir.start_function(layout, address);
        ir.start_block(address);
        a = ir.get(slot_a);
        b = ir.get(slot_b);
    }

    Function function;
    Builder ir{function};
    Value a = no_value;
    Value b = no_value;
};

}  // namespace transom::ir
