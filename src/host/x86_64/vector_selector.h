// Chooses instructions for the vector operations, of 128 bits or 256.
#pragma once

#include "host/x86_64/selector.h"
#include "ir/wide.h"

namespace transom::host::x86_64 {

// `to = a op b` for an instruction that also has an immediate.
#define WITH_IMMEDIATE(as, name, to, a, b, immediate) \
    ((as).features.avx ? (as).v##name(to, a, b, immediate) : (as).name(to, (as).make_two_address(to, a, b), immediate))

class VectorSelector {
public:
    VectorSelector(Selector& selector, const ir::Inst& inst)
        : selector_(selector), as_(selector.as_), inst_(inst), lane_(lane_of(inst)) {}

    static bool has_code_for(const ir::Inst& inst, const Features& features);
    // For an operation that it has code for.
    void select();

private:
    using Lane = ir::Lane;
    using Value = ir::Value;
    using Xmm = Xbyak::Xmm;

    struct Unary {
        Xmm to;
        Xmm a;
    };
    struct Binary {
        Xmm to;
        Xmm a;
        Source b;
    };
    // For each byte of a shuffle's result, one of the 32 of its operands.
    using BytePicks = std::array<u8, 16>;

    // In select_vector.cpp. These three allocate an operation's registers.
    Unary unary(Value a);
    Binary binary(Value a, Value b);
    // For the second operand of binary(), if the next instruction reads it.
    Source take_back_load(const Source& second);
    void use_anywhere(Value value);
    // These have the width that the operation reads or writes.
    ir::Type operand_type() const { return resizing_of(inst_).widens() ? ir::Type::V128 : inst_.type; }
    Xmm use(Value value) { return Selector::sized(selector_.use_vector(value), operand_type()); }
    Source source(Value value) { return selector_.vector_source(value, operand_type()); }
    Xmm result();
    Xmm scratch() const { return Selector::sized(Xbyak::util::xmm15, inst_.type); }
    bool is_zero(Value value) const;

    void single_instruction();
    void shift();
    void extend();
    void choose();
    void keep_low();
    void insert();
    void extract();
    void signs();
    void test();
    void aes();
    void sha();
    void copy_whole(const Xmm& to, const Xmm& from);
    void sha256_rounds();
    void match_strings();

    // In select_vector_shuffle.cpp.
    void shuffle();
    void shuffle_one(Value a, const BytePicks& picks);
    bool shuffle_pair(Value a, Value b, const BytePicks& picks);
    void shuffle_bytes(const BytePicks& low, const BytePicks& upper);
    Xbyak::Address lookup_for(const BytePicks& low, const BytePicks& upper, unsigned source);
    void slide();
    void permute_quadwords();

    // In select_vector_wide.cpp.
    static bool can_cross_halves(const ir::Inst& inst);
    void cross_halves();
    void join();
    void broadcast();
    bool shuffle_unlike_halves();

    // In select_vector_float.cpp.
    static bool has_float_code_for(const ir::Inst& inst, const Features& features);
    void floating();
    void scalar(const ir::Inst& part);
    void compare(const ir::Inst& part);
    void fused(const ir::Inst& part);
    void round();

    Selector& selector_;
    Assembler& as_;
    const ir::Inst& inst_;
    Lane lane_;
    Value second_ = ir::no_value;
};

}  // namespace transom::host::x86_64
