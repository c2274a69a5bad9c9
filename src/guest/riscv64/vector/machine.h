// Runs any vector instruction, in any state, one element at a time. It is the helper for whatever is not inline.
#pragma once

#include "guest/riscv64/floats.h"
#include "guest/riscv64/state.h"
#include "guest/riscv64/vector/operands.h"

namespace transom::guest::riscv64 {

enum class VectorOutcome : u8 { Done, Unfinished, Faulted, Illegal };

// Takes a VectorInstruction, a VectorUnit and the values of rs1 and rs2, and gives a VectorOutcome. For a float or an
// immediate, the first value is that.
extern const ir::Helper vector_helper;

class VectorMachine {
public:
    VectorMachine(State& cpu, const VectorInstruction& instruction, const VectorUnit& unit, u64 scalar, u64 stride);

    VectorOutcome run();

private:
    // In machine.cpp.
    u8* at(unsigned byte) const { return &cpu_.vector.file[place_in_file(byte)]; }
    u64 get(const Group& group, unsigned n) const;
    void put(const Group& group, unsigned n, u64 value) const;
    bool v0(unsigned n) const { return get({}, n) != 0; }
    bool is_active(unsigned n) const { return !instruction_.is_masked() || v0(n); }
    u64 second_at(unsigned n) const;
    bool is_legal();
    void fill_masked(const Group& group, unsigned n) const;
    void fill_tail(const Group& group, unsigned from) const;
    // Sets each active element from `first` on to make(n).
    void compute(unsigned first, const auto& make);
    void execute();
    void reduce();
    void scan_mask();
    void count_mask();
    void compress();
    void move_to_scalar();
    void apply_to_quartets();

    // In machine_memory.cpp.
    VectorOutcome access_memory();
    u64 address_of(unsigned n) const;
    bool transfer(u64 address, u8* bytes, unsigned size) const;
    bool transfer_all();
    bool transfer_element(unsigned n);

    // In machine_arithmetic.cpp. `old` is the destination's element.
    u64 element_result(u64 a, u64 b, u64 old, bool carry);
    u64 integer_result(i128 a, i128 b, u64 old, bool carry, unsigned bits);
    u64 fixed_point_result(i128 a, i128 b, unsigned bits);
    u64 float_result(u64 a, u64 b, u64 old, unsigned size);
    i128 shifted_and_rounded(i128 value, unsigned count) const;
    u64 saturated(i128 value, unsigned bits);

    State& cpu_;
    const VectorInstruction instruction_;
    const VectorUnit unit_;
    const u64 scalar_;
    const u64 stride_;
    VectorConfiguration& configuration_ = cpu_.vector.configuration;
    VectorOperands operands_;
    const Group& destination_ = operands_.destination;
    const Group& first_ = operands_.first;
    unsigned start_ = configuration_.start;
    unsigned length_ = configuration_.length;
    SoftFloats floats_{static_cast<Rounding>(cpu_.frm)};
};

}  // namespace transom::guest::riscv64
