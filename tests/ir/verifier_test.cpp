#include "ir/verifier.h"

#include "ir/small_function.h"

namespace transom::ir {
namespace {

// Each test breaks a sound function in one place.
class Verifier : public SmallFunction {
protected:
    Verifier() : sum(ir.add(a, b)), load(ir.load(Type::F64, {}, {sum})), set(Value{load + 1}) {
        ir.set(slot_f, load);
        ir.end_block(Op::jump, {.pc = pc + 4, .block = 1});
        ir.start_block(pc + 4);
        ir.end_block(Op::jump_indirect, ir.get(slot_a));
    }

    void expect_error(Value at, const std::string& cause) {
        EXPECT_EQ(find_error(function), "v" + std::to_string(at) + " (" + info(function[at].op).name + "): " + cause);
    }

    Value sum, load, set;
};

TEST_F(Verifier, AcceptsASoundFunction) { EXPECT_EQ(find_error(function), std::nullopt); }

TEST_F(Verifier, ChecksOperands) {
    function[set].args[0] = sum;
    expect_error(set, "an operand has the wrong type");
    function[sum].args = {a};
    expect_error(sum, "an operand is missing");
    function[sum].args = {a, b, a};
    expect_error(sum, "it has too many operands");
    function[sum].args = {a, sum};
    expect_error(sum, "an operand is not defined earlier in its block");
    function[sum].args = {a, b};
    function[b] = {};
    expect_error(sum, "an operand gives no value");
}

TEST_F(Verifier, ChecksTypesAndWidths) {
    function[set] = {.op = Op::fsqrt, .type = Type::F64, .args = {load}};
    EXPECT_EQ(find_error(function), std::nullopt);
    function[set].type = Type::V256;
    expect_error(set, "an operand is too narrow");
    function[set].type = Type::F64;
    function[load].type = Type::F32;
    expect_error(set, "an operand is too narrow");
    function[set] = {.op = Op::branch, .type = Type::F32, .args = {load, load}};
    expect_error(set, "it cannot have that type");
    function[sum].type = Type::F64;
    expect_error(sum, "it cannot have that type");
}

TEST_F(Verifier, ChecksSlotsAndDisplacements) {
    function[set].options = slots.size();
    expect_error(set, "there is no such slot");
    function[load].immediate = i64{1} << 31;
    expect_error(load, "its displacement is too large");
}

TEST_F(Verifier, ChecksEdges) {
    const Value jump{set + 1};
    function.edges[0].block = 2;
    expect_error(jump, "its edge leads to no block");
    function.edges.clear();
    expect_error(jump, "there is no such edge");
}

TEST_F(Verifier, ChecksBlocks) {
    ir.start_block(pc + 8);
    EXPECT_EQ(find_error(function), "a block was not ended");
    function[sum].op = Op::jump_indirect;
    expect_error(sum, "a block must end with its only terminator");
    function.blocks.clear();
    EXPECT_EQ(find_error(function), "the function has no block");
}

}  // namespace
}  // namespace transom::ir
