// Turns a function into host code: the blocks in order, then the moves of the edges that need any, out of line.
#pragma once

#include "codegen/allocator.h"
#include "codegen/code.h"
#include "codegen/loop_assignments.h"

namespace transom::codegen {

class Compiler {
public:
    Compiler(Emitter& emitter, Allocator& allocator) : emitter_(emitter), allocator_(allocator) {}

    // Fills in the code's entries, exits and side table.
    void compile(const ir::Function& function, const ir::Liveness& liveness, Code& code);

private:
    struct ForwardJump {
        Site site;
        ir::BlockId block;
    };
    struct SideExit {
        Site site;
        const ir::Edge* edge;
        Allocator::Bookmark bookmark;
        ir::Value indirect_target = ir::no_value;
    };

    bool is_hopeless() const;
    void compile_function();
    void compile_block(ir::BlockId id);
    bool compile_closing_branch(u32 position, ir::BlockId id);
    bool does_nothing(u32 position) const;
    void compile_branch(u32 position);
    void compile_call(const ir::Inst& call, ir::BlockId next);
    void compile_ending(u32 position, ir::BlockId next);
    void compile_entries();

    const Assignment& convention() const { return allocator_.convention(); }
    const Assignment& assignment_after(const ir::Edge& edge) const;
    bool needs_no_code(const ir::Edge& edge) const;
    void take_edge(const ir::Edge& edge, ir::BlockId next);
    void arrive(const ir::Edge& edge, ir::BlockId next);
    void follow(const ir::Edge& edge, ir::BlockId next);
    Destination destination_of(const ir::Edge& edge) const;
    void connect(Site site, const ir::Edge& edge);

    Emitter& emitter_;
    Allocator& allocator_;
    const ir::Function* function_ = nullptr;
    const ir::Liveness* liveness_ = nullptr;
    Code* code_ = nullptr;

    LoopAssignments assignments_;
    std::vector<u32> block_offsets_;
    std::vector<ForwardJump> forward_jumps_;
    std::vector<SideExit> side_exits_;
};

}  // namespace transom::codegen
