// For a pass that adds instructions: writes a function out again, one instruction at a time. Edges stay as they are.
#pragma once

#include "ir/builder.h"

namespace transom::ir {

class Rewriter {
public:
    explicit Rewriter(Function& function)
        : function_(function), builder_(function), old_(std::move(function.insts)), renamed_(old_.size()) {
        function.insts.reserve(2 * old_.size());
        function.insts.assign(1, Inst{});
    }

    // What it builds has the origin of the instruction that is being replaced.
    Builder& builder() { return builder_; }
    // Appends an instruction without folding it.
    Value append(Inst inst) {
        inst.origin = origin_;
        function_.insts.push_back(inst);
        return static_cast<Value>(function_.insts.size() - 1);
    }

    // `start()` may put instructions first. `replace(inst)` gets each of the block's own with its operands renamed,
    // appends whatever is to stand for it, and gives its value. Blocks must come in order.
    template <typename Start, typename Replace>
    void rewrite(Block& block, Start start, Replace replace) {
        const u32 begin = std::exchange(block.begin, function_.insts.size());
        set_origin(block.pc);
        start();
        for (u32 position = begin; position < block.end; ++position) {
            Inst inst = old_[position];
            if (inst.op == Op::nop) continue;
            for (Value& operand : inst.args) operand = renamed_[operand];
            set_origin(function_.origin_of(inst));
            renamed_[position] = replace(inst);
        }
        block.end = function_.insts.size();
    }

    template <typename Replace>
    void rewrite_all(Replace replace) {
        for (Block& block : function_.blocks) rewrite(block, [] {}, replace);
    }

private:
    void set_origin(u64 pc) {
        origin_ = static_cast<i32>(pc - function_.pc);
        builder_.set_origin(pc);
    }

    Function& function_;
    Builder builder_;
    std::vector<Inst> old_;
    std::vector<Value> renamed_;
    i32 origin_ = 0;
};

}  // namespace transom::ir
