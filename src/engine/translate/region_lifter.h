// What every tier shares in turning guest instructions into a function: direct targets, and endings.
#pragma once

#include "engine/translate/code_reader.h"

namespace transom::engine {

class RegionLifter {
protected:
    RegionLifter(ir::Builder& builder, CodeReader& reader, bool has_return_stack)
        : ir_(builder), reader_(reader), has_return_stack_(has_return_stack) {}

    // An instruction's flow, with what its target turned out to be.
    struct Step : guest::Flow {
        u64 pc = 0;
        bool is_direct = false;  // `target` is valid.
        u64 next() const { return is_prelude ? pc : pc + length; }
    };

    Step lift(u64 pc, guest::Context context);
    bool is_in_reach(u64 pc) const;
    void end_with_call(ir::Value target, u64 return_address, const ir::Edge& afterwards);
    // For a return, a stop or an indirect jump.
    void end_with(const Step& step);

    ir::Builder& ir_;
    CodeReader& reader_;
    const bool has_return_stack_;

private:
    ir::Value recent_address(u64 address);
    void offer_system_call(u64 next);
};

}  // namespace transom::engine
