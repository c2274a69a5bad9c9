// The constants that a function loads from behind its code, each kept once.
#pragma once

#include <algorithm>
#include <vector>

#include "codegen/emitter.h"

namespace transom::codegen {

class LiteralPool {
public:
    void add(Site load, u128 bits) { uses_.push_back({bits, load}); }
    bool empty() const { return uses_.empty(); }

    // `write(bits)` appends a literal and gives its offset, and `bind(load, offset)` aims a load at it.
    template <typename Write, typename Bind>
    void place(Write write, Bind bind) {
        std::ranges::sort(uses_, {}, &Use::bits);
        u32 offset = 0;
        for (size_t i = 0; i < uses_.size(); ++i) {
            if (i == 0 || uses_[i].bits != uses_[i - 1].bits) offset = write(uses_[i].bits);
            bind(uses_[i].load, offset);
        }
        uses_.clear();
    }

private:
    struct Use {
        u128 bits;
        Site load;
    };
    std::vector<Use> uses_;
};

}  // namespace transom::codegen
