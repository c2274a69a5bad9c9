// Finds a function's loops, estimates how often its blocks run, and keeps only the polls that it needs.
#pragma once

#include "ir/function.h"

namespace transom::ir {

class ControlFlow {
public:
    // Fills in the function's loops, and each block's loop.
    void find_loops(Function& function);
    // Also each block's frequency.
    void analyze(Function& function);
    // Follows analyze. Each block that has an edge must offer a poll before the first.
    //
    // A loop polls in its header, unless each round meets an inner loop's poll. Leaving for an address that is no
    // higher than the one at which the function was entered polls too, unless the path has already: so a chain of
    // functions that never polls keeps going upwards.
    void place_polls(Function& function);

private:
    struct Arrival {
        BlockId from;
        float share;  // Of that block's runs.
        u32 next;
    };
    struct Vertex {
        u32 first_arrival = 0;
        u32 entered = 0;  // The depth-first search's clock, which starts at 1.
        u32 left = 0;
        u32 next_edge = 0;
        float remaining = 1;         // The share of its runs that take none of the edges before that one.
        LoopId outermost = no_loop;  // Of those collected so far.
        BlockId searched_for = no_block;
        bool closes_cycle = false;
        u64 highest_entry = 0;  // From which it can be reached without a poll.
    };

    void search(const Function& function, BlockId root);
    bool descends_from(BlockId block, BlockId ancestor) const;
    void collect_loop(Function& function, BlockId header);
    bool needs_own_poll(const Function& function, BlockId header);
    void estimate_frequencies(Function& function) const;

    std::vector<Vertex> vertices_;
    std::vector<Arrival> arrivals_;
    std::vector<BlockId> postorder_;
    std::vector<BlockId> pending_;
    u32 clock_ = 0;
};

}  // namespace transom::ir
