// Vectors in a unit whose registers extend the float registers, and whose lanes an instruction names. A result may
// share its register with an operand, so it is written last.
#pragma once

#include "host/flagless/selector.h"

namespace transom::host::flagless {

// Where a form has lanes, this names the one for the narrowest, and the wider ones follow.
struct VectorUnit {
    // An operation that is one instruction.
    struct Direct {
        ir::Op op;
        Form form;
        bool exchanges_operands = false;
    };

    std::span<const Direct> direct;
    Form and_, xor_, and_byte;
    Form shift_left;  // Then the logical and the arithmetic shift right.
    Form saturate;    // Signed and unsigned for 16 bits, then for 32.
    Form fill, insert, extract;
    Form byte_distance, add_neighbours;
    Form float_add;  // Then subtraction, multiplication, division and the square root.
    Form classify;
};

class VectorUnitSelector : public Selector {
public:
    VectorUnitSelector(Assembler& as, const VectorUnit& unit) : Selector(as), unit_(unit) {}

    bool has_code_for(const ir::Function& function, const ir::Inst& inst) const override;

protected:
    static constexpr Reg x = float_scratch, y = x + 1, z = x + 2, spare = x + 3;

    // What the units do differently. These may overwrite `spare`, and the last two also x.
    virtual void clear_bits(Reg to, Reg from, Reg mask) = 0;
    virtual void choose_bits(Reg to, Reg if_clear, Reg if_set, Reg mask) = 0;
    virtual void copy_low_lane(Reg to, Reg from) = 0;
    virtual void test_any(Reg to, Reg vector) = 0;
    // The indexes are in x.
    virtual void shuffle(Reg to, Reg low, Reg high) = 0;
    virtual void select_own(const ir::Inst& inst) = 0;
    // Whether select_own is to have it.
    virtual bool is_own(ir::Op op) const = 0;

    // In the current lane.
    void emit(Form bytes, i32 to, i32 a, i32 b = 0) { as_.emit(bytes + static_cast<u8>(as_integer(lane_)), to, a, b); }
    void copy(Reg to, Reg from);
    void clear(Reg reg) { as_.emit(unit_.xor_, reg, reg, reg); }

    ir::Lane lane_ = ir::Lane::I8;
    Reg a_ = zero, b_ = zero, c_ = zero, to_ = zero;

private:
    bool select_vector(const ir::Inst& inst) override;
    void insert_low_lane(Reg to, Reg upper, Reg lane, ir::Type type) override;
    const VectorUnit::Direct* find_direct(ir::Op op) const;
    void apply(ir::Op op, Reg to, Reg a, Reg b);
    void take_operands(const ir::Inst& inst);
    void fill(Reg reg, u64 value);
    void replace_low_lane(Reg to, Reg upper, Reg lane);
    Form shift_form(const ir::Inst& inst) const;
    void select_shift(const ir::Inst& inst);
    void select_shift_each(const ir::Inst& inst);
    void select_narrowing(const ir::Inst& inst);
    void select_sequence(const ir::Inst& inst);
    void select_rearrangement(ByteMap map);
    void select_arithmetic(const ir::Inst& inst);

    const VectorUnit& unit_;
};

}  // namespace transom::host::flagless
