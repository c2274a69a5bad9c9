// Chooses instructions for the vector operations. Each method declines before it touches the allocator, and what is
// declined goes to ir::evaluate().
#pragma once

#include "host/x86_64/selector.h"
#include "ir/vector.h"

namespace transom::host::x86_64 {

// `to = a op b` for an instruction that also has an immediate.
#define WITH_IMMEDIATE(as, name, to, a, b, immediate) \
    ((as).features.avx ? (as).v##name(to, a, b, immediate) : (as).name(to, (as).make_two_address(to, a, b), immediate))

class VectorSelector {
public:
    VectorSelector(Selector& selector, const ir::Inst& inst)
        : selector_(selector), as_(selector.as_), inst_(inst), lane_(lane_of(inst)) {}

    bool select();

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
    void use_anywhere(Value value);
    bool is_zero(Value value) const;

    bool single_instruction();
    bool shift();
    bool extend();
    void choose();
    void keep_low();
    void insert();
    void extract();
    bool signs();
    void test();
    bool aes();
    bool sha();
    void sha256_rounds();
    void match_strings();

    // In select_vector_shuffle.cpp.
    void shuffle();
    void shuffle_one(Value a, const BytePicks& picks);
    bool shuffle_pair(Value a, Value b, const BytePicks& picks);
    void shuffle_bytes(const BytePicks& picks);
    void slide();
    bool permute_quadwords();

    // In select_vector_float.cpp.
    bool floating();
    bool scalar(const ir::Inst& part);
    bool compare(const ir::Inst& part);
    bool fused(const ir::Inst& part);
    void round();

    Selector& selector_;
    Assembler& as_;
    const ir::Inst& inst_;
    Lane lane_;
};

}  // namespace transom::host::x86_64
